import { isList } from '#contract';
import type { Document } from '../document.js';
import type { FileSkill, Remark, SkillFile } from '../file-skill.js';
import { placeNameOf, slugFrom } from '../naming.js';
import { type Passage, proseOf, warnAt } from '../passage.js';
import { convert, INPUT, INPUT_PARAMETER, type Parameter, spanOf, textParameter } from './conversion.js';
import { describedBy, namingBy, warnOfFields } from './described.js';
import { NUMBERED, positionsOfDigits, wordsOfHint } from './positions.js';

const ARGUMENT = new RegExp(
  String.raw`(?<!\\)\$(?<all>ARGUMENTS)(?:\[(?<index>\d{1,2})\])?|${NUMBERED}|(?<!\\)\$(?<word>[A-Za-z_]\w*)`,
  'g',
);
const SHELL = /(?<![\w`])!`[^`\n]+`|^[ \t]*```!/gm;
const INCLUDE = /(?<=^|[\s(])@(?:\$|[\w~-]*[./][\w./-]*[\w/])/gm;
const SIMPLE_NAME = /^[A-Za-z][\w-]{0,39}$/;

export function readAgentSkill(file: SkillFile, document: Document): FileSkill {
  const naming = namingBy(document.fields, 'folder');
  const slug = slugFrom([document.fields.get('name')?.text, placeNameOf(file)], naming);
  return { slug, naming, ...readBody(slug, document) };
}

export function readClaudeCommand(file: SkillFile, document: Document): FileSkill {
  const naming = { line: 1, wayOut: 'rename the file' };
  const slug = slugFrom([placeNameOf(file), document.fields.get('name')?.text], naming);
  return { slug, naming, ...readBody(slug, document) };
}

function readBody(slug: string, { fields, body }: Document) {
  const hint = fields.get('argument-hint');
  const declared = declaredNames(fields.get('arguments')?.value);
  const digits = positionsOfDigits(body.text, hint?.text);
  const uses = [...body.text.matchAll(ARGUMENT)].flatMap((match) => {
    const { all, index, digit, word } = match.groups ?? {};
    // -1 is the whole text.
    const position = all ? Number(index ?? -1) : word ? positionIn(declared, word) : digits.get(Number(digit));
    return position === undefined ? [] : [{ ...spanOf(match), position }];
  });

  const positions = [...new Set(uses.map(({ position }) => position))].sort((a, b) => a - b);
  const words = declared.length > 0 ? declared : wordsOfHint(hint?.text ?? '');
  // Text after a command is never split, so the first argument and the whole text are the same thing.
  const nameAt = (position: number) => (position <= 0 && positions[0] === -1 ? INPUT : nameFrom(words, position));
  const parameters = new Map<string, Parameter>();
  for (const position of positions) {
    const description = position === -1 ? hint?.text : (words[position] ?? `Argument ${position + 1}`);
    if (parameters.has(nameAt(position))) continue;
    parameters.set(nameAt(position), description ? textParameter(description) : INPUT_PARAMETER);
  }

  const substitutions = uses.map(({ start, end, position }) => ({ start, end, name: nameAt(position) }));
  return {
    versions: [convert({ slug, ...describedBy(fields), body, substitutions, parameters })],
    warnings: [...warnOfFields(fields), ...warnOfInert(body), ...warnOfPositions([...parameters.keys()], hint?.line)],
  };
}

const positionIn = (names: string[], name: string) => (names.includes(name) ? names.indexOf(name) : undefined);

function declaredNames(value: unknown): string[] {
  const names = typeof value === 'string' ? value.trim().split(/[\s,]+/) : isList(value) ? value : [];
  return names.filter((name): name is string => typeof name === 'string' && SIMPLE_NAME.test(name));
}

function nameFrom(words: string[], position: number): string {
  const word = words[position] ?? '';
  const isOwn = SIMPLE_NAME.test(word) && word !== INPUT && !/^arg\d+$/.test(word) && words.indexOf(word) === position;
  return isOwn ? word : `arg${position + 1}`;
}

function warnOfPositions([first, ...others]: string[], line = 1): Remark[] {
  if (others.length === 0) return [];
  const named = others.map((name) => `${name}=…`).join(' ');
  const message = `Text after the command is not split into words: it all fills ${first ?? ''}. Give the rest as ${named}`;
  return [{ code: 'named_arguments', line, message }];
}

function warnOfInert(body: Passage): Remark[] {
  return [
    ...warnAt(body, SHELL, 'inert_shell', 'A shell command stays text, and is never run'),
    ...warnAt(
      { ...body, text: proseOf(body.text) },
      INCLUDE,
      'inert_include',
      'An @file include stays text; the file is not read',
    ),
  ];
}
