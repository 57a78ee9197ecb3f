import { MAX_TEMPLATE_BYTES } from '#call';
import { isList } from '#contract';
import type { Document } from '../document.js';
import type { Diagnostic } from '../file-skill.js';
import { type SourceText, type Span, spanOf, warnAtSpans } from '../source-text.js';
import { type CodeContext, codeContextsOf } from './code-context.js';
import { type Numbering, numberingOf } from './numbered-arguments.js';
import { INPUT, INPUT_PARAMETER, type Parameter, type Substitution, textParameter } from './parameters.js';

// Claude Code and Codex both mark arguments with `$`. Claude Code has `$ARGUMENTS`,
// `$ARGUMENTS[N]`, `$N` from 0 and `$name` for a name in `arguments`. Codex has `$ARGUMENTS`, `$N`
// from 1 and `$NAME` in capitals.

export const ARGUMENT_KEYS = ['argument-hint', 'argument_hint', 'arguments'];

export const SIMPLE_NAME = /^[A-Za-z][\w-]{0,39}$/;
/** Substitution shrinks a text to a third at most, so a longer one is refused anyway. */
const MAX_SEARCHED = 3 * MAX_TEMPLATE_BYTES;
const MAX_DECLARED = 100;
const HINT_WORD = /<([^<>]*)>|\[([^[\]]*)\]|(\S+)/g;
const HINTED_NAME = /(\[?)(?<![\w-])([A-Z][A-Z\d_]*)=/g;
const CAPITALS = /(?<![$\\])\$(?!ARGUMENTS)([A-Z][A-Z\d_]*)(?![a-z])/g;
const ENVIRONMENT = /^(\w*HOME|PATH|PWD|SHELL|EDITOR|TMPDIR)$/;
/** A look-behind that rejects `\$1` but accepts `\\$1`. */
export const UNESCAPED = String.raw`(?<!(?<!\\)\\)`;
/** The pseudo-position of `$ARGUMENTS`, which stands for all the text after the command. */
const ALL_ARGUMENTS = -1;

interface Use extends Span {
  position: number;
}

/** An argument that `argument-hint` or `arguments` lists. */
interface ListedArgument {
  word: string;
  isBracketed: boolean;
}

export type Dialect = 'command' | 'skill' | 'codex';

export interface Arguments {
  substitutions: Substitution[];
  parameters: Map<string, Parameter>;
  main?: string;
  warnings: Diagnostic[];
}

export function argumentsOf({ fields, body }: Document, dialect: Dialect): Arguments {
  const hint = (fields.get('argument-hint') ?? fields.get('argument_hint'))?.text ?? '';
  return argumentsIn(body, hint, declaredNames(fields.get('arguments')?.value), dialect);
}

/** The offsets of the `$N` that the import takes for arguments in the body of a SKILL.md. */
export function numberedArgumentsIn(text: string, hint: string, declared: string[]): Set<number> {
  if (!/\$\d/.test(text)) return new Set();
  const { substitutions } = argumentsIn({ text, fileLine: (line) => line }, hint, declared, 'skill');
  return new Set(substitutions.map(({ start }) => start).filter((start) => /\$\d/.test(text.slice(start, start + 2))));
}

function argumentsIn(body: SourceText, hint: string, declared: string[], dialect: Dialect): Arguments {
  const isCodex = dialect === 'codex';
  // Text copied from a web page may have no-break spaces. They are replaced only for searching.
  const text = body.text.slice(0, MAX_SEARCHED).replaceAll('\u00A0', ' ');
  const contextAt = codeContextsOf(text);
  const named = namedArguments({ ...body, text }, hint, isCodex, contextAt, declared);
  const listed = listedArguments(named.parameters.size > 0 ? '' : hint, declared);

  const explicit = explicitUses(text, declared, isCodex);
  const usesWhole = explicit.some(({ position }) => position === ALL_ARGUMENTS);
  const countsFromZero = declared.length > 0 || explicit.some(({ position }) => position !== ALL_ARGUMENTS);
  const knownFirst = isCodex ? 1 : countsFromZero ? 0 : undefined;
  const numbering = numberingOf(text, contextAt, {
    listed: listed.length,
    usesWhole,
    isSkill: dialect === 'skill',
    first: knownFirst,
  });
  const uses = [...explicit, ...numbering.accepted.map((it) => ({ ...it, position: it.digit - numbering.first }))];

  const positions = [...new Set(uses.map(({ position }) => position))].sort((a, b) => a - b);
  const nameAt = (position: number) => (position === ALL_ARGUMENTS ? INPUT : nameFrom(listed, position));
  const parameters = new Map<string, Parameter>();
  for (const position of positions) {
    const whole = hint ? textParameter(hint) : INPUT_PARAMETER;
    parameters.set(nameAt(position), position === ALL_ARGUMENTS ? whole : parameterAt(listed, position));
  }

  // An escaped `\$1`, or `$$1` in Codex, loses its first character and stays text.
  const escape = isCodex ? /\$(?=\$[A-Z\d])/g : new RegExp(String.raw`(?<!\\)\\(?=\$(?:\d|${namesOf(declared)}))`, 'g');
  const substitutions: Substitution[] = [
    ...uses.map(({ start, end, position }) => ({ start, end, name: nameAt(position) })),
    ...named.substitutions,
    ...Array.from(text.matchAll(escape), spanOf),
  ];
  return {
    substitutions: substitutions.sort((a, b) => a.start - b.start),
    parameters: new Map([...parameters, ...named.parameters]),
    main: [...parameters.keys()][0],
    warnings: [...named.warnings, ...warnOfNumbering(body, numbering, knownFirst === undefined, listed.length > 0)],
  };
}

export function declaredNames(value: unknown): string[] {
  const names = typeof value === 'string' ? value.trim().split(/[\s,]+/) : isList(value) ? value : [];
  const simple = names.filter((name): name is string => typeof name === 'string' && SIMPLE_NAME.test(name));
  return simple.slice(0, MAX_DECLARED);
}

/** The words that Claude Code replaces after a `$`, longest first so that `$pr-id` is not `$pr`. */
export const namesOf = (declared: string[]) =>
  ['ARGUMENTS', ...declared.toSorted((a, b) => b.length - a.length).map((name) => String.raw`${name}(?!\w)`)].join('|');

/** Finds the unambiguous arguments: `$ARGUMENTS`, `$ARGUMENTS[N]` and declared names. */
function explicitUses(text: string, declared: string[], isCodex: boolean): Use[] {
  const start = isCodex ? String.raw`(?<!\$)` : UNESCAPED;
  const pattern = new RegExp(String.raw`${start}\$(?:ARGUMENTS\[(\d{1,2})\]|(${namesOf(declared)}))`, 'g');
  return Array.from(text.matchAll(pattern), (match) => {
    const [, index, word = ''] = match;
    const position = index ? Number(index) : word === 'ARGUMENTS' ? ALL_ARGUMENTS : declared.indexOf(word);
    return { ...spanOf(match), position };
  });
}

/** Lists a hint's arguments. In `<id> <note> | --list`, only the first alternative counts. */
function listedArguments(hint: string, declared: string[]): ListedArgument[] {
  const hinted = Array.from(hint.matchAll(HINT_WORD), ([, angled, bracketed, bare]) => ({
    word: angled ?? bracketed ?? bare ?? '',
    isBracketed: bracketed !== undefined,
  }));
  if (declared.length > 0) return declared.map((word, at) => ({ word, isBracketed: hinted[at]?.isBracketed ?? false }));
  const bar = hinted.findIndex(({ word }) => word === '|');
  return bar === -1 ? hinted : hinted.slice(0, bar);
}

/** The parameters that a hint gives its words, in order. */
export function namesInHint(hint: string): string[] {
  const listed = listedArguments(hint, []).slice(0, MAX_DECLARED);
  return listed.map((_, position) => nameFrom(listed, position));
}

function nameFrom(listed: ListedArgument[], position: number): string {
  const word = listed[position]?.word ?? '';
  const isFirstUse = listed.findIndex((it) => it.word === word) === position;
  const isOwn = SIMPLE_NAME.test(word) && word !== INPUT && !/^arg\d+$/.test(word) && isFirstUse;
  return isOwn ? word : `arg${position + 1}`;
}

/**
 * Brackets mark an optional argument in `<repo> [branch]`, but many hints put them around every
 * word, as in `[from] [to]`. There each is required, or `/convert csv json` would silently leave
 * `to` empty.
 */
function parameterAt(listed: ListedArgument[], position: number): Parameter {
  const { word = '', isBracketed = false } = listed[position] ?? {};
  const bracketsMeanOptional = listed.length === 1 || listed.some((it) => !it.isBracketed);
  const isOptional = (isBracketed && bracketsMeanOptional) || /optional|\?$|^--/i.test(word);
  return { ...textParameter(word || `Argument ${position + 1}`), required: !isOptional };
}

/**
 * Finds Codex's `$NAME` arguments. In any file, `$NAME` is an argument if the hint has `NAME=`. In
 * a Codex prompt it is one without a hint too, unless it occurs only in code or is a usual
 * environment variable such as `$HOME`.
 */
function namedArguments(
  body: SourceText,
  hint: string,
  isCodex: boolean,
  contextAt: (offset: number) => CodeContext,
  declared: string[],
): Arguments {
  const isOptional = new Map(Array.from(hint.matchAll(HINTED_NAME), ([, bracket, name]) => [name, bracket === '[']));
  const all = Array.from(body.text.matchAll(CAPITALS), (match) => ({ ...spanOf(match), name: match[1] ?? '' }));
  const inProse = all.filter(({ start, name }) => isCodex && contextAt(start) === 'prose' && !ENVIRONMENT.test(name));
  const names = new Set(declared.length > 0 ? [] : [...isOptional.keys(), ...inProse.map(({ name }) => name)]);
  const substitutions = all.filter(({ name }) => names.has(name));
  const skipped = all.filter(({ name }) => isCodex && !names.has(name));
  const message =
    "This $NAME is taken for the shell's, and stays text. To make it a parameter, add NAME= to `argument-hint`";
  return {
    substitutions,
    parameters: new Map(
      substitutions.map(({ name }) => [name, { ...textParameter(name), required: !isOptional.get(name) }]),
    ),
    warnings: warnAtSpans(body, skipped, 'kept_as_text', message),
  };
}

function warnOfNumbering(
  body: SourceText,
  { first, accepted, skipped }: Numbering,
  isGuess: boolean,
  hasHint: boolean,
): Diagnostic[] {
  const guess =
    isGuess && first === 1
      ? '$1 is taken for the first argument, though Claude Code counts from $0. Write $ARGUMENTS[N] to leave no doubt'
      : !hasHint && 'With no `argument-hint`, this $N is taken for an argument and not for a price';
  const kept = "This $N is taken for a price or a script's own, and stays text. Write $ARGUMENTS[N] for an argument";
  return [
    ...(guess ? warnAtSpans(body, accepted, 'argument_guessed', guess) : []),
    ...warnAtSpans(body, skipped, 'kept_as_text', kept),
  ];
}
