// The terms in which `token-formats.ts` describes a token.

export interface TokenFormat {
  /** As a refusal names it. */
  kind: string;
  /** The fixed texts by which a token is noticed. No two formats share one. */
  marks: string[];
  /** How many characters stand before the mark. It is 0 where the mark is a prefix. */
  lead: number;
  /** Sticky, for the whole token. It fails within a bounded stretch, or consumes what it read. */
  pattern: RegExp;
  /** Its length varies, so what matches on one line may still go on in the next. */
  isLong: boolean;
}

/** A pattern for any of these texts, which prefers the longest. */
export const anyOf = (marks: string[]) =>
  marks
    .toSorted((a, b) => b.length - a.length)
    .map((mark) => mark.replace(/[.+$]/g, '\\$&'))
    .join('|');

export function format(kind: string, list: string, body: string, { isLong = false, lead = 0 } = {}): TokenFormat {
  const marks = list.split(' ');
  const head = lead === 0 ? '' : `[\\w.~+/-]{${lead}}`;
  return { kind, marks, lead, isLong, pattern: new RegExp(`${head}(?:${anyOf(marks)})(?:${body})`, 'y') };
}

/**
 * Makes patterns for a run of `min` characters or more. With a `max`, a longer run does not match.
 * An open count such as `{8,}` would overflow the engine's stack on a run of some megabytes, and `*` does not.
 */
export const runOf = (characters: string) => (min: number, max?: number) =>
  max === undefined ? `[${characters}]{${min}}[${characters}]*` : `[${characters}]{${min},${max}}(?![A-Za-z\\d])`;

export const alnum = runOf('A-Za-z\\d');
export const upper = runOf('A-Z\\d');
export const hex = runOf('\\da-fA-F');
export const word = runOf('\\w');
export const urlSafe = runOf('\\w-');
export const base64 = (min: number) => `${runOf('A-Za-z\\d+/')(min)}={0,2}`;
export const UUID = '[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}';
