import { hash } from 'node:crypto';

/** The stored format that this version writes. docs/journal-format.md describes it. */
export const FORMAT = 1;

export interface JournalEvent {
  seq: number;
  type: string;
  time: string;
  commandId: string;
  actor: string;
  /** `key:<id>`, `oidc`, `operator` or `system`. It tells the operator from a member whose user id is "operator". */
  via?: string;
  /** Present when the client chose the command's id: a keyed digest of its request, to recognise a retry. */
  request?: string;
  data: Record<string, unknown>;
  /** The hash of this event's body line. */
  body?: string;
  /** A reader that does not know this event's type may skip it, instead of stopping the org. */
  ignorable?: true;
}

export interface Commit {
  format: number;
  org: string;
  n: number;
  /** The hash of the org's previous commit line; null in its first. */
  prev: string | null;
  id: string;
  events: JournalEvent[];
}

export interface CommitRecord {
  commit: Commit;
  line: string;
  hash: string;
  /** The record's other lines, by their hashes. */
  bodies: ReadonlyMap<string, string>;
}

/** SHA-256 of a line's bytes, without its line break, in lower-case hex. */
export const hashLine = (line: string | Uint8Array): string => hash('sha256', line);

/** The hashes of the body lines that an event allows to be dropped. Like the chain rule, this reads no event type. */
export function erasuresOf({ data: { erases } }: JournalEvent): string[] {
  return Array.isArray(erases) ? erases.filter((hash) => typeof hash === 'string') : [];
}

export const encodeRecord = (lines: readonly string[]): string => `${lines.join('\n')}\n`;

/** A record's first line, which is its commit if it has one. An erasure never changes this line. */
export const firstLineOf = (value: string | null): string => value?.split('\n', 1)[0] ?? '';

/** Undefined for anything that is not a commit. */
export function parseRecord(value: string | null): CommitRecord | undefined {
  const [line = '', ...others] = value?.split('\n') ?? [];
  const commit = parseObject(line);
  if (!isCommit(commit)) return undefined;
  const bodies = new Map<string, string>();
  for (const body of others) if (body !== '') bodies.set(hashLine(body), body);
  return { commit, line, hash: hashLine(line), bodies };
}

/** The record without the body lines whose hashes are erased. If it has none of them, this is `value` itself. */
export function withoutBodies(value: string, isErased: (hash: string) => boolean): string {
  const [line = '', ...others] = value.split('\n');
  const bodies = others.filter((body) => body !== '');
  const kept = bodies.filter((body) => !isErased(hashLine(body)));
  return kept.length === bodies.length ? value : encodeRecord([line, ...kept]);
}

/** Undefined unless the line is a JSON object. */
export function parseObject(line: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(line);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

/** Far more than any writer nests. */
const MAX_DEPTH = 256;

/** `JSON.parse` reads any depth, but `JSON.stringify` overflows the stack. */
export function isShallow(value: object, levelsLeft = MAX_DEPTH): boolean {
  if (levelsLeft === 0) return false;
  for (const key in value) {
    const child: unknown = value[key as keyof object];
    if (typeof child === 'object' && child !== null && !isShallow(child, levelsLeft - 1)) return false;
  }
  return true;
}

export function isCommit(value: unknown): value is Commit {
  return (
    isObject(value) &&
    isCount(value.format) &&
    typeof value.org === 'string' &&
    isCount(value.n) &&
    (value.prev === null || typeof value.prev === 'string') &&
    typeof value.id === 'string' &&
    Array.isArray(value.events) &&
    value.events.every(isEvent)
  );
}

function isEvent(value: unknown): value is JournalEvent {
  return (
    isObject(value) &&
    isCount(value.seq) &&
    typeof value.type === 'string' &&
    typeof value.time === 'string' &&
    typeof value.commandId === 'string' &&
    typeof value.actor === 'string' &&
    isObject(value.data) &&
    (value.body === undefined || typeof value.body === 'string')
  );
}

export function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) > 0;
}

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
