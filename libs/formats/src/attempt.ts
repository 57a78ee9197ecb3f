import { Refusal } from '#api';
import type { Reading } from './file-skill.js';

/** Turns a refusal into a result, so that one bad skill does not stop the others. */
export function attempt(slug: string | null, read: () => Reading[]): Reading[] {
  try {
    return read();
  } catch (error) {
    // A pattern runs out of stack on a single expression of megabytes.
    if (error instanceof RangeError) {
      return [{ slug, faults: [{ code: 'too_large', line: 1, message: 'It is too large to read. Shorten it' }] }];
    }
    if (!(error instanceof Refusal)) throw error;
    const faults = (error.particulars.errors ?? []).map(({ message, line = 1 }) => ({
      code: error.code,
      message,
      line,
    }));
    return [{ slug, faults }];
  }
}
