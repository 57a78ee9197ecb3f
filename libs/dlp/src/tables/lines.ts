import type { Span } from '../finding.js';

/** By the sign between cells: what ends a cell. */
const CELL_ENDS = {
  tab: /[\t\r\n]/g,
  pipe: /(?<!\\)[|│]|[\r\n]/g,
  semicolon: /[;\r\n]/g,
  comma: /[,\r\n]/g,
  spaces: / (?= )|[\r\n]/g,
  /** `psql` and MySQL do not escape a pipe in a value, but put spaces around their own. */
  paddedPipe: /(?<!\S)[|│](?!\S)|[\r\n]/g,
  none: /[\r\n]/g,
};
export type Delimiter = keyof typeof CELL_ENDS;

/** The rest of a wider line is not split, which bounds the memory that one line takes. */
const MAX_CELLS = 2048;
/** Any line may be tried as a header, so quotes must not lead each of them through the whole text. */
const MAX_CELLS_OVER_LINES = 8;

/** A text that may hold tables, and how it writes the quote around a cell. */
export interface Sheet {
  text: string;
  quote: '"' | '\\"';
}

/** One line of a table, or several where a quoted cell holds line breaks. */
export interface Line extends Span {
  /** Without their padding and quotes. */
  cells: Span[];
  /** A space follows the first comma or semicolon, as in prose. */
  isSpaced: boolean;
}

function search(sign: RegExp, text: string, from: number): number {
  sign.lastIndex = from;
  return sign.test(text) ? sign.lastIndex - 1 : text.length;
}

export const endOfLine = (text: string, from: number) => search(CELL_ENDS.none, text, from);
export const startOfNextLine = (text: string, end: number) => end + (text.startsWith('\r\n', end) ? 2 : 1);

const BYTE_ORDER_MARK = 0xfeff;
const NO_BREAK_SPACE = 0xa0;
const isPadding = (code: number) => code === 0x20 || code === NO_BREAK_SPACE || code === BYTE_ORDER_MARK;

function skipPadding(text: string, from: number): number {
  while (isPadding(text.charCodeAt(from))) from++;
  return from;
}

/** Where the quote that closes a cell stands, or -1. Inside the cell, a quote is written twice. */
function closingQuote({ text, quote }: Sheet, from: number): number {
  let at = text.indexOf(quote, from);
  while (at >= 0 && text.startsWith(quote, at + quote.length)) at = text.indexOf(quote, at + 2 * quote.length);
  return at;
}

/** The cell that starts at an index, and where the sign that ends it stands. A quote must close before `limit`. */
function cellAt(sheet: Sheet, start: number, cellEnd: RegExp, limit: number): Span & { sign: number } {
  const { text, quote } = sheet;
  const closing = text.startsWith(quote, start) ? closingQuote(sheet, start + quote.length) : -1;
  if (closing >= 0 && closing < limit) {
    const after = closing + quote.length;
    const sign = search(cellEnd, text, after);
    if (skipPadding(text, after) >= sign) return { start: start + quote.length, end: closing, sign };
  }
  const sign = search(cellEnd, text, start);
  let end = sign;
  while (end > start && isPadding(text.charCodeAt(end - 1))) end--;
  return { start, end, sign };
}

export function lineAt(sheet: Sheet, start: number, delimiter: Delimiter): Line {
  const { text } = sheet;
  const cells: Span[] = [];
  let end = start - 1;
  let isSpaced = false;
  let lineEnd = endOfLine(text, start);
  let cellsOverLines = 0;
  do {
    const cellEnd = CELL_ENDS[cells.length < MAX_CELLS ? delimiter : 'none'];
    const cell = cellAt(
      sheet,
      skipPadding(text, end + 1),
      cellEnd,
      cellsOverLines < MAX_CELLS_OVER_LINES ? Infinity : lineEnd,
    );
    if (cell.sign > lineEnd) [lineEnd, cellsOverLines] = [endOfLine(text, cell.sign), cellsOverLines + 1];
    if (cells.length === 1) isSpaced = text[end + 1] === ' ' && !isEmpty(cell);
    if (delimiter !== 'spaces' || !isEmpty(cell)) cells.push(cell);
    end = cell.sign;
  } while (end < text.length && text[end] !== '\n' && text[end] !== '\r');
  return { start, end, cells, isSpaced: isSpaced && (delimiter === 'comma' || delimiter === 'semicolon') };
}

export const isEmpty = (cell: Span | undefined) => cell !== undefined && cell.start === cell.end;

/** `| --- | :-: |`, `----+----`, `+----+`, `├───┼───┤`, and the first of these in a comment, after ` * `, `// ` or `# `. */
const RULE = /(?: {0,32}(?:\*|\/{2,3}|#) (?=\|))?[ |+:>]{0,256}[-=─-╿][-=─-╿ \t|+:]{0,65536}(?![^\r\n])/y;

/** Whether the line that starts at an index only draws the border of a table, or underlines its header. */
export function isRuleAt(text: string, start: number): boolean {
  RULE.lastIndex = start;
  return RULE.test(text);
}

/**
 * Lays out the strings of a line of JSON or code as lines of their own, with `\n` and `\t` as the real characters.
 * Every character keeps its offset.
 */
export function unescaped(line: string): Sheet {
  const text = line
    .replaceAll('\\\\', '__')
    .replace(/(?<!\\)"/g, '\n')
    .replaceAll('\\r\\n', '  \r\n')
    .replaceAll('\\n', ' \n')
    .replaceAll('\\t', ' \t')
    .replace(/\\ufeff/gi, ' '.repeat(6));
  return { text, quote: '\\"' };
}
