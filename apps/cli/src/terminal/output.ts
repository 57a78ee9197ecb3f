// What a command prints. Text from users and servers is escaped, so that it cannot drive a terminal.
import { styleText } from 'node:util';
import type { Fault, Warning } from '#client';
import { io } from './io.js';

/** An error that ends a command. Each line of `advice` is printed after the message. */
export class Failure extends Error {
  readonly advice: string[];

  constructor(message: string, ...advice: string[]) {
    super(message);
    this.advice = advice;
  }
}

/** A terminal obeys these characters: controls, line separators, and bidi overrides and isolates. */
const ACTIVE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

const spelled = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** Spells out each character that a terminal would obey, so that a line break becomes `\u000a`. */
export const inertLine = (text: string): string => text.replace(ACTIVE, spelled);

/** Like `inertLine`, but keeps line breaks and tabs. JSON keeps its value when it is escaped. */
export const inertText = (text: string): string =>
  text
    .replaceAll('\r\n', '\n')
    .replace(ACTIVE, (character) => ('\n\t'.includes(character) ? character : spelled(character)));

/** Quotes one word of a command that the user may paste into a shell. */
export const shellWord = (text: string): string =>
  /^[\w@%+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;

export const count = (amount: number, one: string, many = `${one}s`): string =>
  `${amount} ${amount === 1 ? one : many}`;

/** Tells the user something, on standard error. Each argument is one line, whatever it holds. */
export function say(...lines: string[]): void {
  for (const line of lines) io.stderr.write(`${inertLine(line)}\n`);
}

export function warn(warnings: Warning[]): void {
  for (const warning of warnings) say(`warning: ${located(warning)}`);
}

export function located({ path = '', line, message }: Partial<Fault> & { message: string }): string {
  const place = [path, line === undefined ? '' : `line ${line}`].filter(Boolean).join(', ');
  return place === '' ? message : `${place}: ${message}`;
}

/** Prints a prompt or a template and ends its last line. A pipe or a file gets the text unescaped. */
export function printText(text: string): void {
  const shown = io.stdout.isTTY ? inertText(text) : text;
  io.stdout.write(shown.endsWith('\n') ? shown : `${shown}\n`);
}

export function printJson(value: object): void {
  io.stdout.write(`${inertText(JSON.stringify(value, null, 2))}\n`);
}

/** Prints the result of a change as JSON if `--json` was given, and otherwise says `lines`. */
export function report({ json }: { json?: boolean }, result: object, ...lines: string[]): void {
  if (json) printJson(result);
  else say(...lines);
}

/** Keeps a command from failing when its reader closes the pipe early, as `head` does. */
export function ignoreClosedPipes(): void {
  for (const stream of [io.stdout, io.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code === 'EPIPE') return;
      io.exitCode = 1;
      if (stream === io.stdout) say(`error: Cannot write the output: ${error.message}`);
    });
  }
}

interface NewSecret {
  /** The key is null if the first answer was lost, because a retry does not repeat it. */
  key: string | null;
  noun?: 'key' | 'address' | 'secret';
  done: string;
  remedy: string;
}

/** Prints a new key alone on standard output, so that `KEY=$(skillog key create)` works. */
export function printSecret({ json }: { json?: boolean }, result: object, secret: NewSecret): void {
  const { key, noun = 'key', done, remedy } = secret;
  if (json) printJson(result);
  if (key === null) throw new Failure(`${done} But the answer that held the ${noun} was lost on the way.`, remedy);
  if (json) return;
  say(`${done} The ${noun} is shown only this once:`);
  printText(key);
}

const COLOURS = { '-': 'red', '+': 'green', '@': 'cyan' } as const;
const HEADER_LINES = 2;

/** Prints a unified diff. A pipe or a file gets it unchanged, so that it can be applied. */
export function printPatch(patch: string): void {
  if (io.stdout.hasColors?.()) io.stdout.write(coloured(patch));
  else printText(patch);
}

/** Colours a diff. The text is escaped first, so the colours are its only escape sequences. */
export function coloured(patch: string): string {
  const lines = inertText(patch).split('\n');
  const styled = lines.map((line, index) => {
    const colour = Object.entries(COLOURS).find(([sign]) => line.startsWith(sign))?.[1];
    const style = index < HEADER_LINES ? 'bold' : colour;
    return style === undefined ? line : styleText(style, line, { validateStream: false });
  });
  return styled.join('\n');
}
