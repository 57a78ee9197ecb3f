import { isLower, isUpper, plainLetterOf } from './characters.js';
import type { Span } from './finding.js';

export interface NameMatch<T> extends Span {
  values: T[];
  /** How many letters the name has, not counting separators. */
  letters: number;
}

/** From this code point on (Hebrew and later scripts), a name needs no word boundary. */
const JOINING_SCRIPTS = 0x590;
const [DOT, PLURAL, SMALL_A, LATIN_LETTERS] = [0x2e, 0x73, 0x61, 26];
const SEPARATORS = new Set(Array.from(` -_'"/`, (it) => it.charCodeAt(0)));
const MAX_SEPARATORS = 2;
/** A name this long also matches with a grammatical ending, as in `personnummeret`. */
const MIN_INFLECTED = 10;

/** Maps each code unit to its small letter without accents, or to 0 if it is not a letter. */
const PLAIN = Uint16Array.from({ length: JOINING_SCRIPTS }, (_, code) => plainLetterOf(code));
const plain = (code: number) => (code < JOINING_SCRIPTS ? (PLAIN[code] ?? 0) : code);
const isAccent = (code: number) => code >= 0x300 && code <= 0x36f;
const isSpacedLetter = (code: number) => code < JOINING_SCRIPTS && PLAIN[code] !== 0;

/** Whether there is a word boundary between two characters, as inside `customerCpf`. */
const isEdge = (before: number, after: number) =>
  !isSpacedLetter(before) || !isSpacedLetter(after) || (isLower(before) && isUpper(after));

/** One search covers at most this many characters, plus `MAX_WRITTEN` for a name at the end. */
export const MAX_WINDOW = 512;
const MAX_WRITTEN = 128;
/** Holds the window and the character before it, since an array is faster to read than a string. */
const UNITS = new Uint16Array(1 + MAX_WINDOW + MAX_WRITTEN + 2);
const UNIT_BYTES = Buffer.from(UNITS.buffer);
const unitAt = (index: number) => UNITS[index] ?? 0;

const ROOT = 0;

/**
 * A trie that finds names as whole words, in any case, with or without accents, and however their
 * parts are joined: `Steuer-ID`, `steuer_id`, `SteuerId`, `C.P.F.`.
 */
export class NameIndex<T> {
  /** Maps a node and a letter from `a` to `z` to the next node, or to the root if none. */
  private readonly latinEdges: Uint16Array;
  private readonly otherEdges = new Map<number, number>();
  /** Holds 1 for each node at which a name has a space or a hyphen. */
  private readonly allowsSeparator: Uint8Array;
  /** Holds, for each node, the values of the names that end there. */
  private readonly values: (T[] | undefined)[] = [undefined];

  constructor(entries: [name: string, value: T][]) {
    const capacity = entries.reduce((sum, [name]) => sum + name.length, 1);
    this.latinEdges = new Uint16Array(capacity * LATIN_LETTERS);
    this.allowsSeparator = new Uint8Array(capacity);
    for (const [name, value] of entries) {
      let node = ROOT;
      for (let at = 0; at < name.length; at++) {
        const letter = plain(name.charCodeAt(at));
        if (letter === 0) this.allowsSeparator[node] = 1;
        else node = this.step(node, letter) || this.grow(node, letter);
      }
      this.values[node] = [...new Set(this.values[node]).add(value)];
    }
  }

  /** Finds every name that starts in a range of at most `MAX_WINDOW`, nested names included. */
  find(text: string, from: number, to: number): NameMatch<T>[] {
    UNITS[0] = from > 0 ? text.charCodeAt(from - 1) : 0;
    const length = 1 + UNIT_BYTES.write(text.slice(from, to + MAX_WRITTEN), 2, 'utf16le') / 2;
    UNITS[length] = 0;
    const matches: NameMatch<T>[] = [];
    for (let start = 1, before = unitAt(0); start <= to - from; before = unitAt(start++)) {
      const code = unitAt(start);
      if (isEdge(before, code) && plain(code) !== 0) this.findFrom(start, from - 1, matches);
    }
    return matches;
  }

  private findFrom(start: number, offset: number, matches: NameMatch<T>[]): void {
    for (let at = start, node = ROOT, letters = 0, skipped = 0; skipped <= MAX_SEPARATORS; at++) {
      const code = unitAt(at);
      if (plain(code) === 0) {
        if (code !== DOT && !isAccent(code) && !(this.allowsSeparator[node] && SEPARATORS.has(code))) return;
        skipped++;
        continue;
      }
      node = this.step(node, plain(code));
      if (node === ROOT) return;
      skipped = 0;
      letters++;
      const values = this.values[node];
      if (!values) continue;
      const end = unitAt(at + 1) === PLURAL && letters > 2 ? at + 2 : at + 1;
      if (letters >= MIN_INFLECTED || isEdge(unitAt(end - 1), unitAt(end))) {
        matches.push({ start: offset + start, end: offset + end, values, letters });
      }
    }
  }

  private step(node: number, letter: number): number {
    if (isLower(letter)) return this.latinEdges[node * LATIN_LETTERS + letter - SMALL_A] ?? ROOT;
    return this.otherEdges.get((node << 16) | letter) ?? ROOT;
  }

  private grow(parent: number, letter: number): number {
    const node = this.values.push(undefined) - 1;
    if (isLower(letter)) this.latinEdges[parent * LATIN_LETTERS + letter - SMALL_A] = node;
    else this.otherEdges.set((parent << 16) | letter, node);
    return node;
  }
}
