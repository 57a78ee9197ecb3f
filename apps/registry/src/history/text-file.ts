import { closeSync, openSync, readSync, rmSync, writeSync } from 'node:fs';

/** Where a text is in the file. */
export type Extent = [at: number, bytes: number];

/** Texts one after another in a file that has no name, and so ends with the process. Rows in SQLite cost six times more. */
export class TextFile {
  private readonly descriptor: number;
  private size = 0;

  constructor(path: string) {
    this.descriptor = openSync(path, 'w+', 0o600);
    rmSync(path);
  }

  /** Writes all of the texts, or throws and counts none. */
  append(texts: readonly string[]): Extent[] {
    // A UTF-16 unit takes at most three bytes.
    const buffer = Buffer.allocUnsafe(3 * texts.reduce((length, text) => length + text.length, 0));
    let filled = 0;
    const extents = texts.map((text): Extent => {
      const extent: Extent = [this.size + filled, buffer.write(text, filled)];
      filled += extent[1];
      return extent;
    });
    for (let done = 0; done < filled;)
      done += writeSync(this.descriptor, buffer, done, filled - done, this.size + done);
    this.size += filled;
    return extents;
  }

  read(at: number, bytes: number): string {
    const buffer = Buffer.allocUnsafe(bytes);
    return buffer.toString('utf8', 0, readSync(this.descriptor, buffer, 0, bytes, at));
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
