import { isUtf8 } from 'node:buffer';

/** A file's text, or undefined if it is not UTF-8 or has a NUL, by which git also tells a binary file. */
export function textOf(bytes: Buffer): string | undefined {
  return isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
}
