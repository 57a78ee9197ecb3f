/*
 * A skill's calls are kept in the side store as tallies, under two kinds of key:
 *
 *   usage/ORG/SKILL/HOUR/WRITER   A part: all that one process has reported in one hour. Only that process writes it,
 *                                 and always whole, so a write that is repeated counts nothing twice.
 *   usage/ORG/SKILL/HOUR/total    A total: the sum of all parts up to and including that hour.
 */

export const PREFIX = 'usage/';
export const TOTAL = 'total';

/** How many skills one put covers, so that an embedded one holds up calls only briefly. */
export const SKILLS_PER_PUT = 200;

const HOUR_MS = 3_600_000;

/** Hours are counted from 1970. */
export const hourOf = (time: number): number => Math.floor(time / HOUR_MS);

/** What all keys of one skill begin with. */
export const stemOf = (org: string, skillId: string): string => `${PREFIX}${org}/${skillId}`;

export const keyOf = (stem: string, hour: number, writer: string): string => `${stem}/${hour}/${writer}`;

export function parseKey(key: string): { stem: string; hour: number; isTotal: boolean } {
  const beforeWriter = key.lastIndexOf('/');
  const beforeHour = key.lastIndexOf('/', beforeWriter - 1);
  const hour = Number(key.slice(beforeHour + 1, beforeWriter));
  return { stem: key.slice(0, beforeHour), hour, isTotal: key.slice(beforeWriter + 1) === TOTAL };
}
