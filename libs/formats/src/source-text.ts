import { lineCounter } from '#template';
import type { Diagnostic } from './file-skill.js';

/** A part of a file, such as its prompt, that can be traced back to the file's lines. */
export interface SourceText {
  text: string;
  /** Maps a line of `text` to a line of the file. Both count from 1. */
  fileLine: (line: number) => number;
}

const MAX_LISTED = 10;

/** Joins items for a message, as in "a, b, c and 4 more". */
export function abbreviateList(items: (string | number)[], max = MAX_LISTED): string {
  const more = items.length > max ? ` and ${items.length - max} more` : '';
  return items.slice(0, max).join(', ') + more;
}

/** Splits off leading blank lines and trailing white space, which editors add and remove freely. */
export function splitPadding(text: string): { before: string; body: string; after: string } {
  const end = text.trimEnd().length;
  const start = end === 0 ? 0 : text.lastIndexOf('\n', text.length - text.trimStart().length) + 1;
  return { before: text.slice(0, start), body: text.slice(start, end), after: text.slice(end) };
}

export function sourceTextAt(firstLine: number, text: string): SourceText {
  const { before, body } = splitPadding(text);
  const skipped = before.split('\n').length - 1;
  return { text: body, fileLine: (line) => firstLine + skipped + line - 1 };
}

/** A range of offsets in a text. `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
}

export const spanOf = ({ index, 0: text }: RegExpExecArray): Span => ({ start: index, end: index + text.length });

/**
 * Markdown's fenced code blocks, fences included. One that is never closed runs to the end. Authors
 * nest blocks in a `markdown` one without making its fence longer, so there an inner block that names
 * a language takes the next closing fence for itself.
 */
export function codeBlocksOf(text: string): (Span & { language: string })[] {
  const blocks = [];
  let open: { fence: string; start: number; language: string; inner: number } | undefined;
  for (const { 0: line, 1: fence = '', 2: rest = '', index } of text.matchAll(/^[ \t]*(`{3,}|~{3,})(.*)/gm)) {
    if (open === undefined) {
      const language = /^\s*(\w*)/.exec(rest)?.[1]?.toLowerCase() ?? '';
      if (!rest.includes('`')) open = { fence, start: index, language, inner: 0 };
    } else if (!fence.startsWith(open.fence)) {
      continue;
    } else if (rest.trim() !== '') {
      if (/^(markdown|md)$/.test(open.language) && !rest.includes('`')) open.inner++;
    } else if (open.inner-- === 0) {
      blocks.push({ start: open.start, end: index + line.length, language: open.language });
      open = undefined;
    }
  }
  return open ? [...blocks, { start: open.start, end: text.length, language: open.language }] : blocks;
}

/** Blanks out fenced code blocks, keeping all offsets and lines. Inline code stays. */
export function proseOf(text: string): string {
  let prose = '';
  for (const { start, end } of codeBlocksOf(text)) {
    prose += text.slice(prose.length, start) + text.slice(start, end).replace(/[^\n]+/g, (it) => ' '.repeat(it.length));
  }
  return prose + text.slice(prose.length);
}

/** One warning that names the lines where `pattern` matches, or none. */
export function warnAt(source: SourceText, pattern: RegExp, code: string, message: string): Diagnostic[] {
  return warnAtSpans(source, Array.from(source.text.matchAll(pattern), spanOf), code, message);
}

/** One warning that names the lines of `spans`, which must be in the text's order, or none. */
export function warnAtSpans({ text, fileLine }: SourceText, spans: Span[], code: string, message: string) {
  const lineAt = lineCounter(text);
  const lines = spans.map(({ start }) => fileLine(lineAt(start)));
  return warnAtLines(lines, code, message);
}

export function warnAtLines(lines: number[], code: string, message: string): Diagnostic[] {
  const [line, ...others] = new Set(lines);
  if (line === undefined) return [];
  const also = ` (also on line${others.length > 1 ? 's' : ''} ${abbreviateList(others)})`;
  return [{ code, line, message: others.length > 0 ? message + also : message }];
}
