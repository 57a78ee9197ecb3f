import type { ArgumentMetadata, PipeTransform } from '@nestjs/common';
import { KindGuard, type Static, type TObject, type TSchema, Type } from '@sinclair/typebox';
import { Value } from '@sinclair/typebox/value';
import * as cv from 'class-validator';
import { type Fault, Refusal, refusalOf, type RouteDefinition, RULE, type Rule } from '#api';

const MAX_UNKNOWN_LISTED = 10;
const MAX_NAME_SHOWN = 64;

/** What a field without a rule of its own must be, by its JSON type. */
const EXPECTED: Record<string, string> = { string: 'text', boolean: 'true or false', object: 'an object' };

/**
 * Checks a handler's `@Body()`, `@Query()` and `@Param(name)` against its route. Nest's own pipe is
 * not used: its deep copy drops keys such as `constructor`, and overflows the stack on deep values.
 */
export class RequestPipe implements PipeTransform {
  private readonly params: Map<string | undefined, TObject>;

  constructor(private readonly route: RouteDefinition) {
    const params = Object.entries(route.params ?? {});
    this.params = new Map(params.map(([name, schema]) => [name, Type.Object({ [name]: schema })]));
  }

  transform(value: unknown, { type, data: name }: ArgumentMetadata): unknown {
    const { body, query } = this.route;
    if (type === 'body' && KindGuard.IsObject(body)) return checked(body, value === undefined ? {} : value);
    if (type === 'query' && query) return checked(query, fromUrl(query, value as object));
    if (type === 'body' || type === 'query') throw new Error(`The route declares no ${type} to check`);
    const param = type === 'param' ? this.params.get(name) : undefined;
    return param && name ? checked(param, fromUrl(param, { [name]: value }))[name] : value;
  }
}

/** Returns the value itself, or refuses it with every fault. */
export function checked<T extends TObject>(shape: T, value: unknown): Static<T> {
  if (!cv.isObject(value)) throw new Refusal('invalid_request', 'The request body must be a JSON object.');
  const faults = faultsOf(shape, value, '');
  if (faults.length > 0) throw refusalOf('invalid_request', faults);
  return value as Static<T>;
}

/** A URL holds only text, so `limit=5` and `deleted=true` are given the types that they declare. */
function fromUrl({ properties }: TObject, values: object): object {
  const convert = (text: unknown, schema: TSchema | undefined) => {
    if (schema?.type === 'integer' && typeof text === 'string' && /^\d+$/.test(text)) return Number(text);
    return schema?.type === 'boolean' && (text === 'true' || text === 'false') ? text === 'true' : text;
  };
  return Object.fromEntries(Object.entries(values).map(([name, text]) => [name, convert(text, properties[name])]));
}

function faultsOf(shape: TObject, value: object, prefix: string): Fault[] {
  const known = Object.keys(shape.properties);
  const given = Object.entries(value) as [string, unknown][];
  const unknown = given.filter(([name]) => !known.includes(name)).slice(0, MAX_UNKNOWN_LISTED);
  const fields = given.filter(([name]) => known.includes(name));
  const dto = Object.assign(new (dtoClassOf(shape))(), Object.fromEntries(fields));
  return [
    ...unknown.map(([name]) => ({
      path: prefix + name.slice(0, MAX_NAME_SHOWN),
      message: `is not a field of this request, which takes ${known.join(', ')}`,
    })),
    ...cv.validateSync(dto, { stopAtFirstError: true }).map(({ property, constraints = {} }) => ({
      path: prefix + property,
      message: Object.values(constraints).join(', '),
    })),
    ...fields.flatMap(([name, field]) => {
      const schema = shape.properties[name];
      return isNestedShape(schema) && cv.isObject(field) ? faultsOf(schema, field, `${prefix}${name}.`) : [];
    }),
  ];
}

const ruleOf = (schema: TSchema) => (schema as { [RULE]?: Rule })[RULE];

const isNestedShape = (schema: TSchema | undefined): schema is TObject =>
  KindGuard.IsObject(schema) && schema.additionalProperties === undefined && !ruleOf(schema)?.test;

const dtoClasses = new WeakMap<TObject, new () => object>();

/** class-validator finds its rules through an object's class, so each shape gets a class. */
function dtoClassOf(shape: TObject): new () => object {
  const made = dtoClasses.get(shape);
  if (made) return made;
  class Dto extends Object {}
  for (const [name, schema] of Object.entries(shape.properties)) {
    const presence = KindGuard.IsOptional(schema)
      ? cv.ValidateIf((_, value) => value !== undefined)
      : cv.IsDefined({ message: 'is required' });
    for (const decorate of [presence, ...decoratorsOf(schema)]) decorate(Dto.prototype, name);
  }
  dtoClasses.set(shape, Dto);
  return Dto;
}

/** The checks that a schema's keywords stand for. `inList` is given for the items of a list. */
function decoratorsOf(schema: TSchema, inList?: cv.ValidationOptions): PropertyDecorator[] {
  const [inner, other, ...more] = KindGuard.IsUnion(schema) && !inList ? schema.anyOf : [];
  if (inner && KindGuard.IsNull(other) && more.length === 0) {
    return [cv.ValidateIf((_, value) => value !== null), ...decoratorsOf(inner)];
  }
  const rule = ruleOf(schema);
  const expected = rule?.expected ?? EXPECTED[String(schema.type)] ?? 'as /docs describes it';
  const options = inList ?? { message: `must be ${expected}` };
  const satisfying = (validate: (value: unknown) => boolean) => [
    cv.ValidateBy({ name: expected, validator: { validate } }, options),
  ];

  if (rule?.test) return satisfying(rule.test);
  if (Array.isArray(schema.enum)) return [cv.IsIn(schema.enum, options)];
  if (KindGuard.IsBoolean(schema)) return [cv.IsBoolean(options)];
  if (KindGuard.IsString(schema)) {
    const { minLength = 0, maxLength, pattern } = schema;
    const length = minLength > 0 || maxLength !== undefined ? [cv.Length(minLength, maxLength, options)] : [];
    return [cv.IsString(options), ...length, ...(pattern ? [cv.Matches(new RegExp(pattern), options)] : [])];
  }
  if (KindGuard.IsInteger(schema)) {
    const { minimum = Number.MIN_SAFE_INTEGER, maximum = Number.MAX_SAFE_INTEGER } = schema;
    return [cv.IsInt(options), cv.Min(minimum, options), cv.Max(maximum, options)];
  }
  if (KindGuard.IsArray(schema) && !inList) {
    const { items, minItems = 0, maxItems = Infinity } = schema;
    const size = [cv.ArrayMinSize(minItems, options), cv.ArrayMaxSize(maxItems, options)];
    return [cv.IsArray(options), ...size, ...decoratorsOf(items, { ...options, each: true })];
  }
  if (KindGuard.IsObject(schema) && !inList) return [cv.IsObject(options)];
  return satisfying((value) => Value.Check(schema, value));
}
