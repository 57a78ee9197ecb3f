import { Refusal, type WorkspaceRole } from '#api';
import { requireWorkspace } from '../access.js';
import type { NewEvent } from '../events.js';
import type { OrgState } from '../org-state.js';
import { workspaceMemberKey } from '../rows.js';
import { requireMember } from './members.js';
import { type CommandContext, requireExistence } from './command.js';

export function setWorkspace(
  org: OrgState,
  workspaceId: string,
  name: string | undefined,
  ifExists?: boolean,
): NewEvent[] {
  const current = org.get('workspaces', workspaceId)?.name;
  requireExistence(`The workspace ${workspaceId}`, current !== undefined, ifExists);
  const wanted = name ?? current ?? workspaceId;
  return wanted === current ? [] : [{ type: 'WorkspaceSet', data: { workspaceId, name: wanted } }];
}

export function setWorkspaceMember(
  context: CommandContext,
  workspaceId: string,
  userId: string,
  role: WorkspaceRole,
  ifExists?: boolean,
): NewEvent[] {
  const current = roleToChange(context, workspaceId, userId);
  requireExistence(`The member ${userId} of ${workspaceId}`, current !== undefined, ifExists);
  requireMember(context.org, userId);
  return current === role ? [] : [{ type: 'WorkspaceMemberSet', data: { workspaceId, userId, role } }];
}

export function removeWorkspaceMember(context: CommandContext, workspaceId: string, userId: string): NewEvent[] {
  if (roleToChange(context, workspaceId, userId) === undefined) {
    throw new Refusal('not_found', 'That user is not in this workspace.');
  }
  return [{ type: 'WorkspaceMemberRemoved', data: { workspaceId, userId } }];
}

export function requireOwner({ org, caller }: CommandContext, workspaceId: string): void {
  if (requireWorkspace(org, caller, workspaceId) === 'owner') return;
  throw new Refusal('forbidden', "Only a workspace's owners and org admins can change its members.");
}

function roleToChange(context: CommandContext, workspaceId: string, userId: string): WorkspaceRole | undefined {
  requireOwner(context, workspaceId);
  return context.org.get('workspaceMembers', workspaceMemberKey(workspaceId, userId))?.role;
}

export function setPublishing(org: OrgState, workspaceId: string, publishes: boolean | undefined): NewEvent[] {
  if (publishes === undefined || publishes === org.get('workspaces', workspaceId)?.publishes) return [];
  return [{ type: 'WorkspacePublishingSet', data: { workspaceId, publishes } }];
}
