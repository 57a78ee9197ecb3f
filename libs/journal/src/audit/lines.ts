/** No record is larger, so no line of an export is. */
const MAX_LINE_MIB = 4;

const LF = 0x0a;
const CR = 0x0d;
const BOM = Buffer.from('\ufeff');

/** The input is no audit export at all, as opposed to one that was tampered with. */
export class NotAnExport extends Error {}

const isBlank = (byte: number) => byte === 0x20 || byte === 0x09 || byte === CR;

/**
 * Cuts bytes into lines without decoding them, since a hash is of exact bytes. It drops only what editors and
 * transfers add and no writer does: a byte-order mark, CR at a line's end, and blank lines.
 */
export class Lines {
  private count = 0;
  private unfinished: Buffer[] = [];
  private unfinishedBytes = 0;

  constructor(private readonly onLine: (bytes: Buffer, number: number) => void) {}

  push(chunk: Uint8Array): void {
    const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length);
    let start = 0;
    for (let end = bytes.indexOf(LF); end !== -1; end = bytes.indexOf(LF, start)) {
      this.finishLine(bytes.subarray(start, end));
      start = end + 1;
    }
    this.unfinished.push(bytes.subarray(start));
    this.unfinishedBytes += bytes.length - start;
    this.requireWithinLimit(this.unfinishedBytes);
  }

  end(): void {
    this.finishLine(Buffer.alloc(0));
  }

  private finishLine(last: Buffer): void {
    let line = last;
    if (this.unfinished.length > 0) {
      line = Buffer.concat([...this.unfinished, last]);
      this.unfinished = [];
      this.unfinishedBytes = 0;
    }
    this.requireWithinLimit(line.length);
    if (++this.count === 1) line = withoutBom(line);
    while (line[line.length - 1] === CR) line = line.subarray(0, -1);
    if (!line.every(isBlank)) this.onLine(line, this.count);
  }

  private requireWithinLimit(bytes: number): void {
    if (bytes <= MAX_LINE_MIB * 2 ** 20) return;
    throw new NotAnExport(`line ${this.count + 1} is longer than ${MAX_LINE_MIB} MiB, which no line of an export is.`);
  }
}

function withoutBom(line: Buffer): Buffer {
  if (['fffe', 'feff', '7b00', '007b'].includes(line.toString('hex', 0, 2))) {
    const remedy = 'Export again from cmd.exe or PowerShell 7.4 or later, which keep the bytes.';
    throw new NotAnExport(`it is UTF-16, as Windows PowerShell's ">" writes it, and an export is UTF-8. ${remedy}`);
  }
  return line.subarray(0, BOM.length).equals(BOM) ? line.subarray(BOM.length) : line;
}
