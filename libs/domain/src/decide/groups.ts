// Roles for the groups that logins name. Skillog never learns who is in a group, except from each token.
import { type OrgRole, Refusal, type WorkspaceRole } from '#api';
import type { NewEvent } from '../events.js';
import type { OrgState } from '../org-state.js';
import { workspaceGroupKey } from '../rows.js';
import { type CommandContext, requireExistence } from './command.js';
import { requireOwner } from './workspaces.js';

export function setGroup(org: OrgState, group: string, role: OrgRole, ifExists?: boolean): NewEvent[] {
  const current = org.get('groups', group)?.role;
  requireExistence(`The group ${group}`, current !== undefined, ifExists);
  return current === role ? [] : [{ type: 'GroupSet', data: { group, role } }];
}

export function removeGroup(org: OrgState, group: string): NewEvent[] {
  if (!org.get('groups', group)) throw new Refusal('not_found', 'That group has no role in the org.');
  return [{ type: 'GroupRemoved', data: { group } }];
}

/** A role admits the group's users to the org. So an owner can name only a group that an admin has let in. */
export function setWorkspaceGroup(
  context: CommandContext,
  workspaceId: string,
  group: string,
  role: WorkspaceRole,
  ifExists?: boolean,
): NewEvent[] {
  const current = roleToChange(context, workspaceId, group);
  requireExistence(`The group ${group} of ${workspaceId}`, current !== undefined, ifExists);
  if (current === undefined && context.caller.role !== 'admin' && !context.org.get('groups', group)) {
    throw new Refusal(
      'forbidden',
      "A role would admit this group's users to the org. An admin can allow that: skillog group add GROUP",
    );
  }
  return current === role ? [] : [{ type: 'WorkspaceGroupSet', data: { workspaceId, group, role } }];
}

export function removeWorkspaceGroup(context: CommandContext, workspaceId: string, group: string): NewEvent[] {
  if (roleToChange(context, workspaceId, group) === undefined) {
    throw new Refusal('not_found', 'That group has no role in this workspace.');
  }
  return [{ type: 'WorkspaceGroupRemoved', data: { workspaceId, group } }];
}

function roleToChange(context: CommandContext, workspaceId: string, group: string): WorkspaceRole | undefined {
  requireOwner(context, workspaceId);
  return context.org.get('workspaceGroups', workspaceGroupKey(workspaceId, group))?.role;
}
