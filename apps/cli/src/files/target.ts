import type { Me, Scope, Skill } from '#client';
import { placementOf } from '../lookup/placement.js';
import { approvalsNeededAt } from '../reviews/rules.js';
import type { Session } from '../session/session.js';
import { Failure } from '../terminal/output.js';
import type { FileOptions } from './options.js';

/** The scope that a command imports into or exports from, as it was when the command began. */
export interface Target {
  scope: Scope;
  workspaceId?: string;
  maintainer?: string;
  /** The user that the command acts as. */
  userId: string | undefined;
  skills: Map<string, Skill>;
  builtins: string[];
  /** Whether a new skill here is known to need a review. */
  hasRule: boolean;
  /** Why the caller may not change this skill or, without one, create a skill here. Undefined if they may. */
  denialFor(skill?: Skill): string | undefined;
}

export async function readTarget(session: Session, options: FileOptions): Promise<Target> {
  const place = await placementOf(session, options);
  const { scope, workspaceId, maintainer } = place;
  const me = await meUnlessService(session);
  const named = workspaceId ?? maintainer;
  if (me && named !== undefined && !me.workspaces.some(({ id }) => id === named)) {
    throw new Failure(`You are in no workspace "${named}".`, '`skillog workspace list` shows yours.');
  }
  const listed = await session.user.skills.list({ scope, workspaceId }).all();
  const here = listed.filter((skill) => skill.origin !== 'builtin' && isOwnOrShared(skill, me));
  const builtins = await session.user.skills.list({ origin: 'builtin' }).all();
  return {
    ...place,
    userId: me?.userId ?? options.onBehalfOf,
    skills: new Map(here.map((skill) => [skill.slug, skill])),
    builtins: builtins.map(({ slug }) => slug),
    hasRule: (await approvalsNeededAt(session, place)) > 0,
    denialFor: (skill) =>
      me && denialFor(me, { ...place, maintainer: (skill ?? place).maintainer }, skill === undefined),
  };
}

/** A service key cannot ask who its user is, so only the server's refusals tell what that user may not do. */
export const meUnlessService = async ({ client, user }: Session): Promise<Me | undefined> =>
  user === client ? client.me() : undefined;

/** Filters out other users' personal skills, which an admin or an auditor can list too. */
export const isOwnOrShared = ({ ownerId }: Skill, me: Me | undefined): boolean =>
  ownerId === null || me === undefined || ownerId === me.userId;

type Place = Pick<Target, 'scope' | 'workspaceId' | 'maintainer'>;

function denialFor(me: Me, { scope, workspaceId, maintainer }: Place, isNew: boolean): string | undefined {
  if (me.readOnly) return 'This key is read-only. Use one that may write';
  if (me.role === 'auditor') return 'An auditor changes nothing';
  const team = me.workspaces.find(({ id }) => id === (workspaceId ?? maintainer));
  if (maintainer !== undefined && team && !team.publishes && (isNew || me.role !== 'admin')) {
    return `The workspace ${maintainer} does not publish. An admin can allow it: skillog workspace set ${maintainer} --publishes`;
  }
  if (me.role === 'admin' || scope === 'personal') return undefined;
  if (team?.role === 'viewer') return "A viewer cannot change a workspace's skills. Ask an owner for the editor role";
  if (team) return undefined;
  if (maintainer !== undefined)
    return `Only the editors of the workspace ${maintainer} and org admins can change this skill`;
  const advice = isNew ? ', or give --maintainer with a workspace that publishes' : '';
  return `Only an org admin can change global skills that have no maintainer. Choose another --scope${advice}`;
}
