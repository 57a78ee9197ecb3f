import { cueAt } from '../context.js';
import { detect } from '../detect.js';
import type { Detector, KeyContext } from '../detector.js';
import type { Finding, Span } from '../finding.js';
import type { Folded } from '../fold.js';
import type { Delimiter } from './lines.js';
import type { Cell } from './cells.js';
import { forEachRow, type Row } from './rows.js';

/** Put before a row, this keeps a word or a number of the line above from reaching into it. */
const STOP = ';\n';
/** Rows are read in blocks, which bounds the memory. A block is long enough to show what a column's numbers are. */
const ROWS_PER_BLOCK = 2048;

const seeksSecrets = ({ type }: Detector) => type === 'SECRET';

/** Delimiters that also stand inside numbers. In a row, `4158675309,28` is two cells and no sum with decimals. */
const BETWEEN_DIGITS: Partial<Record<Delimiter, RegExp>> = {
  comma: /(?<=\d),(?=\d)/g,
  spaces: /(?<=\d) (?= +[(+]?\d)/g,
};

function withCellsApart(text: string, { start, end, delimiter }: Row): string {
  const pattern = BETWEEN_DIGITS[delimiter];
  return pattern ? text.slice(start, end).replace(pattern, '|') : text.slice(start, end);
}

/** What detectors find in a stretch of text when some rows in it are kept apart. In order. */
function detectApart(text: string, stretch: Span, rows: Row[], place: KeyContext, detectors: Detector[]): Finding[] {
  const endOf = (piece: number) => rows[piece]?.start ?? stretch.end;
  const pieces = rows.map((row, index) => withCellsApart(text, row) + text.slice(row.end, endOf(index + 1)));
  const parted = [text.slice(stretch.start, endOf(0)), ...pieces].join(STOP);
  let piece = 0;
  const shift = () => stretch.start - piece * STOP.length;
  return detect(parted, place, detectors)
    .sort((a, b) => a.start - b.start)
    .map(({ type, start, end }): Finding => {
      while (start + shift() >= endOf(piece) + STOP.length) piece++;
      return { type, start: start + shift(), end: Math.min(end + shift(), endOf(piece)) };
    });
}

/** Whether only its digits speak for a finding: bare digits as a phone, or a dotted quad. */
function isGuess(text: string, row: Row, { type, start, end }: Finding): boolean {
  if (type !== 'PHONE' || !/^\d+$/.test(text.slice(start, end))) return type === 'IP';
  const inRow = { start: start - row.start, end: end - row.start };
  return cueAt(text.slice(row.start, row.end), inRow, undefined)?.topic !== type;
}

/** Gathers the findings of a text whose rows it is given in order. */
class TableScan {
  readonly findings: Finding[] = [];
  private rows: Row[] = [];
  private readTo = 0;

  constructor(
    private readonly text: string,
    private readonly place: KeyContext,
    private readonly detectors: Detector[],
  ) {}

  add(row: Row): void {
    if (this.rows.length >= ROWS_PER_BLOCK && (row.isCertain || this.rows.length >= 2 * ROWS_PER_BLOCK)) {
      this.readUpTo(row.start);
    }
    this.rows.push(row);
  }

  readUpTo(end: number): void {
    const { text, rows } = this;
    const certain = rows.filter((row) => row.isCertain);
    const detectors = this.detectors.filter((detector) => !seeksSecrets(detector));
    const inText = new Set(detectApart(text, { start: this.readTo, end }, certain, this.place, detectors));
    const byStart = new Map(Array.from(inText, (finding) => [finding.start, finding]));
    for (const row of rows) {
      for (const cell of row.cells) {
        const found = byStart.get(cell.start);
        const filling = found?.end === cell.end ? found : undefined;
        const isDoubted = filling && row.isCertain && cell.column.isHarmless && isGuess(text, row, filling);
        if (isDoubted) inText.delete(filling);
        if (isDoubted || mayShowMore(cell, filling)) this.readCell(cell);
      }
    }
    for (const finding of inText) this.findings.push(finding);
    [this.rows, this.readTo] = [[], end];
  }

  private readCell({ start, end, column }: Cell): void {
    for (const found of detect(this.text.slice(start, end), column.place, this.detectors)) {
      this.findings.push({ type: found.type, start: start + found.start, end: start + found.end });
    }
  }
}

/** Whether a cell's header can bring anything to light, given the finding that fills the cell already, if any. */
function mayShowMore({ column }: Cell, filling: Finding | undefined): boolean {
  if (column.isSecret || column.namesGovId) return true;
  const topic = column.place.label?.topic;
  return (!column.isHarmless || topic === 'IP') && filling?.type !== topic;
}

/**
 * What detectors find in a text that holds a table, or nothing if it holds none.
 *
 * Each cell is read as a value under its header. The text is also read as any other is, but a row that is surely one
 * is kept apart from its neighbours: a header then says nothing about the column beside its own, and a number does not
 * run on into the next row. A guess under a header such as `meter_id` stands only if the cell's own reading agrees.
 */
export function detectAroundTables(
  text: string,
  place: KeyContext,
  detectors: Detector[],
  folded: Folded,
): Finding[] | undefined {
  let scan: TableScan | undefined;
  forEachRow(text, (row) => {
    (scan ??= new TableScan(text, place, detectors)).add(row);
  });
  if (!scan) return undefined;
  scan.readUpTo(text.length);
  // A private key can span rows, so secrets are sought in the text as it is.
  return detect(text, place, detectors.filter(seeksSecrets), folded).concat(scan.findings);
}
