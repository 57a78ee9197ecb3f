import { type Org, Refusal, type SkillContent, type Tier } from '#api';
import { SYSTEM } from '../names.js';
import { GLOBAL } from '../placement.js';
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

/** Gives a user a key and the admin role, so that the operator can help after a lost key. */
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

const ADMIN = 'admin';
const WORKSPACE = 'general';

const TRANSLATE: SkillContent = {
  name: 'Translate',
  description: 'Translate text into another language',
  template: 'Translate to {{targetLang}}: {{input}}',
  inputSchema: {
    type: 'object',
    properties: {
      input: { type: 'string', description: 'The text to translate' },
      targetLang: { type: 'string', description: 'The language to translate it into' },
    },
    required: ['input'],
  },
  defaultParams: { targetLang: 'English' },
  strict: false,
};

export interface Starter {
  /** Undefined leaves the tier of an existing org as it is. */
  tier: Tier | undefined;
  /** Undefined makes no org. */
  key: KeyDigest | undefined;
  exampleId: string;
}

/**
 * Creates the org of a first start, in which a call works at once. Its example skill has the origin
 * `marketplace`, so it uses none of the quota.
 */
export function ensureStarterOrg(org: OrgState, time: string, { tier, key, exampleId }: Starter): NewEvent[] {
  if (org.get('org')) return tier === undefined ? [] : changeTier(org, tier);
  if (key === undefined) return [];
  const example = { skillId: exampleId, slug: 'translate', version: 1, origin: 'marketplace' as const, ...GLOBAL };
  return [
    ...createOrg(org, tier ?? 'community', ADMIN, key),
    { type: 'WorkspaceSet', data: { workspaceId: WORKSPACE, name: 'General' } },
    { type: 'WorkspaceMemberSet', data: { workspaceId: WORKSPACE, userId: ADMIN, role: 'owner' } },
    { type: 'SkillCreated', data: { ...example, enabled: true, createdBy: SYSTEM, createdAt: time }, text: TRANSLATE },
  ];
}
