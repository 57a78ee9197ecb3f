import { MAX_NESTING } from './json.js';
import { inPlaceOf, invalidSchema, NAMED, reachable, type Schema, subschemasOf } from './schema.js';

/** The budget of one call. A step is about the cost of one simple keyword on one value. */
const MAX_STEPS = 10_000_000;

class OutOfSteps extends Error {}

/** Whether validation ran out of steps, or of stack, as Ajv does on a very wide schema. */
export const isOverBudget = (error: unknown): boolean => error instanceof OutOfSteps || error instanceof RangeError;

/** Bounds the work of one validation. It counts steps, not time, so the result is repeatable. */
export class Meter {
  private left = MAX_STEPS;

  reset(): void {
    this.left = MAX_STEPS;
  }

  spend(steps: number): void {
    this.left -= steps;
    if (this.left < 0) throw new OutOfSteps();
  }
}

/** These two bound the time and the stack that Ajv needs to compile a schema. */
const MAX_SUBSCHEMAS = 1200;
const MAX_CHAIN = 100;
/** How often one subschema may be applied to one value. */
const MAX_REPEATS = 256;
/** Ajv's code repeats the whole path to each subschema. This bounds the sum of those paths. */
const MAX_PATH_CHARACTERS = 500_000;
const MAX_ANALYSIS_STEPS = 1_000_000;

/** How many times each subschema is applied to one value. */
type ApplyCounts = Map<Schema, number>;

const dependenciesIn = ({ assertions }: Schema) => Object.keys(assertions.dependentRequired ?? {}).length;

function checkChains(root: Schema): void {
  const seen = new Set<Schema>();
  let characters = 0;
  const descend = (schema: Schema, length: number, pathLength: number) => {
    if (seen.has(schema)) return;
    if (length > MAX_CHAIN) throw invalidSchema(schema.path, `lies over ${MAX_CHAIN} subschemas deep; use fewer $refs`);
    characters += pathLength * (1 + dependenciesIn(schema));
    if (characters > MAX_PATH_CHARACTERS) throw invalidSchema(schema.path, 'lies under too long names; shorten them');
    seen.add(schema);
    for (const [name, named] of NAMED.flatMap((keyword) => [...(schema[keyword] ?? [])])) {
      descend(named, length + 1, pathLength + name.length);
    }
    for (const subschema of subschemasOf(schema)) descend(subschema, length + 1, pathLength);
  };
  descend(root, 1, 0);
}

// The subschemas that may apply to a property, or to an undeclared one if there is no `name`.
// Every entry of `patternProperties` is assumed to match.
const forProperty = (schema: Schema, name?: string) => [
  (name === undefined ? undefined : schema.properties?.get(name)) ??
    schema.additionalProperties ??
    schema.unevaluatedProperties,
  ...(schema.patternProperties?.values() ?? []),
];

const forItem = (schema: Schema, index: number) => [
  schema.prefixItems?.[index] ?? schema.items ?? schema.unevaluatedItems,
  schema.contains,
];

/** Returns one function for each kind of child of a value, which gives the child's subschemas. */
function placesIn(schemas: Schema[]): ((schema: Schema) => (Schema | undefined)[])[] {
  const names = new Set(schemas.flatMap((schema) => [...(schema.properties?.keys() ?? [])]));
  const longestTuple = Math.max(...schemas.map((schema) => schema.prefixItems?.length ?? 0));
  return [
    ...[...names, undefined].map((name) => (schema: Schema) => forProperty(schema, name)),
    ...Array.from({ length: longestTuple + 1 }, (_, index) => (schema: Schema) => forItem(schema, index)),
    (schema) => [schema.propertyNames],
  ];
}

/** Refuses `$ref`s that multiply work. A recursive schema repeats its counts, ending the walk. */
function checkRepeats(root: Schema): void {
  let steps = 0;
  const step = () => {
    if (++steps > MAX_ANALYSIS_STEPS) throw invalidSchema(root.path, 'is too intricate; use fewer $refs and branches');
  };
  const apply = (counts: ApplyCounts, schema: Schema, times: number, trail: Schema[]) => {
    step();
    if (trail.includes(schema)) throw invalidSchema(schema.path, 'has a $ref that loops without reading any input');
    if (trail.length > MAX_CHAIN) throw invalidSchema(schema.path, `ends a chain of over ${MAX_CHAIN} $refs`);
    const total = (counts.get(schema) ?? 0) + times;
    if (total > MAX_REPEATS) {
      throw invalidSchema(
        schema.path,
        `can be applied to one value over ${MAX_REPEATS} times: $refs multiply the work`,
      );
    }
    counts.set(schema, total);
    for (const next of inPlaceOf(schema)) apply(counts, next, times, [...trail, schema]);
  };
  const countsInside = (outer: ApplyCounts) =>
    placesIn([...outer.keys()]).map((place) => {
      const counts: ApplyCounts = new Map();
      for (const [schema, times] of outer) {
        step();
        for (const subschema of place(schema)) if (subschema) apply(counts, subschema, times, []);
      }
      return counts;
    });
  const seen = new Set(['']);
  const isNew = (counts: ApplyCounts) => {
    const signature = [...counts].map(([{ id }, times]) => `${id}×${times}`).sort();
    return seen.size < seen.add(signature.join()).size;
  };

  const top: ApplyCounts = new Map();
  apply(top, root, 1, []);
  let level = [top];
  for (let depth = 0; depth <= MAX_NESTING; depth++)
    level = level.flatMap((counts) => countsInside(counts).filter(isNew));
}

/** Refuses a schema that is slow whatever the input, and returns the subschemas in use. */
export function checkWorkload(root: Schema): Schema[] {
  const all = reachable(root, subschemasOf);
  const count = all.reduce((sum, schema) => sum + 1 + dependenciesIn(schema), 0);
  if (count > MAX_SUBSCHEMAS) throw invalidSchema(root.path, `must have at most ${MAX_SUBSCHEMAS} subschemas`);
  checkChains(root);
  if (all.some((schema) => schema.ref)) checkRepeats(root);
  return all;
}
