import { isExpression } from '../detectors/secret-values.js';
import type { Span } from '../finding.js';
import type { Column } from './header.js';
import type { Line } from './lines.js';
import type { Table } from './table.js';

export interface Cell extends Span {
  column: Column;
}

/** No detector finds a shorter value. */
export const MIN_CELL_LENGTH = 4;
/** A row with more cells to spare than this is not worth guessing at. */
const MAX_SURPLUS = 4;
/** Markdown's code and bold, and the quotes of SQL and Python. */
const WRAPPERS = ['`', '**', "'"];
/** pandas writes whole numbers so if their column has an empty cell. */
const WHOLE_FLOAT = /^\d+\.0$/;
/** What prose and code have between their commas. */
const WORDS = /^[\p{L}_. ()[\]'";:?-]+$|\p{L} \p{L}/u;

function withoutMarkup(text: string, cell: Cell): Cell {
  const { start, end, column } = cell;
  if (text.endsWith('.0', end) && WHOLE_FLOAT.test(text.slice(start, end))) return { start, end: end - 2, column };
  const wrapper = WRAPPERS.find((it) => text.startsWith(it, start) && text.endsWith(it, end));
  if (wrapper === undefined || end - start <= 2 * wrapper.length) return cell;
  return { start: start + wrapper.length, end: end - wrapper.length, column };
}

/** Where spaces align a table, an empty cell shows only in the positions of the others. */
function alignedCells({ header, columns }: Table, row: Line): Cell[] {
  const shift = header.start - row.start;
  let index = 0;
  return row.cells.flatMap((cell) => {
    while ((header.cells[index]?.end ?? Infinity) <= cell.start + shift) index++;
    const column = (header.cells[index]?.start ?? Infinity) < cell.end + shift ? columns[index] : undefined;
    return column ? [{ start: cell.start, end: cell.end, column }] : [];
  });
}

/**
 * A row has too many cells if a value holds a delimiter without quotes, as in `Lind, Bo` or `Map,le!47x`. A column's
 * value may then be in any of the cells from its own on, and a secret may span them.
 */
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

/** The cells of a row that stand under a header which says something. */
export function cellsOf(text: string, table: Table, row: Line, mayBeProse: boolean): Cell[] {
  const isAligned = table.delimiter === 'spaces' && row.cells.length !== table.width;
  // In prose, plain words are no secret. Nor is the statement below a line of code such as Python's `pass`.
  const isNoSecret = (cell: string) => (mayBeProse && WORDS.test(cell)) || (!table.isCertain && isExpression(cell));
  return (isAligned ? alignedCells(table, row) : delimitedCells(table, row))
    .filter(({ start, end }) => end - start >= MIN_CELL_LENGTH)
    .map((cell) => withoutMarkup(text, cell))
    .filter(({ start, end, column }) => !(column.isSecret && isNoSecret(text.slice(start, end))));
}
