import { Failure } from './failure.js';
import { printJson, printText, say } from './output.js';

interface NewSecret {
  /** Null if the answer that held it was lost, and a retry got this one. */
  key: string | null;
  done: string;
  remedy: string;
}

/** Prints a new key alone on standard output, so that `KEY=$(skillog key create)` works. */
export function printSecret({ json }: { json?: boolean }, result: object, { key, done, remedy }: NewSecret): void {
  if (json) printJson(result);
  if (key === null) throw new Failure(`${done} But the answer that held the key was lost on the way.`, remedy);
  if (json) return;
  say(`${done} The key is shown only this once:`);
  printText(key);
}
