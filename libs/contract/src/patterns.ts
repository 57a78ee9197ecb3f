import { RE2JS, RE2JSException } from 're2js';
import type { Meter } from './meter.js';
import { pathTo } from './path.js';
import { toRe2 } from './pattern-syntax.js';
import { invalidSchema, type Schema } from './schema.js';

export const MAX_PATTERN_LENGTH = 2048;
/** RE2 instructions, in all the patterns of one schema. `a{1,100}` takes about 200. */
export const MAX_PROGRAM_SIZE = 20_000;
/** A Unicode property is one instruction, but a table of up to 700 ranges. */
const SIZE_OF_PROPERTY = 50;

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
    return program.matcher(text).find();
  }

  private add(source: string, path: string): void {
    if (this.programs.has(source)) return;
    if (source.length > MAX_PATTERN_LENGTH) {
      throw invalidSchema(path, `must be at most ${MAX_PATTERN_LENGTH} characters long`);
    }
    try {
      this.size += this.compile(source).programSize() + SIZE_OF_PROPERTY * (source.match(/\\p/gi)?.length ?? 0);
    } catch (error) {
      if (!(error instanceof SyntaxError || error instanceof RE2JSException)) throw error;
      const advice = error.message.includes('repeat count') ? '; counts go up to 1000, so use maxLength for more' : '';
      throw invalidSchema(path, `is not a usable pattern: ${error.message}${advice}`);
    }
    if (this.size > MAX_PROGRAM_SIZE) {
      throw invalidSchema(
        path,
        `takes this schema's patterns over ${MAX_PROGRAM_SIZE} instructions; use smaller counts`,
      );
    }
  }

  private compile(source: string): RE2JS {
    const program = RE2JS.compile(toRe2(source));
    this.programs.set(source, program);
    return program;
  }
}
