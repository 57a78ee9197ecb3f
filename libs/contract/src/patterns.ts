import { RE2JS, RE2JSException } from 're2js';
import type { Meter } from './meter.js';
import { pathTo } from './path.js';
import { toRe2 } from './pattern-syntax.js';
import { invalidSchema, type Schema } from './schema.js';

export const MAX_PATTERN_LENGTH = 2048;
/** In all the patterns of one schema, with counts written out: `[a-z]{1,100}` is 100. */
export const MAX_PATTERN_SIZE = 10_000;
/** A Unicode property is a table of up to 700 ranges, made once however often it repeats. */
const SIZE_OF_PROPERTY = 50;

/** The size of a pattern in RE2's syntax, found without compiling it, which for a huge one takes a second. */
function sizeOf(expression: string): number {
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

/** The compiled patterns of one schema. */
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
    // Unlike `test`, this builds no automaton, which could grow to 8 MiB for each cached pattern.
    return program.matcher(text).find();
  }

  private add(source: string, path: string): void {
    if (this.programs.has(source)) return;
    if (source.length > MAX_PATTERN_LENGTH) {
      throw invalidSchema(path, `must be at most ${MAX_PATTERN_LENGTH} characters long`);
    }
    try {
      this.size += sizeOf(toRe2(source));
      if (this.size <= MAX_PATTERN_SIZE) this.compile(source);
    } catch (error) {
      if (!(error instanceof SyntaxError || error instanceof RE2JSException)) throw error;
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
    // The group keeps RE2 from its one-pass form, which for `^\p{L}{1,400}$` takes a tenth of a second to build.
    const program = RE2JS.compile(`(${toRe2(source)})`);
    this.programs.set(source, program);
    return program;
  }
}
