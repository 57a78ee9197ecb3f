import type { DigitRuns } from './digit-runs.js';
import type { Span } from './finding.js';

/*
 * One number in ten passes a card's checksum by chance, and nearly every second number of ten
 * digits is a phone somewhere. A single number cannot show whether it is such a chance hit, but its
 * series can: the numbers of the same shape that follow the same words and signs, such as a column
 * or one field of a log. In a series of real cards or phones, nearly all pass.
 */

/** A value that a detector found, in the groups from `first` up to `next`. */
export interface Hit extends Span {
  first: number;
  next: number;
  /** `named`: a word says what it is. `form`: nothing else is written so. `digits`: it may be chance. */
  evidence: 'named' | 'form' | 'digits';
}

interface Series {
  hits: number;
  misses: number;
  isNamed: boolean;
}

/** Fewer misses than this may be typing mistakes, or other numbers that stand nearby. */
const MIN_MISSES = 3;
const LONG_NUMBER = 7;
const LEAD_IN_REACH = 48;
/** A text of countless different series is no table or log, and only its first ones are counted. */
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
const isInWord = (code: number) => code > 127 || ((code | 32) - 97) >>> 0 < 26 || (code - 48) >>> 0 < 10;
const isSign = (code: number) => code !== 10 && !isInWord(code);

/**
 * The last two words or numbers before `start` on its line, with the signs after each. Of a number
 * it keeps only whether it is long, and of padding nothing: `pid 17,  ` gives `pid0,`.
 */
function leadInAt(text: string, start: number): string {
  const limit = Math.max(0, start - LEAD_IN_REACH);
  let from = start;
  for (let words = 0; words < 2; words++) {
    while (from > limit && isSign(text.charCodeAt(from - 1))) from--;
    while (from > limit && isInWord(text.charCodeAt(from - 1))) from--;
  }
  return text.slice(from, start).replace(/\d+/g, lengthClassOf).replace(/[-\s]/g, '');
}

const lengthClassOf = (number: string) => (number.length < LONG_NUMBER ? '0' : '7');

const seriesKeyAt = (text: string, runs: DigitRuns, group: number) =>
  `${shapeAt(runs, group)} ${leadInAt(text, runs.start(group))}`;

/** By key: the series that have one of these shapes, and enough numbers that are no hit. */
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
  return new Map([...seriesByKey].filter(([, { misses }]) => misses >= MIN_MISSES));
}

/**
 * Drops the hits that rest on their digits alone, where no more than the share `chance` of their
 * series are hits, and no word names any of them. `hits` must be in the order of the text.
 */
export function withoutChanceHits(text: string, runs: DigitRuns, hits: Hit[], chance: number): Hit[] {
  if (runs.groupCount <= MIN_MISSES || !hits.some(({ evidence }) => evidence === 'digits')) return hits;
  const shapes = new Set<number>();
  for (const { first, evidence } of hits) if (evidence === 'digits') shapes.add(shapeAt(runs, first));
  const seriesByKey = seriesWithMisses(text, runs, hits, shapes);
  if (seriesByKey.size === 0) return hits;

  const seriesOfHits = hits.map(({ first, evidence }) => {
    const series = seriesByKey.get(seriesKeyAt(text, runs, first));
    if (series) series.hits++;
    if (series && evidence === 'named') series.isNamed = true;
    return series;
  });
  return hits.filter(({ evidence }, index) => {
    const series = seriesOfHits[index];
    if (!series || series.isNamed || evidence !== 'digits') return true;
    return series.hits > chance * (series.hits + series.misses);
  });
}
