import { parse, TomlError } from 'smol-toml';
import { lineCounter } from '#template';
import { warnOfLength, warnOfSettings } from '../common-fields.js';
import { fileFault, type FileSkill, type SkillFile } from '../file-skill.js';
import { namespaceOf, stemOf } from '../naming.js';
import { chooseSlug, qualifiersOf } from '../slugs.js';
import { spanOf, warnAt } from '../source-text.js';
import { convert, warnOfBraces } from './conversion.js';
import { INPUT, INPUT_PARAMETER } from './parameters.js';

const PROMPT_KEY = /^[ \t]*["']?prompt["']?[ \t]*=[ \t]*(?:("|')(?:\1\1\n?)?)?/m;
const DESCRIPTION_KEY = /^[ \t]*["']?description["']?[ \t]*=/m;

export const hasPromptKey = (text: string): boolean => PROMPT_KEY.test(text);

export function readGeminiCommand(file: SkillFile): FileSkill {
  const { text } = file;
  const slugOrigin = { line: 1, advice: 'rename or move the file' };
  // The name starts at `commands`, so the slug does not depend on which folder the user named.
  const folders = namespaceOf(file) ?? file.segments.slice(-1 - file.depth, -1);
  const owners = qualifiersOf(file).slice(folders.length);
  const choice = chooseSlug([[...folders, stemOf(file)].join(':')], slugOrigin, owners);
  const { prompt, description: given, ...settings } = tableOf(text);
  if (typeof prompt !== 'string') {
    const message =
      'A Gemini command needs its text in a top-level `prompt` key. Put prompt = """…""" above any [table]';
    throw fileFault(lineOf(text, PROMPT_KEY) ?? lineOf(text, /^\[/m) ?? 1, message);
  }

  const fileLines = linesOfPrompt(text);
  const body = { text: prompt, fileLine: (line: number) => fileLines[line - 1] ?? 1 };
  const substitutions = Array.from(prompt.matchAll(/\{\{args\}\}/g), (match) => ({ ...spanOf(match), name: INPUT }));
  const parameters = new Map(substitutions.length > 0 ? [[INPUT, INPUT_PARAMETER]] : []);
  const description = typeof given === 'string' ? given : '';
  const lines = { description: lineOf(text, DESCRIPTION_KEY) };
  return convert(choice, { description, body, substitutions, parameters, lines }, [
    ...warnOfSettings(Object.keys(settings), 1),
    ...warnOfLength(description, lines.description ?? 1),
    ...warnOfBraces(body, substitutions),
    ...warnAt(body, /!\{/g, 'inert_shell', 'A shell command stays text, and is never run'),
    ...warnAt(body, /@\{/g, 'inert_include', 'An @{file} include stays text; the file is not read'),
  ]);
}

function tableOf(text: string) {
  try {
    return parse(text);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.split('\n', 1).join();
    throw fileFault(error.line, `${cause}. Correct it; text with backslashes is easiest between ''' and '''`);
  }
}

function lineOf(text: string, pattern: RegExp): number | undefined {
  const index = pattern.exec(text)?.index;
  return index === undefined ? undefined : lineCounter(text)(index);
}

/**
 * Maps each line of the prompt to a line of the file. They differ in a double-quoted TOML string,
 * where `\n` adds a line and a backslash at the end of a line joins two.
 */
function linesOfPrompt(text: string): number[] {
  const key = PROMPT_KEY.exec(text);
  const start = key ? key.index + key[0].length : 0;
  const lineAt = lineCounter(text);
  const lines = [lineAt(start)];
  for (const { 0: token, index } of text.slice(start).matchAll(key?.[1] === '"' ? /\\[ \t]*\n\s*|\\.|\n/g : /\n/g)) {
    if (token === '\n' || token === '\\n') lines.push(lineAt(start + index + token.length));
  }
  return lines;
}
