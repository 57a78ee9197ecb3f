import { Refusal } from '#api';
import type { Reading } from './file-skill.js';

/** Turns a refusal into a result, so that one bad skill does not stop the others. */
export function attempt(slug: string | null, read: () => Reading[]): Reading[] {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const faults = (error.particulars.errors ?? []).map(({ message, line = 1 }) => ({
      code: error.code,
      message,
      line,
    }));
    return [{ slug, faults }];
  }
}
