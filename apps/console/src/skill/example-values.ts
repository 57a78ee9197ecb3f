import type { JsonObject, SkillContent } from '#client';
import { parametersOf } from '../editor/parameters.js';

const BY_FORMAT: Partial<Record<string, string>> = {
  date: '2030-01-31',
  time: '09:30:00Z',
  'date-time': '2030-01-31T09:30:00Z',
  duration: 'PT1H',
  email: 'name@example.com',
  hostname: 'example.com',
  ipv4: '192.0.2.1',
  ipv6: '2001:db8::1',
  uri: 'https://example.com/',
  'uri-reference': '/page',
  uuid: '00000000-0000-4000-8000-000000000000',
};

/** A schema may ask for a megabyte of text, which no example should hold. */
const MAX_PADDED_LENGTH = 100;

/** The keywords that an example heeds. */
interface Keywords {
  type?: string | string[];
  examples?: unknown[];
  enum?: unknown[];
  const?: unknown;
  format?: string;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;
}

/** A value for each parameter that a call must give. It is a guess, which a pattern or a nested rule may refuse. */
export function exampleParamsOf(content: SkillContent): JsonObject {
  const needed = parametersOf(content).filter(
    ({ isRequired, defaultValue }) => isRequired && defaultValue === undefined,
  );
  return Object.fromEntries(needed.map(({ name, schema }) => [name, exampleOf(name, schema)]));
}

function exampleOf(name: string, schema: Keywords): unknown {
  const listed = schema.const ?? schema.examples?.[0] ?? schema.enum?.[0];
  if (listed !== undefined) return listed;
  const type = [schema.type].flat().find((each) => each !== 'null') ?? 'string';
  if (type === 'number' || type === 'integer') return numberWithin(schema, type === 'integer');
  if (type !== 'string') return { boolean: false, array: [], object: {} }[type];
  const { format = '', minLength = 0, maxLength } = schema;
  return BY_FORMAT[format] ?? `‹${name}›`.padEnd(Math.min(minLength, MAX_PADDED_LENGTH), '.').slice(0, maxLength);
}

function numberWithin(schema: Keywords, isInteger: boolean): number {
  const { minimum = -Infinity, maximum = Infinity, exclusiveMinimum = -Infinity, exclusiveMaximum = Infinity } = schema;
  const [low, high] = [Math.max(minimum, exclusiveMinimum), Math.min(maximum, exclusiveMaximum)];
  const step = schema.multipleOf ?? 1;
  const steps = [
    1,
    Math.ceil(low / step),
    Math.floor(low / step) + 1,
    Math.floor(high / step),
    Math.ceil(high / step) - 1,
  ];
  const candidates = [...steps.map((count) => count * step), ...(isInteger ? [] : [(low + high) / 2])];
  return candidates.find((it) => it >= minimum && it <= maximum && it > exclusiveMinimum && it < exclusiveMaximum) ?? 1;
}
