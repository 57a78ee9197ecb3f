import { createInterface, type Interface } from 'node:readline';
import { io } from './io.js';
import { inertLine } from './output.js';

/** Asks on the terminal. Without one, or once its input has ended, every answer is empty. */
export class Questions {
  private reader: Interface | undefined;
  private lines: AsyncIterator<string, undefined> | undefined;

  /** The answer in lower case. */
  async ask(question: string): Promise<string> {
    if (!io.stdin.isTTY) return '';
    // The terminal does the line editing itself, so Ctrl-C ends the command as it does elsewhere.
    this.reader ??= createInterface({ input: io.stdin, terminal: false });
    this.lines ??= this.reader[Symbol.asyncIterator]();
    io.stderr.write(`${inertLine(question)} `);
    const { value } = await this.lines.next();
    if (value === undefined) io.stderr.write('\n');
    return value?.trim().toLowerCase() ?? '';
  }

  close(): void {
    this.reader?.close();
  }
}

export const isYes = (answer: string): boolean => answer === 'y' || answer === 'yes';
