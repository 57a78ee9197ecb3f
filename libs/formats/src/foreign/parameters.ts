import type { JsonObject } from '#api';
import type { Span } from '../source-text.js';

/** A span of the source's syntax, and its placeholder. With no name, the span is removed. */
export interface Substitution extends Span {
  name?: string;
}

export interface Parameter {
  schema: JsonObject;
  required?: boolean;
  default?: unknown;
  /** The text after the command must never fill this parameter. */
  byNameOnly?: boolean;
  /** The source shows it as a text area, which suggests that it is the main text. */
  isLong?: boolean;
}

export const INPUT = 'input';

export const textParameter = (description: string): Parameter => ({ schema: { type: 'string', description } });

/** A text parameter without which the prompt makes no sense, so a call must give it. */
export const requiredText = (description: string): Parameter => ({ ...textParameter(description), required: true });

export const INPUT_PARAMETER = textParameter('The text typed after the command');

// The main parameter is the one that the text after a command fills. Most tools fill variables from
// a form or from code, so their files do not name one. The rest of this file guesses it from each
// variable's type, name and position.

const wordsOf = (list: string) => new Set(list.split(' '));

/** Words that name the user's request. */
const REQUEST_WORDS = wordsOf('input question query message msg prompt request task text selection clipboard args');
/** Words that name the material that the prompt works on. */
const SUBJECT_WORDS = wordsOf(
  'content body code snippet diff document doc article email transcript sentence paragraph passage draft topic ' +
    'subject description summary problem issue error idea goal notes',
);
/** Words that name a setting, or a value that an app fills in by itself. */
const SETTING_WORDS = wordsOf(
  'language lang locale tone style format audience role persona name date time count number length limit level ' +
    'words type mode id context history examples',
);

const CONTEXT_CHARACTERS = 8;

/** Whether the parameter is free text with no default, and may be filled by typed text. */
export const takesText = (it: Parameter): boolean => isText(it) && !it.byNameOnly && it.default === undefined;

const isText = ({ schema }: Parameter) => (schema.type ?? 'string') === 'string' && schema.enum === undefined;

/** Sorts the parameters so that `main`, or else the best guess, is first. The sort is stable. */
export function withMainParameterFirst(
  parameters: ReadonlyMap<string, Parameter>,
  text: string,
  substitutions: Substitution[],
  main: string | undefined,
): [string, Parameter][] {
  if (main !== undefined) return [...parameters].sort(([a], [b]) => Number(b === main) - Number(a === main));
  const apart = new Set(substitutions.filter((it) => standsApart(text, it)).map(({ name }) => name));
  const scores = [...parameters].map((entry) => {
    const [name, it] = entry;
    if (!takesText(it)) return { entry, kind: scoreByKind(it), name: 0, need: 0, place: 0 };
    const need = Number(it.required ?? false);
    return { entry, kind: 4, name: scoreByName(name, it), need, place: Number(apart.has(name)) };
  });
  scores.sort((a, b) => b.kind - a.kind || b.name - a.name || b.need - a.need || b.place - a.place);
  return scores.map(({ entry }) => entry);
}

function scoreByKind(parameter: Parameter): number {
  if (parameter.byNameOnly) return 0;
  if (parameter.required && parameter.default === undefined) return 3;
  return isText(parameter) ? 2 : 1;
}

/** Whether the name says that the variable holds a request, or the text that a request is about. */
export const namesUserText = (name: string): boolean => scoreByName(name, { schema: {} }) >= 2;

/** The last known word decides: `input_language` is a setting, and `contextQuestion` a request. */
function scoreByName(name: string, { isLong }: Parameter): number {
  const words = name
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, '_')
    .toLowerCase()
    .split(/[_-]/);
  for (const word of words.reverse()) {
    if (REQUEST_WORDS.has(word)) return 4;
    if (SUBJECT_WORDS.has(word)) return isLong ? 3 : 2;
    if (SETTING_WORDS.has(word)) return isLong ? 1 : 0;
  }
  return isLong ? 3 : 1;
}

/** Whether the variable is after a colon, on a line of its own, or in quotes or tags. */
function standsApart(text: string, { start, end }: Substitution): boolean {
  const before = `\n${text.slice(Math.max(0, start - CONTEXT_CHARACTERS), start)}`;
  return /[\n:："“>] *$/.test(before) && /^ *($|[\n"”<])/.test(text.slice(end, end + CONTEXT_CHARACTERS));
}
