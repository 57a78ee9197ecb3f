import { Ajv2020, type ErrorObject, type ValidateFunction } from 'ajv/dist/2020.js';
import type { JsonObject } from '#api';
import { addressOf, toAjvSchema, originKeyword, replacedKeywords } from './ajv.js';
import { Patterns } from './patterns.js';
import { readSchema } from './read-schema.js';
import { inPlaceOf, memoize, reachable, type Schema } from './schema.js';
import { checkWorkload, Meter } from './workload.js';

const STEPS_PER_FAILURE = 20;
/** Ajv recognizes a schema that it has already compiled only if it gets the same object again. */
const ajvSchemaOf = memoize(toAjvSchema);

function ajvFor(patterns: Patterns, meter: Meter): Ajv2020 {
  // Ajv tells patterns apart by their `toString`.
  const engine = (source: string) => ({ test: (text: string) => patterns.test(source, text), toString: () => source });
  const ajv = new Ajv2020({
    allErrors: true,
    ownProperties: true,
    verbose: true,
    messages: false,
    strict: false,
    logger: false,
    meta: false,
    validateSchema: false,
    inlineRefs: false,
    loopRequired: 8,
    code: { optimize: false, regExp: Object.assign(engine, { code: 're2js' }) },
  });
  for (const definition of replacedKeywords(meter))
    ajv.removeKeyword(String(definition.keyword)).addKeyword(definition);
  ajv.addKeyword(originKeyword(meter));
  return ajv;
}

/** Validates values against one `inputSchema`. It owns its Ajv, so eviction frees both. */
export class Validator {
  readonly root: Schema;
  /** Every parameter that the schema names, even if only in a branch or in `required`. */
  readonly mentioned: ReadonlySet<string>;
  /** The validator's weight in the cache, which is roughly proportional to its memory. */
  readonly size: number;
  readonly meter = new Meter();
  readonly patterns: Patterns;
  private readonly ajv: Ajv2020;
  private readonly compiled = new Map<Schema, ValidateFunction>();

  /** Refuses a schema that is malformed or slow. */
  constructor(document: JsonObject) {
    this.root = readSchema(document);
    const schemas = checkWorkload(this.root);
    this.patterns = new Patterns(schemas, this.meter);
    this.size = schemas.length + this.patterns.size / 10;
    this.mentioned = new Set(
      reachable(this.root, inPlaceOf).flatMap(({ properties, assertions }) => [
        ...(properties?.keys() ?? []),
        ...(assertions.required ?? []),
        ...Object.entries(assertions.dependentRequired ?? {}).flat(2),
      ]),
    );
    this.ajv = ajvFor(this.patterns, this.meter);
    const targets = new Set(schemas.flatMap(({ ref }) => ref ?? []));
    for (const target of targets) this.ajv.addSchema(ajvSchemaOf(target), addressOf(target));
    for (const schema of [this.root, ...targets]) this.compile(schema);
  }

  /** Resets the meter, and then runs the work of one call. */
  metered<T>(work: () => T): T {
    this.meter.reset();
    try {
      return work();
    } finally {
      // Ajv keeps its last errors, which would keep the caller's values in memory.
      for (const validate of this.compiled.values()) validate.errors = null;
    }
  }

  /** Returns Ajv's errors, or none for a valid value. Throws if the meter runs out. */
  errorsOf(schema: Schema, value: unknown): ErrorObject[] {
    const validate = this.compiled.get(schema) ?? this.compile(schema);
    if (validate(value)) return [];
    this.meter.spend(STEPS_PER_FAILURE);
    return validate.errors ?? [];
  }

  accepts(schema: Schema, value: unknown): boolean {
    return this.errorsOf(schema, value).length === 0;
  }

  private compile(schema: Schema): ValidateFunction {
    const validate = this.ajv.compile(ajvSchemaOf(schema));
    this.compiled.set(schema, validate);
    return validate;
  }
}
