import { RE2JS, RE2JSException } from 're2js';
import { pathTo } from './json.js';
import { toRe2 } from './pattern-syntax.js';
import { invalidSchema, type Schema } from './schema.js';
import type { Meter } from './workload.js';

/** A class such as `\p{L}` compiles to a table of up to 700 ranges, so it adds this to the size. */
const SIZE_OF_PROPERTY = 50;

/** Measures a pattern with its counts expanded, without compiling it: `\d{8}` has size 8. */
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
  // The group disables RE2's one-pass mode, which takes 0.1 s to build for `^\p{L}{1,400}$`.
  return RE2JS.compile(`(${toRe2(source)})`, ignoreCase ? RE2JS.CASE_INSENSITIVE : 0);
}

/** Whether a match can be empty, as for `a*` or `\b`. */
export function canMatchEmpty(source: string): boolean {
  const unanchored = toRe2(source).replace(/(\[[^\]]*\])|\\[bB]|[$^]/g, (_anchor, set?: string) => set ?? '(?:)');
  return RE2JS.compile(`(${unanchored})`).matcher('').find();
}

/** Whether an error from the functions above means that the pattern is invalid. */
export const isPatternFault = (error: unknown): error is Error =>
  error instanceof SyntaxError || error instanceof RE2JSException;

export const MAX_PATTERN_LENGTH = 2048;
/** The limit on `sizeOfPattern`, summed over all the patterns of one schema. */
export const MAX_PATTERN_SIZE = 10_000;

export class Patterns {
  size = 0;
  private readonly programs = new Map<string, RE2JS>();

  constructor(
    schemas: Schema[],
    private readonly meter: Meter,
  ) {
    for (const { path, assertions, patternProperties } of schemas) {
      if (assertions.pattern !== undefined) this.add(assertions.pattern, `${path}.pattern`);
      for (const source of patternProperties?.keys() ?? [])
        this.add(source, pathTo(`${path}.patternProperties`, source));
    }
  }

  test(source: string, text: string): boolean {
    const program = this.programs.get(source) ?? this.compile(source);
    this.meter.spend(4 + (text.length * program.programSize()) / 2);
    // RE2JS's `test` is avoided: it builds an automaton of up to 8 MiB for each cached pattern.
    return program.matcher(text).find();
  }

  private add(source: string, path: string): void {
    if (this.programs.has(source)) return;
    if (source.length > MAX_PATTERN_LENGTH) {
      throw invalidSchema(path, `must be at most ${MAX_PATTERN_LENGTH} characters long`);
    }
    try {
      this.size += sizeOfPattern(source);
      if (this.size <= MAX_PATTERN_SIZE) this.compile(source);
    } catch (error) {
      if (!isPatternFault(error)) throw error;
      const advice = error.message.includes('repeat count') ? '; counts go up to 1000, so use maxLength for more' : '';
      throw invalidSchema(path, `is not a usable pattern: ${error.message}${advice}`);
    }
    if (this.size > MAX_PATTERN_SIZE) {
      throw invalidSchema(
        path,
        `takes this schema's patterns over ${MAX_PATTERN_SIZE} characters with their counts written out; use maxLength`,
      );
    }
  }

  private compile(source: string): RE2JS {
    const program = compilePattern(source);
    this.programs.set(source, program);
    return program;
  }
}
