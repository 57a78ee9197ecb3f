import type { JsonObject } from '#api';
import { MAX_DESCRIPTION_CHARACTERS, MAX_NAME_CHARACTERS } from '#call';
import { lineCounter, type Piece, writeTemplate } from '#template';
import { type Diagnostic, fileFault, type FileSkill, type FileVersion } from '../file-skill.js';
import { withTags } from '../kept-fields.js';
import { descriptionFrom, truncate } from '../naming.js';
import type { SlugChoice } from '../slugs.js';
import { type SourceText, spanOf, warnAtSpans } from '../source-text.js';
import {
  INPUT,
  INPUT_PARAMETER,
  type Parameter,
  type Substitution,
  takesText,
  withMainParameterFirst,
} from './parameters.js';

/** A prompt in another tool's format, as its reader has analysed it. */
export interface Conversion {
  slug: string;
  name?: string;
  description?: string;
  frontMatter?: JsonObject;
  body: SourceText;
  /** They must be in the order of the text, and must not overlap. */
  substitutions: Substitution[];
  /** Has an entry for every name in `substitutions`. */
  parameters: ReadonlyMap<string, Parameter>;
  /** The parameter that the text after the command fills. It is guessed if not given. */
  main?: string;
  /** The line in the file of each other field of the skill, such as `description`. */
  lines: Partial<Record<string, number>>;
  /** The keywords of the source's schema other than `properties` and `required`. */
  schema?: JsonObject;
}

const MAX_LIST_CHARACTERS = 200;

/** Builds a skill of one version. `warnings` are those that the format's reader has found. */
export function convert(
  { name, ...choice }: SlugChoice,
  source: Omit<Conversion, 'slug'>,
  warnings: Diagnostic[],
): FileSkill {
  const converted = convertVersion({ ...source, slug: choice.slug, name: source.name || name });
  const all = [...choice.warnings, ...warnings, ...converted.warnings];
  return { ...choice, versions: [converted.version], warnings: all };
}

/** Builds a version from a prompt. What is not substituted stays text, braces included. */
export function convertVersion(conversion: Conversion): { version: FileVersion; warnings: Diagnostic[] } {
  const { slug, name, description, body, substitutions, lines } = conversion;
  const { pieces, sourceLines } = splitIntoPieces(body.text, substitutions);
  const parameters = new Map(conversion.parameters);
  if (pieces.every((piece) => piece.kind === 'text' && piece.text.trim() === '')) {
    throw fileFault(body.fileLine(1), 'There is no prompt text here. Write some, or leave the file out');
  }
  if ([...parameters.values()].every(({ byNameOnly }) => byNameOnly)) {
    pieces.push({ kind: 'text', text: body.text.endsWith('\n') ? '\n' : '\n\n' }, { kind: 'placeholder', name: INPUT });
    parameters.set(INPUT, INPUT_PARAMETER);
  }

  const ordered = withMainParameterFirst(parameters, body.text, substitutions, conversion.main);
  const [first] = ordered;
  // Typed text fills the first required parameter, so the main one must be required if another is.
  const mustRequireMain = first !== undefined && ordered.some(([, it]) => isNeeded(it)) && !isNeeded(first[1]);
  if (mustRequireMain && isAnyText(first[1])) first[1] = { ...first[1], default: first[1].default ?? '' };
  const defaults = ordered.filter(([, it]) => it.default !== undefined);
  const required = ordered
    .filter(([, it], index) => isNeeded(it) || (mustRequireMain && index === 0))
    .map(([key]) => key);
  const properties = Object.fromEntries(ordered.map(([key, { schema }]) => [key, schema]));
  const version: FileVersion = {
    content: {
      name: truncate(name?.trim() || slug, MAX_NAME_CHARACTERS),
      description: truncate(description?.trim() || descriptionFrom(body.text) || slug, MAX_DESCRIPTION_CHARACTERS),
      template: writeTemplate(pieces),
      inputSchema: { ...conversion.schema, type: 'object', properties, ...(required.length > 0 && { required }) },
      defaultParams: Object.fromEntries(defaults.map(([key, it]) => [key, it.default])),
      strict: false,
      ...withTags(conversion.frontMatter),
    },
    labels: [],
    lineOf: (path, line = 1) =>
      path === 'template'
        ? body.fileLine(sourceLines[line - 1] ?? 1)
        : (lines[/^\w*/.exec(path)?.[0] ?? ''] ?? body.fileLine(1)),
  };
  return { version, warnings: warnOfChoice(ordered, conversion) };
}

/** Warns of each `{{…}}` that looks like a variable but was not substituted. */
export function warnOfBraces(body: SourceText, substitutions: Substitution[]): Diagnostic[] {
  const taken = new Set(substitutions.map(({ start }) => start));
  const braces = Array.from(body.text.matchAll(/\{\{[ \t]*[\p{L}\p{N}_#][^{}]*\}\}/gu), spanOf);
  const unknown = braces.filter(({ start }) => !taken.has(start));
  const message = 'These double braces hold no variable that the import knows, so they stay text';
  return warnAtSpans(body, unknown, 'inert_variable', message);
}

const isNeeded = ({ required = false, default: fallback }: Parameter) => required && fallback === undefined;

/** Whether the schema is sure to accept the empty text. */
const isAnyText = ({ schema: { type = 'string', description, ...limits } }: Parameter) =>
  type === 'string' && Object.keys(limits).length === 0;

function warnOfChoice([first, ...rest]: [string, Parameter][], { main, body }: Conversion): Diagnostic[] {
  const alternatives = rest.filter(([, it]) => main !== undefined || takesText(it)).map(([name]) => `${name}=…`);
  if (first === undefined || alternatives.length === 0) return [];
  const others = truncate(alternatives.join(' '), MAX_LIST_CHARACTERS);
  const message = `Text after the command is not split into words: it all fills ${first[0]}. Give the rest as ${others}`;
  return [{ code: 'named_arguments', line: body.fileLine(1), message }];
}

/** Splits `text` at the substitutions, and maps each line of the result to a line of `text`. */
function splitIntoPieces(text: string, substitutions: Substitution[]): { pieces: Piece[]; sourceLines: number[] } {
  const lineAt = lineCounter(text);
  const pieces: Piece[] = [];
  const sourceLines = [1];
  let done = 0;
  for (const { start, end, name } of [...substitutions, { start: text.length, end: text.length }]) {
    const kept = text.slice(done, start);
    for (const { index } of kept.matchAll(/\n/g)) sourceLines.push(lineAt(done + index + 1));
    pieces.push({ kind: 'text', text: kept });
    if (name !== undefined) pieces.push({ kind: 'placeholder', name });
    else if (start === 0 || text[start - 1] === '\n') sourceLines[sourceLines.length - 1] = lineAt(end);
    done = end;
  }
  return { pieces, sourceLines };
}
