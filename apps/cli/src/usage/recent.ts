import type { Usage } from '#client';
import type { Session } from '../session/session.js';
import { count } from '../terminal/output.js';

export const RECENT_DAYS = 30;

const DAY_MS = 24 * 60 * 60 * 1000;
const USAGE_WAIT_MS = 3000;

/** The calls on each of the last `RECENT_DAYS` days in UTC, oldest first. */
export function recentDays({ byDay }: Usage): { day: string; calls: number }[] {
  const now = Date.now();
  return Array.from({ length: RECENT_DAYS }, (_, index) => {
    const day = new Date(now - (RECENT_DAYS - 1 - index) * DAY_MS).toISOString().slice(0, 10);
    return { day, calls: byDay[day] ?? 0 };
  });
}

export const recentCalls = (usage: Usage): number => recentDays(usage).reduce((sum, { calls }) => sum + calls, 0);

/** Usage is advice beside other work, so a server that cannot give it soon must not stop that work. */
export const usageIfAvailable = ({ user }: Session, id: string): Promise<Usage | undefined> =>
  user.skills.usage(id, { signal: AbortSignal.timeout(USAGE_WAIT_MS) }).catch(() => undefined);

export function describeUsage(slug: string, usage: Usage | undefined): string {
  if (usage === undefined) return `The usage of /${slug} is not available.`;
  if (usage.lastCalledAt === null) return `No call of /${slug} has been counted.`;
  const calls = count(recentCalls(usage), 'call');
  return `/${slug} had ${calls} in the last ${RECENT_DAYS} days. The last was at ${usage.lastCalledAt}.`;
}
