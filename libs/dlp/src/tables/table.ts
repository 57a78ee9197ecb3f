// Reads a table's header, and assigns the cells of a row to its columns.
import { cueOfKey, isSensitive, CUE_WINDOW } from '../context.js';
import type { KeyContext } from '../detector.js';
import { namesGovId } from '../detectors/gov-id.js';
import { isExpression } from '../detectors/non-secrets.js';
import { secretKindOfKey } from '../detectors/secret-names.js';
import type { Span } from '../finding.js';
import {
  type Delimiter,
  endOfLine,
  isEmpty,
  isRuleAt,
  type Line,
  lineAt,
  type TableText,
  startOfNextLine,
} from './lines.js';

/** A column whose header is meaningful for masking, such as `phone` or `order_id`. */
export interface Column {
  context: KeyContext;
  /** The header names a number that is not sensitive, as `meter_id` and `version` do. */
  isHarmless: boolean;
  /** The header names a password or a key, so a cell may be any word. */
  isSecret: boolean;
  namesGovId: boolean;
}

const MAX_NAME_LENGTH = 300;
const VALUE_OR_CODE = /\d{5}|\w@\w|[={}]|^[^(]*\)|\([^)]*$|^[^[]*\]|\[[^\]]*$/;
const YEAR_OR_DATE = /^(?:\d{4}|\d{4}-\d\d(?:-\d\d)?|\d\d?\/\d\d?\/\d{2,4})$/;

/** Whether a cell can be a column name. Empty names and dates are allowed, as pandas has them. */
export function isName(cell: string): boolean {
  if (cell.length > MAX_NAME_LENGTH || VALUE_OR_CODE.test(cell)) return false;
  return /\p{L}/u.test(cell) || !/\d/.test(cell) || YEAR_OR_DATE.test(cell);
}

const SENTENCE_WORD = /(?:^| )(?:I|me|my|us|we|is|are|was|at|please|hi|hello|dear|thanks)(?: |$)|[:!]$/i;

/** Whether a cell reads as part of a sentence, as `call me at` does. */
const isProse = (cell: string) => SENTENCE_WORD.test(cell);

/** A "lead-in" is text before a header on its line, such as `Here they are: ` or `csv = '`. */
const LEAD_IN = /^.*(?:[:!?：]\s|\p{L}{5}\.\s|[:：](?=\p{L})|[=(]\s?['"`]+|\s['"`]+(?=\S)|^['"`]+)/su;

const withoutLeadIn = (cell: string) => cell.slice(-CUE_WINDOW).replace(LEAD_IN, '').trim();

function columnUnder(key: string): Column | undefined {
  const label = cueOfKey(key);
  const isSecret = secretKindOfKey(key) !== undefined;
  const isGovId = namesGovId(key);
  if (!label && !isSecret && !isGovId) return undefined;
  // `caller_id` and `card_ref` may well hold a phone and a card.
  const words = key.split(/[ _.-]|(?<=[a-z])(?=[A-Z])/);
  const mayBePersonal = isSensitive(label) || words.some((word) => isSensitive(cueOfKey(word)));
  return {
    context: { key, label },
    isHarmless: label?.direct === true && !mayBePersonal,
    isSecret,
    namesGovId: isGovId,
  };
}

const MAX_CACHED = 4096;

/** Interprets column names, and caches the results, since a text's tables repeat their names. */
export class HeaderReader {
  private readonly columnByName = new Map<string, Column | undefined>();

  /** Undefined for a name with no meaning. Markup and remarks are ignored: `**Password** (old)`. */
  columnOf(name: string): Column | undefined {
    if (this.columnByName.has(name)) return this.columnByName.get(name);
    const key = name
      .slice(-CUE_WINDOW)
      .replace(/[*`"'?:]+(?!\p{L})|^[*`"']+/gu, '')
      .replace(/\\(?=_)/g, '')
      .replace(/\s+/g, ' ');
    const remark = key.indexOf(' (');
    const column = columnUnder(key) ?? (remark > 0 ? columnUnder(key.slice(0, remark)) : undefined);
    if (this.columnByName.size < MAX_CACHED) this.columnByName.set(name, column);
    return column;
  }
}

/** How a table writes its lines. */
interface Layout {
  delimiter: Delimiter;
  width: number;
  /** Each line starts with a pipe, as in `| name | phone |`. */
  isBoxed: boolean;
}

export interface Table extends Layout {
  header: Line;
  names: string[];
  /** The meaning of each column, or an empty list if no name has one. */
  columns: (Column | undefined)[];
  /** A border line such as `----` stands under the header. */
  isRuled: boolean;
  /** The first row has as many cells as the header. */
  isEven: boolean;
  /** This is surely a table, and not prose or code that looks like one. */
  isCertain: boolean;
}

/** Splits the row at `start` into cells, dropping the empty ones outside its outer pipes. */
export function rowAt(source: TableText, start: number, { delimiter, width, isBoxed }: Layout): Line {
  let line = lineAt(source, start, delimiter);
  if (delimiter !== 'pipe') return line;
  if (line.cells.length > width + (isBoxed ? 2 : 0)) {
    const padded = lineAt(source, start, 'paddedPipe');
    if (padded.cells.length >= width + (isBoxed ? 2 : 0)) line = padded;
  }
  const { cells } = line;
  if (isEmpty(cells[0]) && (isBoxed || cells.length > width)) cells.shift();
  if (isEmpty(cells.at(-1)) && cells.length > width) cells.pop();
  return line;
}

const MAX_LINES_SKIPPED = 4;
const NAMES_PER_ODD_NAME = 3;

/** Finds the next line with content after `end`, and says whether a rule comes before it. */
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

/** Counts the leading cells that belong to a sentence, as `Hi` does in `Hi, see: name,phone`. */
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

/** Reads the line at `start` as a table's header, or returns undefined if it cannot be one. */
export function tableAt(
  source: TableText,
  start: number,
  delimiter: Delimiter,
  reader: HeaderReader,
): Table | undefined {
  const { text } = source;
  const textOf = (cell: Span) => text.slice(cell.start, cell.end);
  const header = lineAt(source, start, delimiter);
  const { cells } = header;
  if (cells.every(isEmpty)) return undefined;

  const below = contentBelow(text, header.end);
  const unsplit = lineAt(source, below.start, delimiter);
  const isClosed = delimiter === 'pipe' && isEmpty(cells.at(-1));
  // Text before the opening pipe is a lead-in, and is dropped.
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
  const first = rowAt(source, below.start, layout);
  const isEven = first.cells.length === layout.width;
  // Prose has commas and gaps too, so such a header needs a first row of the same width. Aligned
  // columns are exempt: cells may be empty, and pandas prints row numbers with no header.
  const mayBeAligned =
    delimiter === 'spaces' && (names.length > 2 || (text[start] === ' ' && first.cells.length === 3));
  if (isLoose && !isEven && !mayBeAligned) return undefined;
  const named = names.map((name) => (isName(name) ? reader.columnOf(name) : undefined));
  const columns = named.some((column) => column !== undefined) ? named : [];
  const isConfirmed = () =>
    columns.some((column, index) => column && hasNumber(text, first.cells[index])) ||
    rowAt(source, contentBelow(text, first.end).start, layout).cells.length === layout.width;
  const isCertain =
    columns.length > 0 && (below.isRuled || (layout.width > 1 && isEven && !names.some(isProse) && isConfirmed()));
  return { ...layout, header, names, columns, isRuled: below.isRuled, isEven, isCertain };
}

export interface Cell extends Span {
  column: Column;
}

/** No detector finds a shorter value. */
export const MIN_CELL_LENGTH = 4;
/** A row with more extra cells than this is read as if it had none. */
const MAX_SURPLUS = 4;
/** These may wrap a cell's value: Markdown's code and bold, and the quotes of SQL and Python. */
const WRAPPERS = ['`', '**', "'"];
/** pandas writes `4155550123.0` for a whole number if its column has an empty cell. */
const WHOLE_FLOAT = /^\d+\.0$/;
/** Matches the plain words that prose and code have between their commas. */
const WORDS = /^[\p{L}_. ()[\]'";:?-]+$|\p{L} \p{L}/u;

function withoutMarkup(text: string, cell: Cell): Cell {
  const { start, end, column } = cell;
  if (text.endsWith('.0', end) && WHOLE_FLOAT.test(text.slice(start, end))) return { start, end: end - 2, column };
  const wrapper = WRAPPERS.find((it) => text.startsWith(it, start) && text.endsWith(it, end));
  if (wrapper === undefined || end - start <= 2 * wrapper.length) return cell;
  return { start: start + wrapper.length, end: end - wrapper.length, column };
}

/** Assigns cells to columns by position, since empty cells leave no trace in an aligned table. */
function alignedCells({ header, columns }: Table, row: Line): Cell[] {
  const shift = header.start - row.start;
  let index = 0;
  return row.cells.flatMap((cell) => {
    while ((header.cells[index]?.end ?? Infinity) <= cell.start + shift) index++;
    const column = (header.cells[index]?.start ?? Infinity) < cell.end + shift ? columns[index] : undefined;
    return column ? [{ start: cell.start, end: cell.end, column }] : [];
  });
}

// An unquoted delimiter in a value, as in `Lind, Bo` or `Map,le!47x`, makes extra cells. Each
// column is then tried on the following cells too, and a secret may span them.
function delimitedCells({ columns, width }: Table, { cells }: Line): Cell[] {
  const surplus = cells.length > width + MAX_SURPLUS ? 0 : Math.max(0, cells.length - width);
  const found: Cell[] = [];
  for (const [index, own] of cells.entries()) {
    const column = columns[index];
    if (!column) continue;
    const choices = surplus > 0 ? cells.slice(index, index + surplus + 1).filter((it) => it.end > it.start) : [own];
    const spans = column.isSecret ? [{ start: own.start, end: choices.at(-1)?.end ?? own.end }] : choices;
    for (const { start, end } of spans) found.push({ start, end, column });
  }
  return found;
}

/** Returns the cells of a row that stand under a meaningful header. */
export function cellsOf(text: string, table: Table, row: Line, mayBeProse: boolean): Cell[] {
  const isAligned = table.delimiter === 'spaces' && row.cells.length !== table.width;
  // Plain words in prose are not secrets, nor is the code below a line such as Python's `pass`.
  const isNoSecret = (cell: string) => (mayBeProse && WORDS.test(cell)) || (!table.isCertain && isExpression(cell));
  return (isAligned ? alignedCells(table, row) : delimitedCells(table, row))
    .filter(({ start, end }) => end - start >= MIN_CELL_LENGTH)
    .map((cell) => withoutMarkup(text, cell))
    .filter(({ start, end, column }) => !(column.isSecret && isNoSecret(text.slice(start, end))));
}
