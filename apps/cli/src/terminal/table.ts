import stringWidth from 'string-width';
import { inertLine } from './output.js';

const GAP = '  ';
const NARROWEST_LAST_COLUMN = 20;

/** Aligns rows by the width that a terminal gives them. Only the last column is ever cut to fit `width`. */
export function table(rows: string[][], width = Infinity): string {
  const cells = rows.map((row) => row.map((cell) => inertLine(cell.replace(/[\t\r\n]+/g, ' '))));
  const widths: number[] = [];
  for (const row of cells) {
    row.slice(0, -1).forEach((cell, column) => (widths[column] = Math.max(widths[column] ?? 0, stringWidth(cell))));
  }
  const taken = widths.reduce((sum, columnWidth) => sum + columnWidth + GAP.length, 0);
  const room = Math.max(width - taken, NARROWEST_LAST_COLUMN);
  const fitted = (cell: string, column: number) => {
    const columnWidth = widths[column];
    return columnWidth === undefined ? cut(cell, room) : cell + ' '.repeat(columnWidth - stringWidth(cell));
  };
  return cells.map((row) => row.map(fitted).join(GAP).trimEnd()).join('\n');
}

function cut(text: string, width: number): string {
  if (width === Infinity || stringWidth(text) <= width) return text;
  let kept = '';
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    if (stringWidth(kept + segment) >= width) break;
    kept += segment;
  }
  return `${kept}…`;
}
