import { styleText } from 'node:util';
import { inertText } from './escape.js';
import { io } from './io.js';
import { printText } from './output.js';

const COLOURS = { '-': 'red', '+': 'green', '@': 'cyan' } as const;
const HEADER_LINES = 2;

/** Prints a unified diff. A pipe or a file gets it unchanged, so that it can be applied. */
export function printPatch(patch: string): void {
  if (io.stdout.hasColors?.()) io.stdout.write(coloured(patch));
  else printText(patch);
}

/** The text is made inert first, so the colours are the only escapes in it. */
export function coloured(patch: string): string {
  const lines = inertText(patch).split('\n');
  const styled = lines.map((line, index) => {
    const colour = Object.entries(COLOURS).find(([sign]) => line.startsWith(sign))?.[1];
    const style = index < HEADER_LINES ? 'bold' : colour;
    return style === undefined ? line : styleText(style, line, { validateStream: false });
  });
  return styled.join('\n');
}
