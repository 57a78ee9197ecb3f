// Splits a line of a table into cells.
import type { Span } from '../finding.js';
import { raw, testAt } from '../regex.js';

/** For each delimiter, the pattern that ends a cell. */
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

/** A line is split into at most this many cells, which bounds its memory. */
const MAX_CELLS = 2048;
/** Any line may be tried as a header, so multi-line cells are limited to keep the scan linear. */
const MAX_CELLS_OVER_LINES = 8;

/** A text that may hold tables, and how it writes the quote around a cell. */
export interface TableText {
  text: string;
  quote: '"' | '\\"';
}

/** One line of a table, or several where a quoted cell holds line breaks. */
export interface Line extends Span {
  /** The cells, without their padding and quotes. */
  cells: Span[];
  /** A space follows the first comma or semicolon, as in prose. */
  isSpaced: boolean;
}

/** The index of the next character that `pattern` matches, or else the text's length. */
const search = (pattern: RegExp, text: string, from: number) =>
  testAt(pattern, text, from) ? pattern.lastIndex - 1 : text.length;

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
function closingQuote({ text, quote }: TableText, from: number): number {
  let at = text.indexOf(quote, from);
  while (at >= 0 && text.startsWith(quote, at + quote.length)) at = text.indexOf(quote, at + 2 * quote.length);
  return at;
}

/** Reads the cell at `start`. `stop` is its delimiter's index. Quotes must close by `limit`. */
function cellAt(source: TableText, start: number, cellEnd: RegExp, limit: number): Span & { stop: number } {
  const { text, quote } = source;
  const closing = text.startsWith(quote, start) ? closingQuote(source, start + quote.length) : -1;
  if (closing >= 0 && closing < limit) {
    const after = closing + quote.length;
    const stop = search(cellEnd, text, after);
    if (skipPadding(text, after) >= stop) return { start: start + quote.length, end: closing, stop };
  }
  const stop = search(cellEnd, text, start);
  let end = stop;
  while (end > start && isPadding(text.charCodeAt(end - 1))) end--;
  return { start, end, stop };
}

export function lineAt(source: TableText, start: number, delimiter: Delimiter): Line {
  const { text } = source;
  const cells: Span[] = [];
  let end = start - 1;
  let isSpaced = false;
  let lineEnd = endOfLine(text, start);
  let cellsOverLines = 0;
  do {
    const cellEnd = CELL_ENDS[cells.length < MAX_CELLS ? delimiter : 'none'];
    const quoteLimit = cellsOverLines < MAX_CELLS_OVER_LINES ? Infinity : lineEnd;
    const cell = cellAt(source, skipPadding(text, end + 1), cellEnd, quoteLimit);
    if (cell.stop > lineEnd) [lineEnd, cellsOverLines] = [endOfLine(text, cell.stop), cellsOverLines + 1];
    if (cells.length === 1) isSpaced = text[end + 1] === ' ' && !isEmpty(cell);
    if (delimiter !== 'spaces' || !isEmpty(cell)) cells.push(cell);
    end = cell.stop;
  } while (end < text.length && text[end] !== '\n' && text[end] !== '\r');
  return { start, end, cells, isSpaced: isSpaced && (delimiter === 'comma' || delimiter === 'semicolon') };
}

export const isEmpty = (cell: Span | undefined) => cell !== undefined && cell.start === cell.end;

/** A "rule" is a border line: `| --- | :-: |`, `----+----`, `├───┼───┤`, or `// | --- |`. */
const RULE = /(?: {0,32}(?:\*|\/{2,3}|#) (?=\|))?[ |+:>]{0,256}[-=─-╿][-=─-╿ \t|+:]{0,65536}(?![^\r\n])/y;

export const isRuleAt = (text: string, start: number) => testAt(RULE, text, start);

/** Unescapes `\n` and `\t` in a line of JSON or code, keeping every character at its offset. */
export function unescaped(line: string): TableText {
  const text = line
    .replaceAll('\\\\', '__')
    .replace(/(?<!\\)"/g, '\n')
    .replaceAll('\\r\\n', '  \r\n')
    .replaceAll('\\n', ' \n')
    .replaceAll('\\t', ' \t')
    .replace(/\\ufeff/gi, ' '.repeat(6));
  return { text, quote: '\\"' };
}

// The rest of this file holds cheap tests, which keep most texts from being split into cells.

/** How a delimiter is written. If a line has several, `SPELLINGS` gives the order to try. */
export interface DelimiterSpelling {
  delimiter: Delimiter;
  written: string;
}

const SPELLINGS: DelimiterSpelling[] = [
  { delimiter: 'tab', written: '\t' },
  { delimiter: 'pipe', written: '|' },
  { delimiter: 'pipe', written: '│' },
  { delimiter: 'semicolon', written: ';' },
  { delimiter: 'comma', written: ',' },
  { delimiter: 'spaces', written: '  ' },
];

/** The line must be trimmed, since a tab or a gap at its start only indents it. */
export const delimitersIn = (line: string) => SPELLINGS.filter(({ written }) => line.includes(written));

/** A line is not a header if it has one name, JSON pairs, or three of `@`, `=`, `{` and `}`. */
const NO_NAMES = /^.\s*$|":|=>|^(?:[^@={}]*[@={}]){3}/;
/** Matches signs of code or prose: symbols, long numbers, `, and`, or five words in a row. */
const NO_SHORT_NAMES = /[<>*;:`\\[\]@={}]|\d{5}|,(?: and | or | but |$)| \w+ \w+ \w+ \w+ \w/;
/** The tabs and gaps in a line of a block comment only lay out its text. */
const IN_COMMENT = /^\*\s/;

/**
 * Whether a line with no rule below it can be a header. If its delimiter is one that prose has too,
 * such as `, `, its names must be short and plain.
 */
export function mayBeHeader(line: string, { delimiter, written }: DelimiterSpelling): boolean {
  if ((delimiter === 'tab' || delimiter === 'spaces') && IN_COMMENT.test(line)) return false;
  const afterLeadIn = line.indexOf(written, line.lastIndexOf(': '));
  const names = line.slice(afterLeadIn >= 0 ? afterLeadIn : line.indexOf(written));
  if (NO_NAMES.test(names)) return false;
  const isLoose = delimiter === 'spaces' || (names[1] === ' ' && (delimiter === 'comma' || delimiter === 'semicolon'));
  if (isLoose && line.startsWith(written)) return false;
  return !isLoose || !NO_SHORT_NAMES.test(delimiter === 'semicolon' ? names.replaceAll(';', ',') : names);
}

const MAX_LONE_NAME = 64;
const LONE_NAME = /^\s*"?[\p{L}\d_#.-]+(?: [\p{L}\d_#.-]+){0,3}"?\s*$/u;

/** Whether a line can head a single column: a few words, as in `Here it is: phone number`. */
export function isLoneName(line: string): boolean {
  const name = line.slice(line.lastIndexOf(': ') + 1);
  return name.length <= MAX_LONE_NAME && LONE_NAME.test(name);
}

/** A single column's row is one word with a digit in it, or groups of digits and capitals. */
const LONE_CELL = raw`(?=[^\d\r\n]{0,64}\d)(?:[^\s,;]{1,512}(?<!:)|"?[-+()./\dA-Z ]{1,48}"?)`;
export const LONE_VALUE = new RegExp(`^${LONE_CELL}$`);

/** Whether a delimiter occurs on two lines, of which the first could be a header. */
function isOnTwoLines(text: string, spelling: DelimiterSpelling, lineBreak: string): boolean {
  for (let at = text.indexOf(spelling.written); at >= 0;) {
    const start = text.lastIndexOf(lineBreak, at) + 1;
    const end = text.indexOf(lineBreak, at);
    at = end < 0 ? -1 : text.indexOf(spelling.written, end);
    const line = at < 0 ? '' : text.slice(start, end).trim();
    if (line.includes(spelling.written) && mayBeHeader(line, spelling)) return true;
  }
  return false;
}

const RULE_START = raw`[ \t|+:>├]{0,64}[-=─]`;
/** Matches a few words that fill the line above, or follow a colon or a slash command there. */
const NAME_ABOVE = raw`(?<=(?:^|:|=[A-Za-z]{1,64} |^/[a-z\d-]{1,64} ) {0,8}(?:[^\s,:]{1,64} ){0,3}[^\s,:]{1,64}\s+)`;
/** The first look-behind is a shortcut that skips lines below a number, as in an address. */
const LONE_ROW = raw`(?<=[^\d\s:]\d? ?\r?[\r\n]) {0,8}(?=${LONE_CELL} ?$)${NAME_ABOVE}`;
const RULE_OR_LONE_ROW = new RegExp(raw`[\r\n](?:${RULE_START}|${LONE_ROW})`, 'm');

/** Returns false only if a text holds no table, even with its line breaks escaped as `\n`. */
export function mayHoldTable(text: string): boolean {
  const lineBreak = text.includes('\n') ? '\n' : text.includes('\r') ? '\r' : undefined;
  if (lineBreak === undefined) return text.includes('\\n');
  if (SPELLINGS.some((spelling) => isOnTwoLines(text, spelling, lineBreak))) return true;
  return RULE_OR_LONE_ROW.test(text) || text.includes('\\n');
}
