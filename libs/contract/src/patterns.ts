import type { RE2JS } from 're2js';
import { compilePattern, isPatternFault, sizeOfPattern } from './linear-pattern.js';
import type { Meter } from './meter.js';
import { pathTo } from './path.js';
import { invalidSchema, type Schema } from './schema.js';

export const MAX_PATTERN_LENGTH = 2048;
/** In all the patterns of one schema, with counts written out: `[a-z]{1,100}` is 100. */
export const MAX_PATTERN_SIZE = 10_000;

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
