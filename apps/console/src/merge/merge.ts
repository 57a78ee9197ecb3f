import { type Passage, passagesOf, type Sides } from './passages.js';

export type { Sides };

/** What the user keeps of a clash. */
export type Kept = 'mine' | 'theirs' | 'both';

/** Something that two people changed in different ways. A side is undefined if that person removed it. */
export interface Clash {
  id: string;
  title: string;
  mine: string | undefined;
  theirs: string | undefined;
  /** What keeping both would give. It is undefined if only one can be kept. */
  both: string | undefined;
  kept: Kept;
}

interface ValueOptions<T> {
  /** Writes a side for the user to read. By default a string is shown as it is, and other values as JSON. */
  show?: (value: NonNullable<T>) => string | undefined;
  /** Makes one value of the two. Without it, the user can keep only one. */
  both?: (mine: NonNullable<T>, theirs: NonNullable<T>) => T;
}

const withSortedKeys = (_key: string, value: unknown) =>
  typeof value === 'object' && value !== null && !Array.isArray(value)
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** Compares JSON values, whatever the order of their keys. */
export const isSame = (a: unknown, b: unknown): boolean =>
  a === b || JSON.stringify(a, withSortedKeys) === JSON.stringify(b, withSortedKeys);

/** Reads the same part of each side. */
export const partOf = <T, Part>({ base, mine, theirs }: Sides<T>, read: (side: T) => Part): Sides<Part> => ({
  base: read(base),
  mine: read(mine),
  theirs: read(theirs),
});

const asText = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));

/**
 * One run of a three-way merge. Each method returns the merged part, and lists its clashes. A clash
 * is settled by its entry in `picks`, or else as `mine`. To apply a new pick, run the merge again.
 */
export class Merge {
  readonly clashes: Clash[] = [];

  constructor(private readonly picks: ReadonlyMap<string, Kept> = new Map()) {}

  /** Merges a value that has no parts. `title` names it for the user. */
  value<T>(title: string, { base, mine, theirs }: Sides<T>, { show = asText, both }: ValueOptions<T> = {}): T {
    if (isSame(mine, base)) return theirs;
    if (isSame(theirs, base) || isSame(theirs, mine)) return mine;
    const id = `${this.clashes.filter((clash) => clash.title === title).length} ${title}`;
    const kept = this.picks.get(id) ?? 'mine';
    const shown = (side: T) => (side == null ? undefined : show(side));
    const joined = mine == null || theirs == null ? undefined : both?.(mine, theirs);
    this.clashes.push({
      id,
      title,
      mine: shown(mine),
      theirs: shown(theirs),
      both: joined === undefined ? undefined : shown(joined),
      kept,
    });
    return kept === 'theirs' ? theirs : kept === 'both' && joined !== undefined ? joined : mine;
  }

  /** Merges a text passage by passage. Keeping both puts their lines first, unless the two changed different words. */
  text(title: string, sides: Sides<string>): string {
    const ending = this.value(
      title,
      partOf(sides, (text) => (text.includes('\r\n') ? '\r\n' : '\n')),
    );
    if (isSame(sides.mine, sides.base) || isSame(sides.theirs, sides.base)) return this.value(title, sides);
    const hasLines = sides.mine.includes('\n');
    let line = 1;
    const passages = passagesOf(partOf(sides, (text) => text.replaceAll('\r\n', '\n')));
    const lines = passages.flatMap((passage) => {
      const place = hasLines ? `${title} at line ${line}` : title;
      line += passage.mine.length;
      const merged = this.value(
        place,
        partOf(passage, (lines) => (lines.length > 0 ? lines : undefined)),
        { show: (lines) => lines.join('\n'), both: (mine, theirs) => mergeWords(passage) ?? [...theirs, ...mine] },
      );
      return merged ?? [];
    });
    return lines.join(ending);
  }
}

/** Merges a passage word by word. It is undefined if both sides changed one word, or added some at one place. */
function mergeWords(passage: Passage): string[] | undefined {
  const merge = new Merge();
  const runs = passagesOf(
    partOf(passage, (lines) => lines.join('\n')),
    /(\s+)/,
  );
  const text = runs.flatMap((run) => merge.value('words', run)).join('');
  return merge.clashes.length === 0 ? text.split('\n') : undefined;
}

/** Merges an object key by key. A key is left out if `mergeEntry` returns undefined for it. */
export function mergeEntries<T>(
  sides: Sides<Partial<Record<string, T>>>,
  mergeEntry: (key: string, entry: Sides<T | undefined>) => T | undefined,
): Record<string, T> {
  const entries = Object.keys({ ...sides.theirs, ...sides.mine }).flatMap((key) => {
    const entry = partOf(sides, (side) => (Object.hasOwn(side, key) ? side[key] : undefined));
    const merged = mergeEntry(key, entry);
    return merged === undefined ? [] : [[key, merged] as const];
  });
  return Object.fromEntries(entries);
}

/** Merges lists whose order does not matter. It applies every addition and removal, and so never clashes. */
export function mergeSets<T>(sides: Sides<readonly T[]>): T[] {
  const { base, mine, theirs } = partOf(sides, (items) => new Map(items.map((item) => [JSON.stringify(item), item])));
  return [...new Map([...theirs, ...mine])]
    .filter(([key]) => !base.has(key) || (mine.has(key) && theirs.has(key)))
    .map(([, item]) => item);
}
