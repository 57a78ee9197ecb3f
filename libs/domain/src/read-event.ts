import { KindGuard, type TSchema } from '@sinclair/typebox';
import { TypeCompiler } from '@sinclair/typebox/compiler';
import { Value } from '@sinclair/typebox/value';
import { isShallow, type JournalEvent, parseObject } from '#journal';
import {
  definitionOf,
  type DomainEvent,
  EVENT_SCHEMAS,
  type EventDefinition,
  type IgnoredEvent,
  type NewEvent,
  VersionText,
} from './events.js';
import type { Halt } from './rows.js';

const readers = new Map(
  Object.entries<EventDefinition>(EVENT_SCHEMAS).map(([type, { data, text }]) => [
    type,
    {
      data: TypeCompiler.Compile(data),
      text: text && TypeCompiler.Compile(text),
      // An erased body is recognised by this object's identity, since a real one can be empty too.
      erasedText: text && Value.Create(text),
      fields: fieldsOf(data),
    },
  ]),
);

/** A version's text with every field empty. */
export const NO_TEXT: VersionText = Value.Create(VersionText);

export const isErased = (event: DomainEvent): boolean =>
  'text' in event && event.text === readers.get(event.type)?.erasedText;

/**
 * Checks a stored event against its schema and joins it with its body, or says why its org cannot
 * go on. An event without its body counts as erased; the caller checks that an erasure covers it.
 */
export function readEvent(stored: JournalEvent, bodyLine: string | undefined): DomainEvent | IgnoredEvent | Halt {
  const { seq, type, time, actor, via, data, body } = stored;
  const reader = readers.get(type);
  if (reader === undefined && stored.ignorable === true) return { seq, type: 'Ignored', time, actor };
  if (!reader?.data.Check(data) || !isShallow(data)) {
    return { halt: 'unsupported', reason: `event ${seq} is of a type or shape that this version does not know` };
  }
  if (reader.text === undefined) return { seq, type, time, actor, via, data } as DomainEvent;

  if (bodyLine === undefined)
    return { seq, type, time, actor, via, data, body, text: reader.erasedText } as DomainEvent;
  const text = parseObject(bodyLine);
  if (text === undefined || !reader.text.Check(text) || !isShallow(text)) {
    return { halt: 'unsupported', reason: `the body of event ${seq} has a shape that this version does not know` };
  }
  return { seq, type, time, actor, via, data, body, text } as DomainEvent;
}

/** The event, if this version knows its type and shape. Without `bodyLine`, its text is empty. */
export function knownEvent(stored: JournalEvent, bodyLine?: string): DomainEvent | undefined {
  const event = readEvent(stored, bodyLine);
  return 'halt' in event || event.type === 'Ignored' ? undefined : event;
}

/** Adds what a stored event must say of itself, because an older reader has no definition of it. */
export const markIgnorable = (event: NewEvent): NewEvent & { ignorable?: true } =>
  definitionOf(event.type).ignorable ? { ...event, ignorable: true } : event;

/** The fields in an event's data that a newer version added, such as `owners` or `source.pin`. */
export function unknownFieldsOf({ type, data }: NewEvent): string[] {
  const known = readers.get(type)?.fields;
  const unknown = Object.keys(data).filter((field) => !known?.has(field));
  if (!('source' in data) || data.source === undefined) return unknown;
  const nested = Object.keys(data.source).map((field) => `source.${field}`);
  return [...unknown, ...nested.filter((path) => !known?.has(path))];
}

/** The paths of the fields that a schema declares, nested ones included. */
function fieldsOf(schema: TSchema): Set<string> {
  if (KindGuard.IsIntersect(schema)) return new Set(schema.allOf.flatMap((part) => [...fieldsOf(part)]));
  if (KindGuard.IsUnion(schema)) return new Set(schema.anyOf.flatMap((part) => [...fieldsOf(part)]));
  const fields = KindGuard.IsObject(schema) ? Object.entries(schema.properties) : [];
  return new Set(fields.flatMap(([name, field]) => [name, ...[...fieldsOf(field)].map((path) => `${name}.${path}`)]));
}
