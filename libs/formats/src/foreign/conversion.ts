import type { JsonObject } from '#api';
import { MAX_DESCRIPTION_CHARACTERS, MAX_NAME_CHARACTERS } from '#call';
import { lineCounter, type Piece, writeTemplate } from '#template';
import { fileFault, type FileVersion } from '../file-skill.js';
import { descriptionFrom, shortened } from '../naming.js';
import type { Passage } from '../passage.js';

/** A stretch of the source's own syntax, and the placeholder that it becomes. Without a name it is dropped. */
export interface Substitution {
  start: number;
  end: number;
  name?: string;
}

export interface Parameter {
  schema: JsonObject;
  required?: boolean;
  default?: unknown;
  /** Text after the command is not meant for it. */
  byNameOnly?: boolean;
}

export interface Conversion {
  slug: string;
  name?: string;
  description?: string;
  body: Passage;
  /** In the order of the text, without overlap. */
  substitutions: Substitution[];
  /** One for each name that is substituted. The first that takes free text gets the text after the command. */
  parameters: ReadonlyMap<string, Parameter>;
  /** Where the file has the skill's other fields. */
  lines: Partial<Record<string, number>>;
  /** Keywords that the source's schema has beside its properties. */
  schema?: JsonObject;
}

export const INPUT = 'input';

export const textParameter = (description: string): Parameter => ({ schema: { type: 'string', description } });

export const INPUT_PARAMETER = textParameter('The text typed after the command');

export const spanOf = ({ index, 0: spelling }: RegExpExecArray) => ({ start: index, end: index + spelling.length });

/** Everything that is not substituted stays text, whatever braces it has. */
export function convert(conversion: Conversion): FileVersion {
  const { slug, name, description, body, substitutions, lines } = conversion;
  const { pieces, sourceLines } = cut(body.text, substitutions);
  const parameters = new Map(conversion.parameters);
  if (pieces.every((piece) => piece.kind === 'text' && piece.text.trim() === '')) {
    throw fileFault(body.fileLine(1), 'There is no prompt text here. Write some, or leave the file out');
  }
  if ([...parameters.values()].every(({ byNameOnly }) => byNameOnly)) {
    pieces.push({ kind: 'text', text: body.text.endsWith('\n') ? '\n' : '\n\n' }, { kind: 'placeholder', name: INPUT });
    parameters.set(INPUT, INPUT_PARAMETER);
  }

  const ordered = [...parameters].sort(([, a], [, b]) => rankOf(a) - rankOf(b));
  const defaults = ordered.filter(([, it]) => it.default !== undefined);
  const required = ordered.filter(([, it]) => it.required && it.default === undefined).map(([key]) => key);
  const properties = Object.fromEntries(ordered.map(([key, { schema }]) => [key, schema]));
  return {
    content: {
      name: shortened(name?.trim() || slug, MAX_NAME_CHARACTERS),
      description: shortened(description?.trim() || descriptionFrom(body.text) || slug, MAX_DESCRIPTION_CHARACTERS),
      template: writeTemplate(pieces),
      inputSchema: { ...conversion.schema, type: 'object', properties, ...(required.length > 0 && { required }) },
      defaultParams: Object.fromEntries(defaults.map(([key, it]) => [key, it.default])),
      strict: false,
    },
    labels: [],
    lineOf: (path, line = 1) =>
      path === 'template'
        ? body.fileLine(sourceLines[line - 1] ?? 1)
        : (lines[/^\w*/.exec(path)?.[0] ?? ''] ?? body.fileLine(1)),
  };
}

function rankOf({ schema, byNameOnly, default: fallback }: Parameter): number {
  if (byNameOnly) return 3;
  if ((schema.type ?? 'string') !== 'string' || schema.enum !== undefined) return 2;
  return fallback === undefined ? 0 : 1;
}

/** `sourceLines` has the line of `text` for each line of the result. */
function cut(text: string, substitutions: Substitution[]): { pieces: Piece[]; sourceLines: number[] } {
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
