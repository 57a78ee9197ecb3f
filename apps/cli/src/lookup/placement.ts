import type { Scope, SkillPatch } from '#client';
import { SCOPES, type SkillogCommand } from '../arguments/declare.js';
import type { CommonOptions, Session } from '../session/session.js';
import { Failure } from '../terminal/output.js';

const DEFAULT_WORKSPACE = 'general';

export interface PlacementFlags extends CommonOptions {
  scope?: Scope;
  workspace?: string;
  maintainer?: string;
}

/** The place that the flags name. Without any, it is the personal scope. */
export async function placementOf(
  session: Session,
  options: PlacementFlags,
): Promise<{ scope: Scope; workspaceId?: string; maintainer?: string }> {
  if (options.maintainer !== undefined) return maintainedBy(options.maintainer, options.scope, options.workspace);
  const scope = options.scope ?? (options.workspace === undefined ? 'personal' : 'workspace');
  if (scope === 'workspace') return { scope, workspaceId: await pickWorkspace(session, options) };
  if (options.workspace === undefined) return { scope };
  throw new Failure(`A ${scope} skill is in no workspace: leave out --scope or --workspace.`);
}

function maintainedBy(maintainer: string, scope: Scope = 'global', workspace?: string) {
  if (scope === 'global' && workspace === undefined) return { scope, maintainer };
  throw new Failure('Only a global skill has a maintainer: leave out --maintainer, or the other scope or workspace.');
}

/** The workspace that was named, or else the caller's only one, or else `general`. */
export async function pickWorkspace(
  { client }: Session,
  options: CommonOptions & { workspace?: string },
): Promise<string> {
  if (options.workspace !== undefined) return options.workspace;
  // A service key cannot list the workspaces of the user that it acts as.
  if (options.onBehalfOf !== undefined) return DEFAULT_WORKSPACE;

  const ids = (await client.workspaces.list().all()).map(({ id }) => id);
  const [first] = ids;
  if (first === undefined) {
    throw new Failure(
      'You are in no workspace.',
      'An admin can make one with `skillog workspace create general`, and add you with `skillog workspace add-member general USER`.',
    );
  }
  if (ids.length === 1) return first;
  if (ids.includes(DEFAULT_WORKSPACE)) return DEFAULT_WORKSPACE;
  throw new Failure('You are in several workspaces. Choose one with --workspace:', ...ids.map((id) => `  ${id}`));
}

/** Where `edit` or `fork` puts a skill. Their `--scope` and `--workspace` only select the skill. */
export interface Destination extends CommonOptions {
  toScope?: Scope;
  toWorkspace?: string;
  /** It is false for `--no-maintainer`. */
  maintainer?: string | false;
}

export const withDestination = (command: SkillogCommand, verb: string): SkillogCommand =>
  command
    .choice('--to-scope <scope>', `${verb} this scope`, SCOPES)
    .option('--to-workspace <id>', `${verb} this workspace`)
    .maintainer();

export async function destinationOf(
  session: Session,
  { toScope, toWorkspace, maintainer, onBehalfOf }: Destination,
): Promise<Pick<SkillPatch, 'scope' | 'workspaceId' | 'maintainer'>> {
  if (typeof maintainer === 'string') return maintainedBy(maintainer, toScope, toWorkspace);
  const scope = toScope ?? (toWorkspace === undefined ? undefined : 'workspace');
  if (scope === 'workspace') {
    return { scope, workspaceId: await pickWorkspace(session, { workspace: toWorkspace, onBehalfOf }) };
  }
  if (toWorkspace === undefined) return { scope, maintainer: maintainer === false ? null : undefined };
  throw new Failure('Only a workspace skill is in a workspace: leave out --to-scope or --to-workspace.');
}
