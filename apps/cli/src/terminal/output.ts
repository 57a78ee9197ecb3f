import type { Fault, Warning } from '#client';
import { inertLine, inertText } from './escape.js';
import { io } from './io.js';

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

/** The outcome of a change: its JSON if that was asked for, or else a message. */
export function report({ json }: { json?: boolean }, result: object, ...lines: string[]): void {
  if (json) printJson(result);
  else say(...lines);
}

/** A reader that has seen enough, such as `head`, is not a fault. */
export function ignoreClosedPipes(): void {
  for (const stream of [io.stdout, io.stderr]) {
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code === 'EPIPE') return;
      io.exitCode = 1;
      if (stream === io.stdout) say(`error: Cannot write the output: ${error.message}`);
    });
  }
}
