import type { Span } from '../finding.js';
import { type Column, type HeaderReader, isName, isProse, withoutLeadIn } from './header.js';
import {
  type Delimiter,
  endOfLine,
  isEmpty,
  isRuleAt,
  type Line,
  lineAt,
  type Sheet,
  startOfNextLine,
} from './lines.js';

/** How a table writes its lines. */
interface Layout {
  delimiter: Delimiter;
  width: number;
  /** Its lines open with a pipe. */
  isBoxed: boolean;
}

export interface Table extends Layout {
  header: Line;
  names: string[];
  /** Empty if no name says anything. */
  columns: (Column | undefined)[];
  /** A rule stands under the header. */
  isRuled: boolean;
  /** The first row has as many cells as the header. */
  isEven: boolean;
  /** It cannot be prose or code that only looks like a table. */
  isCertain: boolean;
}

/** The line of a table that starts at an index, without the empty cells outside its outer pipes. */
export function rowAt(sheet: Sheet, start: number, { delimiter, width, isBoxed }: Layout): Line {
  let line = lineAt(sheet, start, delimiter);
  if (delimiter !== 'pipe') return line;
  if (line.cells.length > width + (isBoxed ? 2 : 0)) {
    const padded = lineAt(sheet, start, 'paddedPipe');
    if (padded.cells.length >= width + (isBoxed ? 2 : 0)) line = padded;
  }
  const { cells } = line;
  if (isEmpty(cells[0]) && (isBoxed || cells.length > width)) cells.shift();
  if (isEmpty(cells.at(-1)) && cells.length > width) cells.pop();
  return line;
}

const MAX_LINES_SKIPPED = 4;
const NAMES_PER_ODD_NAME = 3;

/** The next line with content after one that ends at an index, and whether a rule stands before it. */
export function contentBelow(text: string, end: number): { start: number; line: string; isRuled: boolean } {
  let isRuled = false;
  let start = startOfNextLine(text, end);
  for (let skipped = 0; skipped <= MAX_LINES_SKIPPED && start < text.length; skipped++) {
    const line = text.slice(start, endOfLine(text, start));
    if (isRuleAt(text, start)) isRuled ||= skipped === 0;
    else if (line.trim() !== '') return { start, line, isRuled };
    start = startOfNextLine(text, start + line.length);
  }
  return { start: Math.min(start, text.length), line: '', isRuled };
}

/** How many of a header's cells are only the commas of a sentence before it, as in `Hi, see: name,phone`. */
function countLeadIn(text: string, { cells }: Line, first: Line): number {
  const surplus = cells.length - first.cells.length;
  const [last, next] = [cells[surplus - 1], cells[surplus]];
  if (!last || !next || first.cells.length < 2) return 0;
  const name = text.slice(next.start, next.end);
  const isSentence = first.isSpaced ? withoutLeadIn(name) !== name : /^[,;] /.test(text.slice(last.end, next.start));
  return isSentence ? surplus : 0;
}

const hasNumber = (text: string, cell: Span | undefined) =>
  cell !== undefined && /\d(?:\D?\d){3}/.test(text.slice(cell.start, cell.end));

/** The table whose header is the line that starts at an index, if that line can be one. */
export function tableAt(sheet: Sheet, start: number, delimiter: Delimiter, reader: HeaderReader): Table | undefined {
  const { text } = sheet;
  const textOf = (cell: Span) => text.slice(cell.start, cell.end);
  const header = lineAt(sheet, start, delimiter);
  const { cells } = header;
  if (cells.every(isEmpty)) return undefined;

  const below = contentBelow(text, header.end);
  const unsplit = lineAt(sheet, below.start, delimiter);
  const isClosed = delimiter === 'pipe' && isEmpty(cells.at(-1));
  // What stands before the opening pipe is a lead-in.
  const isBoxed = delimiter === 'pipe' && (isEmpty(cells[0]) || (isClosed && isEmpty(unsplit.cells[0])));
  cells.splice(0, isBoxed ? 1 : countLeadIn(text, header, unsplit));
  if (isClosed) cells.pop();
  const names = cells.map((cell, index) => (index === 0 ? withoutLeadIn(textOf(cell)) : textOf(cell)));
  // A wide header may have a few odd names, such as `1` or `a=b`.
  const oddNames = below.isRuled ? 0 : names.filter((name) => !isName(name)).length;
  if (names.length === 0 || oddNames > names.length / NAMES_PER_ODD_NAME) return undefined;
  const second = cells[1];
  header.isSpaced &&= second !== undefined && text[second.start - 1] === ' ';
  const isLoose = !below.isRuled && (header.isSpaced || delimiter === 'spaces');
  if (isLoose && (oddNames > 0 || names.some(isProse))) return undefined;

  const layout = { delimiter, width: names.length, isBoxed };
  const first = rowAt(sheet, below.start, layout);
  const isEven = first.cells.length === layout.width;
  // Prose has commas and gaps too, so such a header counts only if the first row agrees.
  // Aligned columns may have empty cells, and pandas prints a column of row numbers that has no name.
  const mayBeAligned =
    delimiter === 'spaces' && (names.length > 2 || (text[start] === ' ' && first.cells.length === 3));
  if (isLoose && !isEven && !mayBeAligned) return undefined;
  const named = names.map((name) => (isName(name) ? reader.columnOf(name) : undefined));
  const columns = named.some((column) => column !== undefined) ? named : [];
  const isBorneOut = () =>
    columns.some((column, index) => column && hasNumber(text, first.cells[index])) ||
    rowAt(sheet, contentBelow(text, first.end).start, layout).cells.length === layout.width;
  const isCertain =
    columns.length > 0 && (below.isRuled || (layout.width > 1 && isEven && !names.some(isProse) && isBorneOut()));
  return { ...layout, header, names, columns, isRuled: below.isRuled, isEven, isCertain };
}
