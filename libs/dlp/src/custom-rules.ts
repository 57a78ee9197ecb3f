import type { DlpPolicy } from '#api';
import { canMatchEmpty, compilePattern, isPatternFault, sizeOfPattern } from '#contract';
import { Automaton } from './automaton.js';
import { isInsideWord } from './characters.js';
import type { Finding, Span } from './finding.js';
import { normalize, type NormalizedText, rewrite } from './normalize.js';
import { checkMatchCount, OverLimit, REQUEST_LIMITS } from './workload.js';

export const MAX_PATTERN_LENGTH = 1024;
/** The size of a pattern is measured with its counts expanded, so `\d{8}` has size 8. */
export const MAX_PATTERN_SIZE = 500;

const ANY_CASE = '(?i)';
const withoutFlag = (source: string) => (source.startsWith(ANY_CASE) ? source.slice(ANY_CASE.length) : source);

/** Says why a policy may not use a pattern, or returns undefined if it may. */
export function faultOfPattern(source: string): string | undefined {
  if (source.length > MAX_PATTERN_LENGTH) return `must be at most ${MAX_PATTERN_LENGTH} characters long`;
  try {
    if (sizeOfPattern(withoutFlag(source)) > MAX_PATTERN_SIZE) {
      return `is over ${MAX_PATTERN_SIZE} characters with its counts written out; use + for a long stretch, or a term list`;
    }
    return canMatchEmpty(withoutFlag(source)) ? 'can match an empty text; make it need a character' : undefined;
  } catch (error) {
    if (!isPatternFault(error)) throw error;
    return `is not a usable pattern: ${error.message}`;
  }
}

const tooSlow = (type: string) =>
  new OverLimit(
    `The org's pattern for ${type} needs too long for this text. Send less text, or ask an admin to simplify the pattern.`,
  );

function cpuMilliseconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** Limits the time of an org's patterns, since finding every match of `a+b|a` is quadratic. */
export class PatternBudget {
  private leftMs: number;

  constructor(private readonly limits = REQUEST_LIMITS) {
    this.leftMs = limits.patternMs;
  }

  spendOn<T>(type: string, steps: number, search: () => T): T {
    if (this.leftMs < 0 || steps > this.limits.searchSteps) throw tooSlow(type);
    const [cpuBefore, clockBefore] = [cpuMilliseconds(), performance.now()];
    const result = search();
    // CPU time includes other threads and the clock includes waiting, so the smaller is used.
    this.leftMs -= Math.min(cpuMilliseconds() - cpuBefore, performance.now() - clockBefore);
    return result;
  }
}

/** One of an org's patterns, which `faultOfPattern` has accepted. */
export class CustomPattern {
  private readonly program;
  private readonly size: number;

  constructor(
    private readonly type: string,
    source: string,
  ) {
    this.program = compilePattern(withoutFlag(source), source.startsWith(ANY_CASE));
    this.size = sizeOfPattern(withoutFlag(source));
  }

  /** Also searches the original text, since a pattern may match what normalizing rewrites. */
  find(input: string, normalized: NormalizedText, budget: PatternBudget): Finding[] {
    const spans = this.spansIn(normalized.text, budget).map((span) => normalized.toOriginal(span));
    const asWritten = normalized.text === input ? [] : this.spansIn(input, budget);
    return spans.concat(asWritten).map((span) => ({ type: this.type, ...span }));
  }

  private spansIn(text: string, budget: PatternBudget): Span[] {
    const steps = text.length * this.size;
    const matcher = this.program.matcher(text);
    const spans: Span[] = [];
    while (budget.spendOn(this.type, steps, () => matcher.find())) {
      checkMatchCount(spans.push({ start: matcher.start(), end: matcher.end() }));
    }
    return spans;
  }
}

/** Matches letters that `toLowerCase` does not unify, such as `ß`, and irregular white space. */
const CASE_EXCEPTIONS = /[İıςßẞ]|\s{2,}|[^\S ]/g;
const REPLACEMENTS: Record<string, string> = { İ: 'i', ı: 'i', ς: 'σ', ß: 'ss', ẞ: 'ss' };

function caseless(input: string): NormalizedText {
  const replaced = rewrite(input, CASE_EXCEPTIONS, (found) => REPLACEMENTS[found] ?? ' ');
  // `toLowerCase` would turn a final `Σ` into `ς`, so it is replaced first.
  return { ...replaced, text: replaced.text.replaceAll('Σ', 'σ').toLowerCase() };
}

/** Normalizes a term in the same way as the text in which it is searched for. */
export const searchFormOf = (term: string) => caseless(normalize(term).text).text.trim();

/** An org's term lists, all found in one pass. */
export class CustomTerms {
  private readonly typesByTerm = new Map<string, Set<string>>();
  private readonly automaton: Automaton;

  constructor(lists: DlpPolicy['terms']) {
    for (const { type, terms } of lists) {
      for (const term of terms.flatMap((it) => [it.normalize('NFC'), it.normalize('NFD')]).map(searchFormOf)) {
        this.typesByTerm.set(term, (this.typesByTerm.get(term) ?? new Set<string>()).add(type));
      }
    }
    this.automaton = new Automaton([...this.typesByTerm.keys()]);
  }

  find(normalized: NormalizedText): Finding[] {
    const lower = caseless(normalized.text);
    const { text } = lower;
    return this.automaton
      .find(
        text,
        ({ start }) => !isInsideWord(text, start),
        (end) => !isInsideWord(text, end),
      )
      .flatMap((span) =>
        Array.from(this.typesByTerm.get(text.slice(span.start, span.end)) ?? [], (type) => ({
          type,
          ...normalized.toOriginal(lower.toOriginal(span)),
        })),
      );
  }
}
