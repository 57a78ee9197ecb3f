// What all decisions share. A decision is a pure function that checks a command against an org's
// state, and returns the events to store or throws a `Refusal`.
import { Refusal } from '#api';
import type { Caller } from '../access.js';
import type { OrgState } from '../org-state.js';

/** What a member's command is decided on: the org's state, who gave the command, and when. */
export interface CommandContext {
  org: OrgState;
  caller: Caller;
  time: string;
}

/** `ifVersion` lists the versions that the caller is willing to change; any, if it is undefined. */
export function requireVersionOf(what: string, version: number, ifVersion: readonly number[] | undefined): void {
  if (ifVersion === undefined || ifVersion.includes(version)) return;
  throw new Refusal(
    'version_conflict',
    `${what} has changed and is now at version ${version}. Read it again, then redo your change.`,
    { currentVersion: version },
  );
}

/** `ifExists` is true to change only what exists, false to create only, or undefined for either. */
export function requireExistence(what: string, exists: boolean, ifExists: boolean | undefined): void {
  if (ifExists === undefined || ifExists === exists) return;
  const state = exists ? 'exists already' : 'does not exist, and may have been removed';
  throw new Refusal('version_conflict', `${what} ${state}. Nothing was changed; read the list again.`);
}
