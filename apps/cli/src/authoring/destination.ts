import type { Command } from 'commander';
import type { Scope, SkillPatch } from '#client';
import { SCOPES } from '../arguments/choices.js';
import { choice } from '../arguments/declare.js';
import { Failure } from '../terminal/failure.js';
import { pickWorkspace } from '../lookup/pick-workspace.js';
import type { CommonOptions, Session } from '../session/session.js';

/** Where a skill goes. `--scope` and `--workspace` only say which skill is meant. */
export interface Destination extends CommonOptions {
  toScope?: Scope;
  toWorkspace?: string;
}

export const withDestination = (command: Command, verb: string): Command =>
  command
    .addOption(choice('--to-scope <scope>', `${verb} this scope`, SCOPES))
    .option('--to-workspace <id>', `${verb} this workspace`);

export async function placementFor(
  session: Session,
  { toScope, toWorkspace, onBehalfOf }: Destination,
): Promise<Pick<SkillPatch, 'scope' | 'workspaceId'>> {
  const scope = toScope ?? (toWorkspace === undefined ? undefined : 'workspace');
  if (scope === 'workspace') {
    return { scope, workspaceId: await pickWorkspace(session, { workspace: toWorkspace, onBehalfOf }) };
  }
  if (toWorkspace === undefined) return { scope };
  throw new Failure('Only a workspace skill is in a workspace: leave out --to-scope or --to-workspace.');
}
