import { type OrgRole, Refusal } from '#api';
import type { NewEvent } from '../events.js';
import type { OrgState } from '../org-state.js';
import { ownedBy } from '../placement.js';
import { ownerIdsOf } from '../users.js';
import { requireExistence } from './command.js';
import { deletion } from './skill-rules.js';

/** How many events one commit of a removal holds, to stay well within a journal record's size. */
const MAX_ENDED_AT_ONCE = 1000;

export function setMember(org: OrgState, userId: string, role: OrgRole, ifExists?: boolean): NewEvent[] {
  const member = org.get('members', userId);
  requireExistence(`The member ${userId}`, member !== undefined, ifExists);
  if (member?.role === role) return [];
  if (member === undefined) requireNoOtherSpelling(org, userId);
  requireAnotherAdmin(org, userId);
  return [
    role === 'auditor' ? { type: 'AuditorSet', data: { userId } } : { type: 'MemberSet', data: { userId, role } },
  ];
}

/**
 * Removes a member with their personal skills, workspace roles and keys, so that a later member
 * with the same id inherits nothing. Returns no events if that is too much for one commit: call
 * `prepareRemoval`, and try again.
 */
export function removeMember(org: OrgState, userId: string): NewEvent[] {
  const events = revocationsFor(org, userId);
  return events.length > MAX_ENDED_AT_ONCE ? [] : [...events, { type: 'MemberRemoved', data: { userId } }];
}

/** Ends a part of what a member holds, if all of it is too much for one commit. */
export function prepareRemoval(org: OrgState, userId: string): NewEvent[] {
  const events = org.get('members', userId) ? revocationsFor(org, userId) : [];
  return events.length > MAX_ENDED_AT_ONCE ? events.slice(0, MAX_ENDED_AT_ONCE) : [];
}

export function requireMember(org: OrgState, userId: string): void {
  if (org.get('members', userId)) return;
  throw new Refusal('not_found', 'That user is not a member. An admin can add them: skillog member add USER');
}

/** Keys come last, so that admins who remove themselves keep their access to the end. */
function revocationsFor(org: OrgState, userId: string): NewEvent[] {
  requireMember(org, userId);
  requireAnotherAdmin(org, userId);
  const personal = ownerIdsOf(org, userId).flatMap((id) => [...org.skillsAt(ownedBy(id)).values()]);
  const isTheirs = (row: { userId: string | null }) => row.userId === userId;
  return [
    ...personal.flatMap((skill) => deletion(org, skill)),
    ...org
      .all('workspaceMembers')
      .filter(isTheirs)
      .map(({ workspaceId }): NewEvent => ({ type: 'WorkspaceMemberRemoved', data: { workspaceId, userId } })),
    ...org
      .all('keys')
      .filter(isTheirs)
      .map(({ id }): NewEvent => ({ type: 'KeyRevoked', data: { keyId: id } })),
  ];
}

function requireNoOtherSpelling(org: OrgState, userId: string): void {
  const known = org.spellingsOf(userId).find((id) => org.get('members', id));
  if (known === undefined) return;
  throw new Refusal(
    'already_exists',
    `The org has the member ${known}, which differs only in letter case. Use that id.`,
  );
}

function requireAnotherAdmin(org: OrgState, userId: string): void {
  if (org.get('members', userId)?.role !== 'admin') return;
  if (org.all('members').some((member) => member.role === 'admin' && member.userId !== userId)) return;
  throw new Refusal('last_admin', 'An org needs an admin. Make another member an admin first.');
}
