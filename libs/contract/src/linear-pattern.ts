import { RE2JS, RE2JSException } from 're2js';
import { toRe2 } from './pattern-syntax.js';

/** A Unicode property is a table of up to 700 ranges, made once however often it repeats. */
const SIZE_OF_PROPERTY = 50;

/** The size of a pattern with its counts written out, found without compiling it, which for a huge one takes a second. */
export function sizeOfPattern(source: string): number {
  const expression = toRe2(source);
  const outer: number[] = [];
  let [total, last] = [0, 0];
  for (const [token, count] of expression.matchAll(/\(\?:|\[[^\]]*\]|\{(?:\d+,)?(\d+),?\}|./gs)) {
    if (token === '(?:') {
      outer.push(total);
      total = 0;
    } else if (token === ')') [last, total] = [total, total + (outer.pop() ?? 0)];
    else if (count === undefined) [last, total] = [1, total + 1];
    else total += last * Math.max(Number(count) - 1, 0);
  }
  return total + SIZE_OF_PROPERTY * (expression.match(/\\p/gi)?.length ?? 0);
}

/** Compiles an ECMAScript pattern for an engine whose search is linear in the text. */
export function compilePattern(source: string, ignoreCase = false): RE2JS {
  // The group keeps RE2 from its one-pass form, which for `^\p{L}{1,400}$` takes a tenth of a second to build.
  return RE2JS.compile(`(${toRe2(source)})`, ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
}

/** Whether a match can be empty, as for `a*` or `\b`. */
export function canMatchEmpty(source: string): boolean {
  const unanchored = toRe2(source).replace(/(\[[^\]]*\])|\\[bB]|[$^]/g, (_anchor, set?: string) => set ?? '(?:)');
  return RE2JS.compile(`(${unanchored})`).matcher('').find();
}

/** Whether an error from these functions is the pattern's fault. */
export const isPatternFault = (error: unknown): error is Error =>
  error instanceof SyntaxError || error instanceof RE2JSException;
