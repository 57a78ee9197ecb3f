import { Refusal } from '#api';
import { canMatchEmpty, compilePattern, isPatternFault, sizeOfPattern } from '#contract';
import type { Finding, Span } from './finding.js';
import type { Folded } from './fold.js';

export const MAX_PATTERN_LENGTH = 1024;
/** With its counts written out: `\d{8}` is 8. */
export const MAX_PATTERN_SIZE = 500;
/** A text's length times a pattern's size. It bounds one search, which cannot be interrupted. */
export const MAX_SEARCH_STEPS = 64 * 1024 * 1024;
/** For all of an org's patterns in one request. */
const MAX_PATTERN_CPU_MS = 2000;

const ANY_CASE = '(?i)';
const withoutFlag = (source: string) => (source.startsWith(ANY_CASE) ? source.slice(ANY_CASE.length) : source);

/** Why a pattern cannot be part of a policy, if it cannot. */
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
  new Refusal(
    'too_large',
    `The org's pattern for ${type} needs too long for this text. Send less text, or ask an admin to simplify the pattern.`,
  );

function cpuMilliseconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** One search is linear, but for `a+b|a` each match means another search to the end. This stops them in time. */
export class PatternBudget {
  private left = MAX_PATTERN_CPU_MS;

  spendOn<T>(type: string, search: () => T): T {
    if (this.left < 0) throw tooSlow(type);
    const before = cpuMilliseconds();
    const result = search();
    this.left -= cpuMilliseconds() - before;
    return result;
  }
}

/** One of an org's patterns, which `faultOfPattern` has accepted. */
export class OwnPattern {
  private readonly program;
  private readonly size: number;

  constructor(
    private readonly type: string,
    source: string,
  ) {
    this.program = compilePattern(withoutFlag(source), source.startsWith(ANY_CASE));
    this.size = sizeOfPattern(withoutFlag(source));
  }

  /** Reads the input too, since a pattern may spell out something that folding rewrites. */
  find(input: string, folded: Folded, budget: PatternBudget): Finding[] {
    const spans = this.spansIn(folded.text, budget).map((span) => folded.unfold(span));
    const asWritten = folded.text === input ? [] : this.spansIn(input, budget);
    return spans.concat(asWritten).map((span) => ({ type: this.type, ...span }));
  }

  private spansIn(text: string, budget: PatternBudget): Span[] {
    if (text.length * this.size > MAX_SEARCH_STEPS) throw tooSlow(this.type);
    const matcher = this.program.matcher(text);
    const spans: Span[] = [];
    while (budget.spendOn(this.type, () => matcher.find())) spans.push({ start: matcher.start(), end: matcher.end() });
    return spans;
  }
}
