import type { Me, Scope, Skill } from '#client';
import { Failure } from '../terminal/failure.js';
import { pickWorkspace } from '../lookup/pick-workspace.js';
import type { Session } from '../session/session.js';
import type { FileOptions } from './options.js';

/** One scope on the server, as it was when the command began. */
export interface Place {
  scope: Scope;
  workspaceId?: string;
  skills: Map<string, Skill>;
  builtins: string[];
  /** Why the caller cannot write here, if that is so. */
  barrier?: string;
}

export async function readPlace(session: Session, options: FileOptions): Promise<Place> {
  const scope = options.scope ?? (options.workspace === undefined ? 'personal' : 'workspace');
  if (scope !== 'workspace' && options.workspace !== undefined) {
    throw new Failure(`A ${scope} skill is in no workspace: leave out --scope or --workspace.`);
  }
  const workspaceId = scope === 'workspace' ? await pickWorkspace(session, options) : undefined;
  const me = await session.client.me();
  if (workspaceId !== undefined && !me.workspaces.some(({ id }) => id === workspaceId)) {
    throw new Failure(`You are in no workspace "${workspaceId}".`, '`skillog workspace list` shows yours.');
  }
  const listed = await session.client.skills.list({ scope, workspaceId }).all();
  const here = listed.filter((skill) => skill.origin !== 'builtin' && isOwnOrShared(skill, me));
  const builtins = await session.client.skills.list({ origin: 'builtin' }).all();
  return {
    scope,
    workspaceId,
    skills: new Map(here.map((skill) => [skill.slug, skill])),
    builtins: builtins.map(({ slug }) => slug),
    barrier: barrierFor(me, scope, workspaceId),
  };
}

/** An admin also sees the personal skills of others. */
export const isOwnOrShared = ({ ownerId }: Skill, { userId }: Me): boolean => ownerId === null || ownerId === userId;

function barrierFor(me: Me, scope: Scope, workspaceId: string | undefined): string | undefined {
  if (me.readOnly) return 'This key is read-only. Use one that may write';
  if (me.role === 'admin') return undefined;
  if (scope === 'global') return 'Only an org admin can change global skills. Choose another --scope';
  const isViewer = me.workspaces.some(({ id, role }) => id === workspaceId && role === 'viewer');
  return isViewer ? "A viewer cannot change a workspace's skills. Ask an owner for the editor role" : undefined;
}
