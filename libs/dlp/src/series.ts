import { isDigit, isLetter } from './characters.js';
import { cueAt } from './context.js';
import type { ScanTarget } from './detector.js';
import type { DigitRuns } from './digit-runs.js';
import type { Span } from './finding.js';
import type { Topic } from './vocabulary.js';

// One number in ten passes a card's checksum by chance, and nearly half of all ten-digit numbers
// are a phone somewhere. To spot such hits, this file looks at a number's series: the numbers of
// the same shape after the same words, such as a column. In a series of real values, nearly all
// pass.

/** A value that a detector found, in the groups from `first` up to `next`. */
export interface Hit extends Span {
  first: number;
  next: number;
  /** Ordinary numbers look the same, unlike `4111 1111 1111 1111` or `(415) 555-0123`. */
  mayBeChance: boolean;
}

interface Series {
  hits: number;
  misses: number;
  isNamed: boolean;
}

/** A series needs this many non-hits to be noise. Fewer may just be typing mistakes. */
const MIN_MISSES = 3;
/** A hit among this many numbers is in a row of data. A person's record has fewer. */
const MIN_NEIGHBOURS = 8;
const ROW_WINDOW = 16;
const LONG_NUMBER = 7;
const MAX_PREFIX = 48;
/** Only this many series are tracked, since a text with more is not a table or a log. */
const MAX_SERIES = 10_000;

/** The sizes of the groups that make up a number's first seven digits, packed into one integer. */
function shapeAt(runs: DigitRuns, first: number): number {
  let shape = 0;
  for (let group = first, digits = 0; digits < LONG_NUMBER; digits += runs.size(group++)) {
    if (group > first && runs.opensLine(group)) return 0;
    shape = 32 * shape + Math.min(31, runs.size(group));
  }
  return shape;
}

/** An ASCII letter or digit, or any character of another script. */
const isInWord = (code: number) => code > 127 || isLetter(code) || isDigit(code);
const isPunctuation = (code: number) => code !== 10 && !isInWord(code);

// Summarizes the two words before `start`, so that like fields compare equal. Numbers become `0`
// (short) or `7` (long), and padding goes: `pid 17, ` gives `pid0,`.
function prefixAt(text: string, start: number): string {
  const limit = Math.max(0, start - MAX_PREFIX);
  let from = start;
  for (let words = 0; words < 2; words++) {
    while (from > limit && isPunctuation(text.charCodeAt(from - 1))) from--;
    while (from > limit && isInWord(text.charCodeAt(from - 1))) from--;
  }
  return text.slice(from, start).replace(/\d+/g, lengthClassOf).replace(/[-\s]/g, '');
}

const lengthClassOf = (number: string) => (number.length < LONG_NUMBER ? '0' : '7');

const seriesKeyAt = (text: string, runs: DigitRuns, group: number) =>
  `${shapeAt(runs, group)} ${prefixAt(text, runs.start(group))}`;

/** Finds the series that have one of these shapes and at least `MIN_MISSES` non-hits. */
function seriesWithMisses(text: string, runs: DigitRuns, hits: Hit[], shapes: Set<number>): Map<string, Series> {
  const seriesByKey = new Map<string, Series>();
  for (let group = 0, hitsPassed = 0; group < runs.groupCount; group++) {
    const hit = hits[hitsPassed];
    if (hit && hit.first <= group) {
      group = hit.next - 1;
      hitsPassed++;
    } else if (shapes.has(shapeAt(runs, group))) {
      const key = seriesKeyAt(text, runs, group);
      const series = seriesByKey.get(key);
      if (series) series.misses++;
      else if (seriesByKey.size < MAX_SERIES) seriesByKey.set(key, { hits: 0, misses: 1, isNamed: false });
    }
  }
  for (const [key, { misses }] of seriesByKey) if (misses < MIN_MISSES) seriesByKey.delete(key);
  return seriesByKey;
}

/** Whether a hit stands among many other numbers on its line, as in a row of counters. */
function isInRowOfNumbers(runs: DigitRuns, hits: Hit[], index: number): boolean {
  const { first = 0, next = 0 } = hits[index] ?? {};
  let [from, to] = [first, next];
  while (from > first - ROW_WINDOW && !runs.opensLine(from)) from--;
  while (to < next + ROW_WINDOW && !runs.opensLine(to)) to++;
  if (from === first || to - from - (next - first) < MIN_NEIGHBOURS) return false;

  const inRow = hits
    .slice(Math.max(0, index - ROW_WINDOW), index + ROW_WINDOW)
    .filter((it) => it.next > from && it.first < to);
  const misses = inRow.reduce((groups, it) => groups - (it.next - it.first), to - from);
  return misses >= MIN_NEIGHBOURS && misses > 2 * inRow.length;
}

/**
 * Drops doubtful hits if at most the share `chance` of their series are hits, and no cue of the
 * `topic` names any of them. `found` must be in text order.
 */
export function withoutChanceHits(
  { text, runs, label }: ScanTarget,
  found: Hit[],
  topic: Topic,
  chance: number,
): Hit[] {
  if (found.length === 0 || runs.groupCount <= MIN_MISSES) return found;
  const hits = found.filter(
    (hit, index) =>
      !hit.mayBeChance || !isInRowOfNumbers(runs, found, index) || cueAt(text, hit, label)?.topic === topic,
  );
  const shapes = new Set<number>();
  for (const { first, mayBeChance } of hits) if (mayBeChance) shapes.add(shapeAt(runs, first));
  const seriesByKey = shapes.size > 0 ? seriesWithMisses(text, runs, found, shapes) : undefined;
  if (!seriesByKey?.size) return hits;

  const seriesOfHits = hits.map((hit) => {
    const series = seriesByKey.get(seriesKeyAt(text, runs, hit.first));
    if (series) {
      series.hits++;
      series.isNamed ||= cueAt(text, hit, label)?.topic === topic;
    }
    return series;
  });
  return hits.filter(({ mayBeChance }, index) => {
    const series = seriesOfHits[index];
    return !mayBeChance || !series || series.isNamed || series.hits > chance * (series.hits + series.misses);
  });
}
