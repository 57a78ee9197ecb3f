import type { JsonObject } from '#api';
import { isList } from '#contract';
import { warnOfSettings } from '../common-fields.js';
import { catchRefusal, fileFault, type FileSkill, type ReadResult } from '../file-skill.js';
import { parameterName, slugify } from '../naming.js';
import { chooseSlug } from '../slugs.js';
import { spanOf, warnAtLines } from '../source-text.js';
import { convert, warnOfBraces } from './conversion.js';
import { type Entry, keysInUse } from './json-entries.js';
import { type Parameter, requiredText } from './parameters.js';

const VARIABLE = /\{\{\s*([\p{L}\p{Nd}_][\p{L}\p{M}\p{Nd}_.-]*)\s*(?:\|([^{}]*))?\}\}/gu;
/** The variables that Open WebUI fills in by itself. */
const SYSTEM =
  /^(CURRENT_(DATE|DATETIME|TIME|TIMEZONE|WEEKDAY)|USER_(NAME|EMAIL|ROLE|BIO|GENDER|BIRTH_DATE|AGE|LANGUAGE|LOCATION|GROUPS))$/;

const textOr = (value: unknown) => (typeof value === 'string' ? value : undefined);

export const readOpenWebUi = (entries: Entry[]): ReadResult[] =>
  entries.flatMap((entry) =>
    catchRefusal(slugify(textOr(entry.fields.command) ?? '') || null, () => [readPrompt(entry)]),
  );

function readPrompt({ fields, lineOf }: Entry): FileSkill {
  const slugOrigin = { line: lineOf('command'), advice: 'change `command`' };
  const title = textOr(fields.title) ?? textOr(fields.name);
  const choice = chooseSlug([textOr(fields.command)?.replace(/^\//, ''), title], slugOrigin);
  const line = lineOf('content');
  if (typeof fields.content !== 'string')
    throw fileFault(line, 'This entry has no `content`. Give it the prompt as text');

  const definitions = new Map<string, Parameter | undefined>();
  const substitutions = [...fields.content.matchAll(VARIABLE)].flatMap((match) => {
    const name = parameterName(match[1] ?? '');
    const field = match[2] === undefined ? undefined : formField(name, match[2]);
    // A pipe that defines no field, as in Jinja's `{{ name | upper }}`, stays text.
    if (match[2] !== undefined && !field) return [];
    definitions.set(name, definitions.get(name) ?? field);
    return [{ ...spanOf(match), name }];
  });
  const parameters = new Map(
    [...definitions].map(([name, field]) => [name, field ?? { ...requiredText(name), byNameOnly: SYSTEM.test(name) }]),
  );

  const body = { text: fields.content, fileLine: () => line };
  const lines = { name: lineOf('title'), description: lineOf('title') };
  const unfilled = [...parameters.keys()].filter((name) => SYSTEM.test(name) || name === 'CLIPBOARD');
  const message = `Nothing fills ${unfilled.join(', ')} by itself: each is a parameter that the caller must give`;
  const skill = convert(choice, { name: title, description: title, body, substitutions, parameters, lines }, [
    ...warnAtLines(unfilled.length > 0 ? [line] : [], 'system_variable', message),
    ...warnOfBraces(body, substitutions),
    ...warnOfSettings(keysInUse(fields, ['tags', 'access_control', 'access_grants']), line),
  ]);
  return fields.is_active === false ? { ...skill, enabled: false } : skill;
}

const TEXT_TYPES = [
  'text',
  'textarea',
  'select',
  'date',
  'datetime-local',
  'time',
  'month',
  'color',
  'email',
  'tel',
  'url',
  'map',
];
const NUMBER_TYPES = ['number', 'range'];
/** One setting of a field. It ends at a colon that is outside quotes and lists. */
const SETTING = /(?:"(?:\\.|[^"\\])*"|\[(?:"(?:\\.|[^"\\])*"|[^\]["])*\]|[^:])+/g;
const MAX_DEFINITION_CHARACTERS = 8192;

/** Reads an Open WebUI field such as `select:options=["a","b"]:required`, or returns undefined. */
function formField(name: string, definition: string): Parameter | undefined {
  if (definition.length > MAX_DEFINITION_CHARACTERS) return undefined;
  const pairs = (definition.match(SETTING) ?? []).map(pairOf);
  const settings = new Map(pairs);
  const type = String(settings.get('type') ?? pairs[0]?.[0]);
  if (![...TEXT_TYPES, ...NUMBER_TYPES, 'checkbox'].includes(type)) return undefined;

  const description = String(settings.get('placeholder') ?? settings.get('label') ?? name);
  const required = [true, 'true'].some((yes) => yes === settings.get('required'));
  const { schema, fallback } = schemaOfField(type, settings);
  return { schema: { ...schema, description }, required, default: fallback, isLong: type === 'textarea' };
}

function schemaOfField(type: string, settings: Map<string, Value>): { schema: JsonObject; fallback: unknown } {
  const given = settings.get('default');
  const text = given === undefined || given === '' ? undefined : String(given);
  if (type === 'checkbox') return { schema: { type: 'boolean' }, fallback: text === 'true' };
  if (NUMBER_TYPES.includes(type)) {
    const [minimum, maximum, fallback] = [settings.get('min'), settings.get('max'), text].map((value) =>
      Number.isFinite(Number(value)) ? Number(value) : undefined,
    );
    const bounds = { ...(minimum !== undefined && { minimum }), ...(maximum !== undefined && { maximum }) };
    return { schema: { type: 'number', ...bounds }, fallback };
  }
  const options = settings.get('options');
  if (!Array.isArray(options) || options.length === 0) return { schema: { type: 'string' }, fallback: text };
  return { schema: { type: 'string', enum: [...new Set(text ? [...options, text] : options)] }, fallback: text };
}

type Value = string | true | string[];

function pairOf(setting: string): [string, Value] {
  const [key = '', ...rest] = setting.split('=');
  if (rest.length === 0) return [key.trim(), true];
  const text = rest.join('=').trim();
  try {
    const value: unknown = JSON.parse(text);
    if (!isList(value)) return [key.trim(), typeof value === 'string' ? value : text];
    return [key.trim(), value.map((it) => (typeof it === 'string' ? it : JSON.stringify(it)))];
  } catch {
    return [key.trim(), text.replace(/^(["'])(.*)\1$/s, '$2')];
  }
}
