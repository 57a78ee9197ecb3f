import type { Usage } from '#api';

export const RECENT_DAYS = 30;

const DAY_MS = 24 * 60 * 60 * 1000;

/** The calls on each of the last `RECENT_DAYS` days in UTC, oldest first. A `day` is a date such as 2026-03-01. */
export function recentDays({ byDay, lastCalledAt }: Usage): { day: string; calls: number }[] {
  // The server's clock may already be on the next day.
  const now = Math.max(Date.now(), lastCalledAt === null ? 0 : Date.parse(lastCalledAt));
  return Array.from({ length: RECENT_DAYS }, (_, index) => {
    const day = new Date(now - (RECENT_DAYS - 1 - index) * DAY_MS).toISOString().slice(0, 10);
    return { day, calls: byDay[day] ?? 0 };
  });
}
