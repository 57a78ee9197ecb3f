import type { SkillContent, Tier } from '#api';
import type { NewEvent } from '../events.js';
import type { OrgState } from '../org-state.js';
import { GLOBAL } from '../placement.js';
import { SYSTEM } from '../views.js';
import type { KeyDigest } from './keys.js';
import { changeTier, createOrg } from './orgs.js';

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

/** An org in which a call works at once. The example is of marketplace origin, so it takes nothing from the quota. */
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
