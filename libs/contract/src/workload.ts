import { MAX_NESTING } from './json.js';
import { inPlaceOf, invalidSchema, NAMED, reachable, type Schema, subschemasOf } from './schema.js';

/** These bound the time and the stack that Ajv takes to compile. Its code nests once for each branch of a union. */
const MAX_SUBSCHEMAS = 1200;
const MAX_CHAIN = 100;
/** How often one subschema may be applied to one value. */
const MAX_REPEATS = 256;
/** Ajv's code spells out the whole path to each subschema. This bounds the names in all those paths together. */
const MAX_PATH_CHARACTERS = 500_000;
const MAX_ANALYSIS_STEPS = 1_000_000;

/** The subschemas that meet one value, and how many times each does. */
type Load = Map<Schema, number>;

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

/** What may be applied to one property, or with no name to an undeclared one. Every pattern is taken to match. */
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

/** Each kind of place one level inside a value, as a function that gives a schema's subschemas for it. */
function placesIn(schemas: Schema[]): ((schema: Schema) => (Schema | undefined)[])[] {
  const names = new Set(schemas.flatMap((schema) => [...(schema.properties?.keys() ?? [])]));
  const longestTuple = Math.max(...schemas.map((schema) => schema.prefixItems?.length ?? 0));
  return [
    ...[...names, undefined].map((name) => (schema: Schema) => forProperty(schema, name)),
    ...Array.from({ length: longestTuple + 1 }, (_, index) => (schema: Schema) => forItem(schema, index)),
    (schema) => [schema.propertyNames],
  ];
}

/** Walks all the values that a schema describes, level by level. A tree meets the same load again, and so ends. */
function checkRepeats(root: Schema): void {
  let steps = 0;
  const step = () => {
    if (++steps > MAX_ANALYSIS_STEPS) throw invalidSchema(root.path, 'is too intricate; use fewer $refs and branches');
  };
  const apply = (load: Load, schema: Schema, times: number, trail: Schema[]) => {
    step();
    if (trail.includes(schema)) throw invalidSchema(schema.path, 'has a $ref that loops without reading any input');
    if (trail.length > MAX_CHAIN) throw invalidSchema(schema.path, `ends a chain of over ${MAX_CHAIN} $refs`);
    const total = (load.get(schema) ?? 0) + times;
    if (total > MAX_REPEATS) {
      throw invalidSchema(
        schema.path,
        `can be applied to one value over ${MAX_REPEATS} times: $refs multiply the work`,
      );
    }
    load.set(schema, total);
    for (const next of inPlaceOf(schema)) apply(load, next, times, [...trail, schema]);
  };
  const loadsInside = (outer: Load) =>
    placesIn([...outer.keys()]).map((place) => {
      const load: Load = new Map();
      for (const [schema, times] of outer) {
        step();
        for (const subschema of place(schema)) if (subschema) apply(load, subschema, times, []);
      }
      return load;
    });
  const seen = new Set(['']);
  const isNew = (load: Load) => {
    const signature = [...load].map(([{ id }, times]) => `${id}×${times}`).sort();
    return seen.size < seen.add(signature.join()).size;
  };

  const top: Load = new Map();
  apply(top, root, 1, []);
  let level = [top];
  for (let depth = 0; depth <= MAX_NESTING; depth++) level = level.flatMap((load) => loadsInside(load).filter(isNew));
}

/** Refuses a schema that is slow whatever the input. Gives all its subschemas that are in use. */
export function checkWorkload(root: Schema): Schema[] {
  const all = reachable(root, subschemasOf);
  const count = all.reduce((sum, schema) => sum + 1 + dependenciesIn(schema), 0);
  if (count > MAX_SUBSCHEMAS) throw invalidSchema(root.path, `must have at most ${MAX_SUBSCHEMAS} subschemas`);
  checkChains(root);
  if (all.some((schema) => schema.ref)) checkRepeats(root);
  return all;
}
