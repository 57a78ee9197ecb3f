import { Refusal } from '#api';
import type { Stamp } from './events.js';
import { isSameUser } from './names.js';
import type { OrgState } from './org-state.js';
import { ownedBy } from './placement.js';
import type { SkillRow, Tables } from './rows.js';

/**
 * The id under which the org knows the user that a token or a header names. An exact id wins.
 * Otherwise `Ana@example.com` stands for the member `ana@example.com` or, if there is no such
 * member, for whoever owns personal skills under that address.
 */
export function knownUserId(org: OrgState, named: string): string {
  if (org.get('members', named)) return named;
  const spellings = org.spellingsOf(named).filter((id) => isSameUser(id, named));
  const [member, another] = spellings.filter((id) => org.get('members', id));
  if (another !== undefined) {
    const detail = 'Several members have this address in other letter cases. An admin must remove all but one of them.';
    throw new Refusal('forbidden', detail);
  }
  const ownsSkills = (id: string) => org.skillsAt(ownedBy(id)).size > 0;
  return member ?? [named, ...spellings].find(ownsSkills) ?? named;
}

/** Whether `ownerId`'s personal skills are the user's, as under their address in another case. */
export const owns = (org: OrgState, userId: string, ownerId: string): boolean =>
  ownerId === userId || (isSameUser(ownerId, userId) && !org.get('members', ownerId));

/** The user's id first, then every other under which they may own personal skills. */
export function ownerIdsOf(org: OrgState, userId: string): string[] {
  if (!userId.includes('@')) return [userId];
  return [userId, ...org.spellingsOf(userId).filter((id) => id !== userId && owns(org, userId, id))];
}

/** The user's last removal from the org, counting their address in any letter case. */
export function lastRemovalOf(org: OrgState, userId: string): Tables['removals'] | undefined {
  if (org.get('members', userId)) return org.get('removals', userId);
  const removals = ownerIdsOf(org, userId).flatMap((id) => org.get('removals', id) ?? []);
  return removals.sort((a, b) => a.seq - b.seq).at(-1);
}

/** The `seq` of the user's last removal, or 0. Whoever has the id after it counts as a new user. */
export const removedAt = (org: OrgState, userId: string): number => lastRemovalOf(org, userId)?.seq ?? 0;

/** Whether this very user created the skill, and not a former member who had the same id. */
export function isCreatorOf(org: OrgState, userId: string, { id, origin, createdBy }: SkillRow): boolean {
  if (origin !== 'custom' || createdBy !== userId) return false;
  return removedAt(org, userId) === (org.get('creatorRemovals', id)?.seq ?? 0);
}

/** The id of the key that caused an event, or the empty string if none did. */
export const keyIdOf = ({ via = '' }: Stamp): string => (via.startsWith('key:') ? via.slice('key:'.length) : '');
