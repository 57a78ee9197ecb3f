import { lineCounter } from '#template';
import type { Remark } from './file-skill.js';

/** A text that was taken from a file. */
export interface Passage {
  text: string;
  /** The file's line for a line of the text. Both count from 1. */
  fileLine: (line: number) => number;
}

const MAX_LINES_NAMED = 10;

/** Without the blank lines before it and the white space after it, which depend on the editor. */
export function trimmed(text: string): { before: string; body: string; after: string } {
  const end = text.trimEnd().length;
  const start = end === 0 ? 0 : text.lastIndexOf('\n', text.length - text.trimStart().length) + 1;
  return { before: text.slice(0, start), body: text.slice(start, end), after: text.slice(end) };
}

export function passageAt(firstLine: number, text: string): Passage {
  const { before, body } = trimmed(text);
  const skipped = before.split('\n').length - 1;
  return { text: body, fileLine: (line) => firstLine + skipped + line - 1 };
}

/** The text with the lines of its fenced blocks emptied. Inline code stays. */
export function proseOf(text: string): string {
  let open: string | undefined;
  const lines = text.split('\n').map((line) => {
    const [whole = '', fence] = /^\s*(`{3,}|~{3,})/.exec(line) ?? [];
    const rest = line.slice(whole.length);
    if (open === undefined) {
      if (fence === undefined || rest.includes('`')) return line;
      open = fence;
    } else if (fence?.startsWith(open) && rest.trim() === '') open = undefined;
    return '';
  });
  return lines.join('\n');
}

/** One warning that names the lines where `pattern` matches, or none. */
export function warnAt({ text, fileLine }: Passage, pattern: RegExp, code: string, message: string): Remark[] {
  const lineAt = lineCounter(text);
  return warnAtLines(
    Array.from(text.matchAll(pattern), ({ index }) => fileLine(lineAt(index))),
    code,
    message,
  );
}

export function warnAtLines(lines: number[], code: string, message: string): Remark[] {
  const [line, ...others] = new Set(lines);
  if (line === undefined) return [];
  const more = others.length > MAX_LINES_NAMED ? ` and ${others.length - MAX_LINES_NAMED} more` : '';
  const also = ` (also on line${others.length > 1 ? 's' : ''} ${others.slice(0, MAX_LINES_NAMED).join(', ')}${more})`;
  return [{ code, line, message: others.length > 0 ? message + also : message }];
}
