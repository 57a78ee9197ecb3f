import { appendFileSync } from 'node:fs';
import { Refusal } from '#api';
import { anyText, type Parser } from './setting-source.js';

/** Without a file, the lines go to standard output. */
export interface CallLog {
  file?: string;
}

const OWNER_ONLY = { mode: 0o600 };

/** A file that cannot be written stops the start, not the first call. */
export const parseCallLog: Parser<CallLog | undefined> = (text) => {
  if (/^(false|0|off)$/i.test(text)) return undefined;
  if (/^(true|1|on|-)$/i.test(text)) return {};
  appendFileSync(anyText(text), '', OWNER_ONLY);
  return { file: text };
};

export const callLogger =
  ({ file }: CallLog) =>
  (line: object): void => {
    if (file === undefined) process.stdout.write(`${JSON.stringify(line)}\n`);
    else append(file, `${JSON.stringify(line)}\n`);
  };

/** The file is opened for each line, so that it can be rotated by renaming. No call is answered without its line. */
function append(file: string, line: string): void {
  try {
    appendFileSync(file, line, OWNER_ONLY);
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    throw new Refusal('unavailable', `The server cannot write its --call-log (${code}). Is the disk full?`);
  }
}
