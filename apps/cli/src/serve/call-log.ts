import { appendFileSync } from 'node:fs';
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

/** The file is opened for each line, so that it can be rotated by renaming. */
export const callLogger =
  ({ file }: CallLog) =>
  (line: object): void => {
    if (file === undefined) process.stdout.write(`${JSON.stringify(line)}\n`);
    else appendFileSync(file, `${JSON.stringify(line)}\n`, OWNER_ONLY);
  };
