// Finds tables in free text, line by line. At most one table is open at a time, and each line is
// one of its rows, the header of a new table, or a stray line that belongs to neither.
import type { Span } from '../finding.js';
import {
  type Delimiter,
  endOfLine,
  isEmpty,
  isLoneName,
  isRuleAt,
  type Line,
  LONE_VALUE,
  mayBeHeader,
  mayHoldTable,
  type TableText,
  delimitersIn,
  startOfNextLine,
  unescaped,
} from './lines.js';
import {
  type Cell,
  cellsOf,
  contentBelow,
  HeaderReader,
  isName,
  MIN_CELL_LENGTH,
  rowAt,
  type Table,
  tableAt,
} from './table.js';

export interface Row extends Span {
  delimiter: Delimiter;
  /** Only the cells whose header is meaningful for masking, such as `phone` or `order_id`. */
  cells: Cell[];
  /** The line is surely a whole table row, so the lines around it give no cues for it. */
  isCertain: boolean;
}

/** Matches `/slug key=value `, which is not part of a header that follows on the same line. */
export const BARE_COMMAND = /^\/[a-z\d-]+ (?:[A-Za-z]+=[A-Za-z]+ )*/;

/** A table ends after this many lines that are not its rows. Blank lines do not count. */
const MAX_STRAY_LINES = 2;
/** A table that cannot be prose survives more such lines, such as comments or wrapped values. */
const MAX_STRAY_LINES_IF_SURE = 8;
const FENCE = /^\s*(?:```|~~~)/;
const SENTENCE_END = /\p{L} \p{L}{1,24}[.?!:]$/u;
const NO_VALUE = /^(?:n\/?a|none|null|nil|unknown|-+)?$/i;

/**
 * Visits the rows of every table with a meaningful header: CSV, TSV, Markdown, `psql` and MySQL
 * output, and aligned columns. It takes linear time, and holds only a few lines at once.
 */
export function forEachRow(text: string, visit: (row: Row) => void): void {
  const start = BARE_COMMAND.exec(text)?.[0].length ?? 0;
  new RowReader({ text, quote: '"' }, 0, new HeaderReader(), visit).readFrom(start);
}

function strayLinesAllowedIn({ width, isCertain, header, delimiter }: Table): number {
  if (width === 1) return 0;
  return isCertain && !header.isSpaced && delimiter !== 'spaces' ? MAX_STRAY_LINES_IF_SURE : MAX_STRAY_LINES;
}

/** Whether a row could also be a header: its names are short, and one names sensitive cells. */
const isPlainHeader = ({ names, columns }: Table) =>
  columns.some((column) => column && (!column.isHarmless || column.isSecret || column.namesGovId)) &&
  names.every((name) => /^[^/]{0,40}$/.test(name));

class RowReader {
  private table: Table | undefined;
  /** A row such as `Bo,mobile` may be a new header, so later rows are read under both. */
  private alternative: Table | undefined;
  private strayLines = 0;
  private followsGap = false;
  private lineAbove = '';
  /** A row of the open table has had text in its last cell, which a padded title never has. */
  private hasRows = false;

  constructor(
    private readonly source: TableText,
    /** The offset of `source` in the text that is being scanned. */
    private readonly offset: number,
    private readonly headers: HeaderReader,
    private readonly visit: (row: Row) => void,
  ) {}

  readFrom(start: number): void {
    const { text } = this.source;
    while (start < text.length) start = startOfNextLine(text, this.read(start));
  }

  /** Reads the line that starts at an index, and gives its end. */
  private read(start: number): number {
    const end = endOfLine(this.source.text, start);
    const line = this.source.text.slice(start, end);
    const { lineAbove } = this;
    this.lineAbove = line;
    if (line.trim() === '') this.followsGap = true;
    if (line.trim() === '' || isRuleAt(this.source.text, start)) return end;
    if (FENCE.test(line)) this.table = undefined;

    const row = this.rowAt(start, line);
    const isEscaped = this.source.quote === '"' && line.includes('\\n');
    if (isEscaped && !(row && this.table?.columns.length)) {
      const source = unescaped(line);
      if (mayHoldTable(source.text)) new RowReader(source, start, this.headers, this.visit).readFrom(0);
      return end;
    }
    const opened = this.isPlainlyRow(row)
      ? undefined
      : (this.tableAt(start, line) ?? (row ? undefined : this.columnAt(start, line, lineAbove)));
    if (opened && (!row || this.isNewTable(opened, row))) {
      [this.table, this.alternative, this.strayLines, this.followsGap] = [opened, undefined, 0, false];
      this.hasRows = false;
      return opened.header.end;
    }
    if (!row) {
      if (this.table && ++this.strayLines > strayLinesAllowedIn(this.table)) this.table = undefined;
      return end;
    }
    this.report(row);
    this.hasRows ||= !isEmpty(row.cells.at(-1));
    if (opened?.isEven && !this.table?.isRuled && isPlainHeader(opened)) this.alternative = opened;
    [this.strayLines, this.followsGap] = [0, false];
    return row.end;
  }

  /** Reads the line as a row of the open table, if it can be one. */
  private rowAt(start: number, line: string): Line | undefined {
    const { table } = this;
    if (!table) return undefined;
    const row = rowAt(this.source, start, table);
    if (table.delimiter === 'none') {
      if (table.isRuled) return this.followsGap || /^\(\d+ rows?\)/.test(line) ? undefined : row;
      const isSecretWord = table.columns[0]?.isSecret === true && !this.followsGap && !/\s/.test(line.trim());
      const isValue = isSecretWord || LONE_VALUE.test(line.trim());
      return isValue ? row : undefined;
    }
    if (table.isBoxed && !/[|│]/.test(line)) return undefined;
    return row.cells.length === table.width || (row.cells.length > 1 && this.strayLines === 0) ? row : undefined;
  }

  /** Whether a line clearly continues the open table, so that it need not be tried as a header. */
  private isPlainlyRow(row: Line | undefined): boolean {
    const { table, source } = this;
    if (!row || row.cells.length !== table?.width || this.followsGap || this.strayLines > 0) return false;
    if (row.isSpaced !== table.header.isSpaced) return false;
    if (isRuleAt(source.text, startOfNextLine(source.text, row.end))) return false;
    const cells = row.cells.map(({ start, end }) => source.text.slice(start, end));
    if (!cells.slice(1).every(isName)) return true;
    // A cell may hold a whole header with another delimiter.
    return !cells.some((cell) => /[,;|\t]/.test(cell) || (isName(cell) && this.headers.columnOf(cell)));
  }

  /** Tries a line as a header, with the delimiter that fits the lines below it best. */
  private tableAt(start: number, line: string): Table | undefined {
    const { text } = this.source;
    const end = start + line.length;
    const content = line.trim();
    let spellings = delimitersIn(content);
    if (spellings.length > 0 && !isRuleAt(text, startOfNextLine(text, end))) {
      spellings = spellings.filter((spelling) => mayBeHeader(content, spelling));
      // Two lines are checked, since a remark or a short row may precede the first full row.
      if (spellings.length > 0 && !line.includes('"')) {
        const below = contentBelow(text, end);
        const next = () => contentBelow(text, below.start + below.line.length).line;
        spellings = spellings.filter(({ written }) => below.line.includes(written) || next().includes(written));
      }
    }
    if (spellings.length === 0) return undefined;
    const tables = spellings.flatMap(({ delimiter }) => tableAt(this.source, start, delimiter, this.headers) ?? []);
    return tables.find(({ isEven }) => isEven) ?? tables[0];
  }

  /** Tries a line as the header of a single column, unless it is inside a list of words. */
  private columnAt(start: number, line: string, lineAbove: string): Table | undefined {
    if (!isLoneName(line) || /^\s*[a-z\d][\w.-]*$/.test(lineAbove)) return undefined;
    const below = contentBelow(this.source.text, start + line.length);
    const isNext = below.start === startOfNextLine(this.source.text, start + line.length);
    if (!below.isRuled && !(isNext && LONE_VALUE.test(below.line.trim()))) return undefined;
    const table = tableAt(this.source, start, 'none', this.headers);
    return table?.columns.length ? table : undefined;
  }

  /** Whether a line that could be a row of the open table is more likely a new header. */
  private isNewTable(opened: Table, row: Line): boolean {
    const { table } = this;
    if (!table) return true;
    const fitsWell = row.cells.length === table.width && table.width > 1 && table.columns.length > 0;
    if (fitsWell && opened.delimiter !== table.delimiter && opened.columns.length === 0) return false;
    if (opened.isRuled && !table.isRuled) return true;
    const isAlike =
      opened.delimiter === table.delimiter &&
      opened.width === table.width &&
      opened.header.isSpaced === table.header.isSpaced;
    // Some tables have a rule under every row, and MySQL's have one under the last.
    if (table.isRuled && !this.followsGap && this.strayLines === 0) {
      return opened.isRuled && opened.isEven && opened.delimiter === table.delimiter && !isAlike;
    }
    if (table.columns.length === 0 && !isAlike) return true;
    // A spreadsheet export may have a title line, padded with delimiters, above its header.
    const isTitle = table.columns.length === 0 && table.names.filter((name) => name !== '').length < table.width;
    if (isTitle && !this.hasRows && opened.columns.length > 0) return true;
    const hasValue = opened.names.slice(1).some((name) => NO_VALUE.test(name));
    if (!opened.isEven || hasValue) return false;
    const isApart = this.followsGap || this.strayLines > 0;
    if (opened.columns.length > 0) return isApart || !isAlike;
    if (opened.isRuled) return true;
    // Under `user,password`, a line of plain words is still a row.
    const mayBeRow = opened.names.some((name) => /\d/.test(name)) || table.columns.some((it) => it?.isSecret);
    return isApart && !(isAlike && mayBeRow);
  }

  private report(row: Line): void {
    const { table, alternative, offset } = this;
    if (!table || (table.columns.length === 0 && !alternative)) return;
    const isRegular = row.cells.length === table.width && row.isSpaced === table.header.isSpaced;
    const isSentence = row.isSpaced && SENTENCE_END.test(this.source.text.slice(row.start, row.end));
    const isCertain = table.isCertain && isRegular && !isSentence && !alternative && this.strayLines === 0;
    const mayBeProse = !isCertain && (row.isSpaced || table.delimiter === 'spaces' || this.strayLines > 0);
    if (row.end - row.start < MIN_CELL_LENGTH) return;
    const cells = cellsOf(this.source.text, table, row, mayBeProse);
    if (alternative) cells.push(...cellsOf(this.source.text, alternative, row, true));
    for (const cell of cells) {
      cell.start += offset;
      cell.end += offset;
    }
    this.visit({ start: offset + row.start, end: offset + row.end, delimiter: table.delimiter, cells, isCertain });
  }
}
