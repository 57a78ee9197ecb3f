// Turns a template's placeholders into the `$` arguments that agents read in a SKILL.md, and back.
import { isDeepStrictEqual } from 'node:util';
import type { JsonObject, SkillContent } from '#api';
import { frontMatterValue } from '#call';
import { declaredProperties, isList, isObject } from '#contract';
import { Compiler, parseTemplate, type Piece, writeTemplate } from '#template';
import {
  declaredNames,
  namesInHint,
  namesOf,
  numberedArgumentsIn,
  SIMPLE_NAME,
  UNESCAPED,
} from './foreign/arguments.js';
import { INPUT, INPUT_PARAMETER } from './foreign/parameters.js';

export type Signature = Pick<SkillContent, 'inputSchema' | 'defaultParams' | 'frontMatter'>;

const DEFAULTS_HEADING = 'An argument that is empty or not given has its default:';

const requiredOf = ({ required }: JsonObject) => (isList(required) ? required : []);

function propertyOf({ properties }: JsonObject, name: string): JsonObject {
  const property = isObject(properties) ? properties[name] : undefined;
  return isObject(property) ? property : {};
}

const defaultOf = ({ inputSchema, defaultParams }: Signature, name: string): unknown =>
  Object.hasOwn(defaultParams, name) ? defaultParams[name] : propertyOf(inputSchema, name).default;

/** Maps each parameter to a name that an agent takes. The one that typed text fills is first. */
function aliasesOf(inputSchema: JsonObject): Map<string, string> {
  const [main] = requiredOf(inputSchema);
  const names = declaredProperties(inputSchema).sort((a, b) => Number(b === main) - Number(a === main));
  const all = new Set(names);
  // An agent could read `$pr-id` as `$pr` and some text.
  const startsWithOther = (name: string) => [...name.matchAll(/-/g)].some(({ index }) => all.has(name.slice(0, index)));
  const isUsable = (name: string) => SIMPLE_NAME.test(name) && !name.startsWith('ARGUMENTS') && !startsWithOther(name);
  return new Map(
    names.map((name, index) => {
      let alias = isUsable(name) ? name : `arg${index + 1}`;
      while (alias !== name && all.has(alias)) alias += '_';
      return [name, alias];
    }),
  );
}

function hintOf(skill: Pick<Signature, 'frontMatter'>): string {
  // Unquoted, a hint such as `[file]` is a list in YAML.
  const words = [frontMatterValue(skill, 'argument-hint') ?? frontMatterValue(skill, 'argument_hint')].flat();
  return words.filter((it) => typeof it === 'string').join(' ');
}

/** The names that the front matter gives the arguments, in order. */
function statedNamesOf(skill: Signature): string[] {
  const declared = declaredNames(frontMatterValue(skill, 'arguments'));
  return declared.length > 0 ? declared : namesInHint(hintOf(skill));
}

/**
 * The parameters that are given by position, with their aliases. There are none if typed text is
 * all that a call needs: it is `$ARGUMENTS`, and must not be split among the parameters that have
 * defaults. The `input` that the import made of `$ARGUMENTS` has no position either.
 */
function positionalOf(skill: Signature): Map<string, string> {
  const aliases = aliasesOf(skill.inputSchema);
  const others = [...aliases.keys()].slice(1);
  const wasPositional = others.length > 0 && isDeepStrictEqual(statedNamesOf(skill), [...aliases.values()]);
  if (!wasPositional && others.every((name) => (defaultOf(skill, name) ?? '') !== '')) return new Map();
  const { description } = propertyOf(skill.inputSchema, INPUT);
  const imported = [INPUT_PARAMETER.schema.description, frontMatterValue(skill, 'argument-hint')];
  if (description !== undefined && imported.includes(description)) aliases.delete(INPUT);
  return aliases;
}

/** The front matter, with `arguments` and `argument-hint` made anew where they do not fit the schema. */
export function withArgumentKeys(skill: Signature): JsonObject {
  const positional = positionalOf(skill);
  const aliases = [...positional.values()];
  const declared = declaredNames(frontMatterValue(skill, 'arguments'));
  const hint = frontMatterValue(skill, 'argument-hint');
  const described = positional.size > 0 ? positional : new Map([...aliasesOf(skill.inputSchema)].slice(0, 1));
  const isFreeText = declared.length === 0 && [...described.keys()].every((name) => name === INPUT);
  const hintFits = isFreeText || isDeepStrictEqual(statedNamesOf(skill), [...described.values()]);

  const changed = new Map<string, unknown>();
  if (!isDeepStrictEqual(declared, aliases)) changed.set('arguments', aliases.length > 0 ? aliases : undefined);
  if (hint === undefined ? changed.get('arguments') : !hintFits) {
    const required = new Set(requiredOf(skill.inputSchema));
    const isNeeded = (name: string) => required.has(name) && defaultOf(skill, name) === undefined;
    const words = [...described].map(([name, alias]) => (isNeeded(name) ? `<${alias}>` : `[${alias}]`));
    changed.set('argument-hint', words.join(' ') || undefined);
  }
  const others = Object.entries(skill.frontMatter ?? {}).filter(([key]) => !changed.has(key.toLowerCase()));
  return Object.fromEntries([...others, ...changed].filter(([, value]) => value !== undefined));
}

/** Where no parameter has a position, those but the first are written as `${alias}`, which no agent fills. */
const settingsOf = (inputSchema: JsonObject, positions: number) =>
  new Map(positions > 0 ? [] : [...aliasesOf(inputSchema)].slice(1));

/** Writes a template with `$` arguments. A `$` of its own text is escaped where it would be read as one. */
export function writeArguments(template: string, skill: Signature): string {
  const positional = positionalOf(skill);
  const settings = settingsOf(skill.inputSchema, positional.size);
  const positions = new Map([...positional.keys()].map((name, index) => [name, index]));
  const literal = new RegExp(String.raw`(?<!\\)\$(?=${namesOf([...positional.values()])})`, 'g');
  const texts = [''];
  const names: string[] = [];
  for (const part of parseTemplate(template)) {
    if (part.kind === 'placeholder') names.push(part.name);
    texts.push(part.kind === 'placeholder' ? '' : (texts.pop() ?? '') + part.text);
  }
  const written = texts.map((text, index) => {
    const escaped = text.replace(literal, '\\$&');
    // Without the backslash, `$ARGUMENTS` and the text `[0]` would be read as one.
    const before = names[index - 1];
    const own =
      before !== undefined && !positional.has(before) && !settings.has(before)
        ? escaped.replace(/^\[(?=\d)/, '\\[')
        : escaped;
    const name = names[index];
    if (name === undefined) return own;
    const setting = settings.get(name);
    if (setting !== undefined) return `${own}\${${setting}}`;
    const alias = positional.get(name);
    const wouldRunOn = /^[\w[-]/.test(texts[index + 1] ?? '') || (texts[index + 1] === '' && index + 1 < names.length);
    const word = alias === undefined ? 'ARGUMENTS' : wouldRunOn ? `ARGUMENTS[${positions.get(name) ?? 0}]` : alias;
    // One backslash would make the argument text, and two do not.
    return `${own.replace(/(?<!\\)\\$/, '\\\\')}$${word}`;
  });
  return escapeNumbered(written.join(''), hintOf({ frontMatter: withArgumentKeys(skill) }), [...positional.values()]);
}

/**
 * Escapes each `$N` that the import would take for an argument. Only Claude Code removes the backslash,
 * so a price or `awk '{print $1}'` gets none: it would break the text for other agents.
 */
function escapeNumbered(text: string, hint: string, declared: string[]): string {
  const numbered = /(?<!\\)\$(?=\d)/g;
  const mistaken = numberedArgumentsIn(text, hint, declared);
  if (mistaken.size === 0) return text;
  const escaped = text.replace(numbered, (dollar, offset: number) => (mistaken.has(offset) ? '\\$' : dollar));
  // With those gone, the import may fall back on others, such as a `$1` in a code block.
  return numberedArgumentsIn(escaped, hint, declared).size === 0 ? escaped : text.replace(numbered, '\\$&');
}

/** The inverse of `writeArguments`, for a file whose front matter has `declared` under `arguments`. */
export function readArguments(text: string, inputSchema: JsonObject, declared: string[]): string {
  const aliases = aliasesOf(inputSchema);
  const names = new Map([...aliases].map(([name, alias]) => [alias, name]));
  const [whole = INPUT] = declared.length === 0 ? aliases.keys() : [];
  const settings = new Set(settingsOf(inputSchema, declared.length).values());
  const words = namesOf(declared);
  const argument = String.raw`${UNESCAPED}\$(?:ARGUMENTS\[(\d+)\]|(\d+)(?!\w)|(${words}))`;
  const pattern = new RegExp(String.raw`${argument}|\$\{([\w-]+)\}|(?<!\\)\\(?=\$(?:\d|${words}))`, 'g');
  const numberedArguments = numberedArgumentsIn(text, '', declared);
  const pieces: Piece[] = [];
  let done = 0;
  for (const { 0: found, 1: indexed, 2: numbered, 3: word, 4: braced = '', index } of text.matchAll(pattern)) {
    if (numbered !== undefined && !numberedArguments.has(index)) continue;
    const alias = settings.has(braced) ? braced : (word ?? declared[Number(indexed ?? numbered)]);
    if (alias === undefined && found !== '\\') continue;
    pieces.push({ kind: 'text', text: text.slice(done, index) });
    if (alias) pieces.push({ kind: 'placeholder', name: alias === 'ARGUMENTS' ? whole : (names.get(alias) ?? alias) });
    done = index + found.length;
  }
  return writeTemplate([...pieces, { kind: 'text', text: text.slice(done) }]);
}

/** The lines that follow the template to state its defaults, for which agents have no syntax. */
export function writeDefaults(skill: Signature): string {
  const lines = [...aliasesOf(skill.inputSchema)].flatMap(([name, alias]) => {
    const value = defaultOf(skill, name) ?? '';
    if (value === '') return [];
    // A default is a value, so it must not become an argument, a shell command or a file's include.
    const json = JSON.stringify(value).replace(/\$(?=\w)|`|(?<=\s)@/g, (it) => `\\u00${it.charCodeAt(0).toString(16)}`);
    return [`\n- ${alias}: ${json}`];
  });
  if (lines.length === 0) return '';
  // The compiler defuses the markers in a value, as it does for a call.
  return Compiler.compilePieces([`\n\n${DEFAULTS_HEADING}\n`, lines.join(''), '']).prompt;
}

/** Takes what `writeDefaults` wrote out of a body, where someone may have added text after it. */
export function splitDefaults(body: string, skill: Signature): { text: string; defaults: string; start: number } {
  const start = body.lastIndexOf(DEFAULTS_HEADING);
  if (start === -1 || writeDefaults(skill) === '') return { text: body, defaults: '', start: 0 };
  const aliases = [...aliasesOf(skill.inputSchema).values()].join('|');
  const list = new RegExp(String.raw`^${DEFAULTS_HEADING}(?:\s*\n- (?:${aliases}): [^\n]*)*`);
  const defaults = list.exec(body.slice(start))?.[0] ?? '';
  return { text: body.slice(0, start).trimEnd() + body.slice(start + defaults.length), defaults, start };
}
