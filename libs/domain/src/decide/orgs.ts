import { type Org, Refusal, type Tier } from '#api';
import type { NewEvent } from '../events.js';
import type { OrgState } from '../org-state.js';
import { type KeyDigest, keyIssued } from './keys.js';
import { setMember } from './members.js';

export function createOrg(org: OrgState, tier: Tier, admin: string, key: KeyDigest): NewEvent[] {
  if (org.get('org')) throw new Refusal('already_exists', `There is already an org ${org.id}. Choose another id.`);
  return [{ type: 'OrgCreated', data: { tier } }, ...adminWithKey(org, admin, key)];
}

export function changeTier(org: OrgState, tier: Tier): NewEvent[] {
  return requireOrg(org).tier === tier ? [] : [{ type: 'TierChanged', data: { tier } }];
}

/** The way back in after a lost key. It makes the user an admin if they are not one. */
export function issueAdminKey(org: OrgState, userId: string, key: KeyDigest): NewEvent[] {
  requireOrg(org);
  return adminWithKey(org, userId, key);
}

export function requireOrg(org: OrgState): Org {
  const found = org.get('org');
  if (found === undefined) throw new Refusal('not_found', 'There is no such org. See them all: skillog org list');
  return found;
}

function adminWithKey(org: OrgState, userId: string, key: KeyDigest): NewEvent[] {
  const grant = { name: 'from the operator', userId, readOnly: false, guests: [] };
  return [...setMember(org, userId, 'admin'), keyIssued(key, grant)];
}
