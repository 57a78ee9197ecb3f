import type { Me, Scope, Skill } from '#client';
import { placementOf } from '../lookup/placement.js';
import type { Session } from '../session/session.js';
import { Failure } from '../terminal/output.js';
import type { FileOptions } from './options.js';

/** The scope that a command imports into or exports from, as it was when the command began. */
export interface Target {
  scope: Scope;
  workspaceId?: string;
  skills: Map<string, Skill>;
  builtins: string[];
  /** Why the caller may not write here, or undefined if they may. */
  denial?: string;
}

export async function readTarget(session: Session, options: FileOptions): Promise<Target> {
  const { scope, workspaceId } = await placementOf(session, options);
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
    denial: denialFor(me, scope, workspaceId),
  };
}

/** Filters out other users' personal skills, which an admin can list too. */
export const isOwnOrShared = ({ ownerId }: Skill, { userId }: Me): boolean => ownerId === null || ownerId === userId;

function denialFor(me: Me, scope: Scope, workspaceId: string | undefined): string | undefined {
  if (me.readOnly) return 'This key is read-only. Use one that may write';
  if (me.role === 'admin') return undefined;
  if (scope === 'global') return 'Only an org admin can change global skills. Choose another --scope';
  const isViewer = me.workspaces.some(({ id, role }) => id === workspaceId && role === 'viewer');
  return isViewer ? "A viewer cannot change a workspace's skills. Ask an owner for the editor role" : undefined;
}
