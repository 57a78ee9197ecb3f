import { cueAt } from '../context.js';
import { detect, type Detector, type KeyContext } from '../detector.js';
import type { Finding, Span } from '../finding.js';
import type { NormalizedText } from '../normalize.js';
import type { Delimiter } from './lines.js';
import { forEachRow, type Row } from './rows.js';
import type { Cell } from './table.js';

/** This goes before each row, so that no cue word or number carries over from the row above. */
const STOP = ';\n';
/** Rows are read in blocks, to bound memory. A block is long enough to show a column's series. */
const ROWS_PER_BLOCK = 2048;

const seeksSecrets = ({ type }: Detector) => type === 'SECRET';

/** These delimiters also occur inside numbers. In a row, `4158675309,28` is two cells. */
const BETWEEN_DIGITS: Partial<Record<Delimiter, RegExp>> = {
  comma: /(?<=\d),(?=\d)/g,
  spaces: /(?<=\d) (?= +[(+]?\d)/g,
};

function withCellsApart(text: string, { start, end, delimiter }: Row): string {
  const pattern = BETWEEN_DIGITS[delimiter];
  return pattern ? text.slice(start, end).replace(pattern, '|') : text.slice(start, end);
}

/** Runs detectors on a range of text, with `STOP` before each row. The findings are sorted. */
function detectApart(text: string, range: Span, rows: Row[], context: KeyContext, detectors: Detector[]): Finding[] {
  const endOf = (piece: number) => rows[piece]?.start ?? range.end;
  const pieces = rows.map((row, index) => withCellsApart(text, row) + text.slice(row.end, endOf(index + 1)));
  const parted = [text.slice(range.start, endOf(0)), ...pieces].join(STOP);
  let piece = 0;
  const shift = () => range.start - piece * STOP.length;
  return detect(parted, context, detectors)
    .sort((a, b) => a.start - b.start)
    .map(({ type, start, end }): Finding => {
      while (start + shift() >= endOf(piece) + STOP.length) piece++;
      return { type, start: start + shift(), end: Math.min(end + shift(), endOf(piece)) };
    });
}

/** Whether a finding rests on its digits alone: an unlabelled bare phone, or an IP address. */
function isGuess(text: string, row: Row, { type, start, end }: Finding): boolean {
  if (type !== 'PHONE' || !/^\d+$/.test(text.slice(start, end))) return type === 'IP';
  const inRow = { start: start - row.start, end: end - row.start };
  return cueAt(text.slice(row.start, row.end), inRow, undefined)?.topic !== type;
}

/** Scans a text block by block. Its rows must be added in order. */
class TableScan {
  readonly findings: Finding[] = [];
  private rows: Row[] = [];
  private readTo = 0;

  constructor(
    private readonly text: string,
    private readonly context: KeyContext,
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
    const inText = new Set(detectApart(text, { start: this.readTo, end }, certain, this.context, detectors));
    const byStart = new Map(Array.from(inText, (finding) => [finding.start, finding]));
    for (const row of rows) {
      for (const cell of row.cells) {
        const found = byStart.get(cell.start);
        const covering = found?.end === cell.end ? found : undefined;
        const isDoubted = covering && row.isCertain && cell.column.isHarmless && isGuess(text, row, covering);
        if (isDoubted) inText.delete(covering);
        if (isDoubted || mayFindMore(cell, covering)) this.readCell(cell);
      }
    }
    for (const finding of inText) this.findings.push(finding);
    [this.rows, this.readTo] = [[], end];
  }

  private readCell({ start, end, column }: Cell): void {
    for (const found of detect(this.text.slice(start, end), column.context, this.detectors)) {
      this.findings.push({ type: found.type, start: start + found.start, end: start + found.end });
    }
  }
}

/** Whether rescanning a cell under its header could add to the finding that covers it. */
function mayFindMore({ column }: Cell, covering: Finding | undefined): boolean {
  if (column.isSecret || column.namesGovId) return true;
  const topic = column.context.label?.topic;
  return (!column.isHarmless || topic === 'IP') && covering?.type !== topic;
}

/**
 * Runs detectors on a text that holds a table, or returns undefined if it holds none.
 *
 * Each cell is scanned with its header as its key. The whole text is scanned too, with the rows
 * isolated, so that a header is no cue for the next column and no number spans two rows. A weak
 * finding under a header such as `meter_id` is kept only if the cell's own scan agrees.
 */
export function detectAroundTables(
  text: string,
  context: KeyContext,
  detectors: Detector[],
  normalized: NormalizedText,
) {
  let scan: TableScan | undefined;
  forEachRow(text, (row) => {
    (scan ??= new TableScan(text, context, detectors)).add(row);
  });
  if (!scan) return undefined;
  scan.readUpTo(text.length);
  // A private key can span rows, so secrets are sought in the text as it is.
  return detect(text, context, detectors.filter(seeksSecrets), normalized).concat(scan.findings);
}
