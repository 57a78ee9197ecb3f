import { RECENT_DAYS, recentDays, type Usage } from '#client';
import type { Session } from '../session/session.js';
import { count } from '../terminal/output.js';

const USAGE_WAIT_MS = 3000;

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
