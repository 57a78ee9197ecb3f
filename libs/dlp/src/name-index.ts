import { isLower, isUpper, plainLetterOf } from './characters.js';
import type { Span } from './finding.js';

export interface NameMatch<T> extends Span {
  values: T[];
  /** How many letters the name has, without what parts them. */
  letters: number;
}

/** From Hebrew on, scripts join words to each other or to their particles. */
const JOINING_SCRIPTS = 0x590;
const [DOT, PLURAL, SMALL_A, LATIN_LETTERS] = [0x2e, 0x73, 0x61, 26];
const PAUSES = new Set(Array.from(` -_'"/`, (it) => it.charCodeAt(0)));
const MAX_PAUSE = 2;
/** A name this long is still itself with an ending, as in `personnummeret`. */
const MIN_INFLECTED = 10;

/** By character: its small letter without accents, or 0 if it is no letter. */
const PLAIN = Uint16Array.from({ length: JOINING_SCRIPTS }, (_, code) => plainLetterOf(code));
const plain = (code: number) => (code < JOINING_SCRIPTS ? (PLAIN[code] ?? 0) : code);
const isAccent = (code: number) => code >= 0x300 && code <= 0x36f;
const isSpacedLetter = (code: number) => code < JOINING_SCRIPTS && PLAIN[code] !== 0;

/** Whether a word can start or end between two characters. The humps of `customerCpf` are words. */
const isEdge = (before: number, after: number) =>
  !isSpacedLetter(before) || !isSpacedLetter(after) || (isLower(before) && isUpper(after));

/** The longest stretch that one search reads, and the most characters that a name takes as it is written. */
export const MAX_STRETCH = 512;
const MAX_WRITTEN = 128;
/** A stretch is copied here after the character before it. Reading a string by its characters costs far more. */
const UNITS = new Uint16Array(1 + MAX_STRETCH + MAX_WRITTEN + 2);
const UNIT_BYTES = Buffer.from(UNITS.buffer);
const unitAt = (index: number) => UNITS[index] ?? 0;

const ROOT = 0;

/**
 * Finds names as whole words, in any case, with or without their accents, and however their parts are joined:
 * `Steuer-ID`, `steuer_id`, `SteuerId`, `C.P.F.`. The names form a trie, whose nodes are numbers.
 */
export class NameIndex<T> {
  /** By node and letter: the next node, or the root if there is none. Most searches need only the first of these. */
  private readonly latinEdges: Uint16Array;
  private readonly otherEdges = new Map<number, number>();
  /** By node: 1 if a name has a space or a hyphen here. */
  private readonly mayPause: Uint8Array;
  /** By node: the values of the names that end here. */
  private readonly values: (T[] | undefined)[] = [undefined];

  constructor(entries: [name: string, value: T][]) {
    const capacity = entries.reduce((sum, [name]) => sum + name.length, 1);
    this.latinEdges = new Uint16Array(capacity * LATIN_LETTERS);
    this.mayPause = new Uint8Array(capacity);
    for (const [name, value] of entries) {
      let node = ROOT;
      for (let at = 0; at < name.length; at++) {
        const letter = plain(name.charCodeAt(at));
        if (letter === 0) this.mayPause[node] = 1;
        else node = this.step(node, letter) || this.grow(node, letter);
      }
      this.values[node] = [...new Set(this.values[node]).add(value)];
    }
  }

  /** Every name that starts in a stretch of at most `MAX_STRETCH`, also one that is part of a longer name. */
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
    for (let at = start, node = ROOT, letters = 0, skipped = 0; skipped <= MAX_PAUSE; at++) {
      const code = unitAt(at);
      if (plain(code) === 0) {
        if (code !== DOT && !isAccent(code) && !(this.mayPause[node] && PAUSES.has(code))) return;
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
