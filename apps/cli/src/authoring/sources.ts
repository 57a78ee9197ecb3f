import type { JsonObject } from '#client';
import { escapeTemplate } from '#template';
import { Failure, messageOf } from '../terminal/failure.js';
import { readText } from '../files/read-text.js';
import type { ContentFlags } from './flags.js';
import { isObject } from './schema.js';

export async function givenTemplate({ template, file, plain }: ContentFlags): Promise<string | undefined> {
  const text = file === undefined ? template : await readText(file);
  if (text === undefined) {
    if (plain) throw new Failure('--plain goes with --file or --template.');
    return undefined;
  }
  if (text.trim() === '') throw new Failure('The template is empty.');
  return plain ? `${escapeTemplate(text.trimEnd())}\n\n{{input}}` : text;
}

export async function givenSchema({ schema: source, file }: ContentFlags): Promise<JsonObject | undefined> {
  if (source === undefined) return undefined;
  if (source === '-' && file === '-') throw new Failure('Only one of --file and --schema can be standard input.');
  const inline = source.trimStart().startsWith('{');
  const text = inline ? source : await readText(source);
  const name = inline || source === '-' ? '--schema' : source;
  let schema: unknown;
  try {
    schema = JSON.parse(text);
  } catch (error) {
    throw new Failure(`${name} is not valid JSON: ${messageOf(error)}`);
  }
  if (isObject(schema)) return schema;
  throw new Failure(`${name} must be a JSON object, such as {"type": "object", "properties": {}}.`);
}
