// Keeps the faults of a refused save in step with the draft, so that each goes away when it is mended.
import { SkillogError } from '#client';
import { isSame } from '../merge/merge.js';
import type { Diagnostic } from './decorations.js';
import type { Draft } from './draft.js';

/** All that a save sends. */
type Submission = Draft & { note: string };

export const faultsOf = (error: Error | null): Diagnostic[] =>
  ((error instanceof SkillogError && error.problem.errors) || []).map((fault) => ({ ...fault, tone: 'danger' }));

/** Reads what a path such as `defaultParams.tone` names, or as much of it as is there. */
function valueAt(submission: Submission, path: string): unknown {
  let value: unknown = submission;
  for (const key of path.split(/[.[\]]+/)) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) break;
    value = (value as Record<string, unknown>)[key];
  }
  return value;
}

/**
 * Returns the faults whose line or value is still as it was sent, each with the number that its
 * line has now. It is for the faults that only a save finds, such as a secret or a reserved slug.
 */
export function unmendedFaults(faults: Diagnostic[], sent: Submission, now: Submission): Diagnostic[] {
  return faults.flatMap((fault) => {
    const [before, after] = [valueAt(sent, fault.path ?? ''), valueAt(now, fault.path ?? '')];
    if (isSame(before, after)) return fault;
    if (fault.line === undefined || typeof before !== 'string' || typeof after !== 'string') return [];
    const [text, lines] = [before.split('\n')[fault.line - 1] ?? '', after.split('\n')];
    const line = lines[fault.line - 1] === text ? fault.line : lines.indexOf(text) + 1;
    return line === 0 ? [] : { ...fault, line };
  });
}
