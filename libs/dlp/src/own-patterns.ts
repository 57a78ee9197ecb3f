import { canMatchEmpty, compilePattern, isPatternFault, sizeOfPattern } from '#contract';
import type { Finding, Span } from './finding.js';
import type { Folded } from './fold.js';
import { checkMatchCount, OverLimit, REQUEST_LIMITS } from './workload.js';

export const MAX_PATTERN_LENGTH = 1024;
/** With its counts written out: `\d{8}` is 8. */
export const MAX_PATTERN_SIZE = 500;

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
  new OverLimit(
    `The org's pattern for ${type} needs too long for this text. Send less text, or ask an admin to simplify the pattern.`,
  );

function cpuMilliseconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/**
 * The time that an org's patterns may take in one request. One search is linear, but for `a+b|a` each match means
 * another search to the end of the text.
 */
export class PatternBudget {
  private leftMs: number;

  constructor(private readonly limits = REQUEST_LIMITS) {
    this.leftMs = limits.patternMs;
  }

  spendOn<T>(type: string, steps: number, search: () => T): T {
    if (this.leftMs < 0 || steps > this.limits.searchSteps) throw tooSlow(type);
    const [cpuBefore, clockBefore] = [cpuMilliseconds(), performance.now()];
    const result = search();
    // The process's CPU time includes other threads, and the clock includes waiting. The smaller is nearer the truth.
    this.leftMs -= Math.min(cpuMilliseconds() - cpuBefore, performance.now() - clockBefore);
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
    const steps = text.length * this.size;
    const matcher = this.program.matcher(text);
    const spans: Span[] = [];
    while (budget.spendOn(this.type, steps, () => matcher.find())) {
      checkMatchCount(spans.push({ start: matcher.start(), end: matcher.end() }));
    }
    return spans;
  }
}
