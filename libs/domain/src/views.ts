import type { Key, Skill, SkillContent } from '#api';
import { approvalsNeeded, openReviewOf } from './approvals.js';
import { contentOfDraft } from './content.js';
import { type ReservedSlugs, SYSTEM } from './names.js';
import type { OrgState } from './org-state.js';
import { scopeOf } from './placement.js';
import type { KeyRow, SkillRow } from './rows.js';

export function labelsOf(org: OrgState, skillId: string): Record<string, number> {
  const labels = [...org.labelsOf(skillId).values()].sort((a, b) => (a.label < b.label ? -1 : 1));
  return Object.fromEntries(labels.map(({ label, version }) => [label, version]));
}

/** Stored content leaves empty lists out, but the API always shows them. */
const listed = (content: SkillContent) => ({ ...content, tags: content.tags ?? [], files: content.files ?? [] });

export function viewSkill(org: OrgState, skill: SkillRow): Skill {
  const { id, slug, content, unknownFields, sameContentSince, ...rest } = skill;
  const view: Skill = { id, slug, ...listed(content), ...rest, scope: scopeOf(skill), labels: labelsOf(org, id) };
  const [needed, review] = [approvalsNeeded(org, skill), openReviewOf(org, id)];
  if (needed > 0) view.approvalsNeeded = needed;
  if (review) view.openReview = { id: review.id, version: review.version };
  const before = skill.ownerId === null ? undefined : org.get('sharedBefore', id);
  return before ? { ...view, sharedBefore: { scope: scopeOf(before), workspaceId: before.workspaceId } } : view;
}

export function viewKey(
  { hash, issuers, ...key }: Omit<KeyRow, 'issuers'> & Partial<KeyRow>,
  lastUsedAt: Key['lastUsedAt'],
): Key {
  return { ...key, service: key.userId === null, expiresAt: key.expiresAt ?? null, lastUsedAt };
}

/** Builtins come from the operator's settings, not the journal, and look the same to everyone. */
export function viewBuiltins({ builtins }: ReservedSlugs): Skill[] {
  const always = new Date(0).toISOString();
  return builtins.map((slug) => ({
    id: `builtin-${slug}`,
    slug,
    ...listed(contentOfDraft(slug, { description: 'An ability that the host chat runs itself.' })),
    enabled: true,
    scope: 'global',
    ownerId: null,
    workspaceId: null,
    origin: 'builtin',
    version: 1,
    labels: {},
    createdBy: SYSTEM,
    createdAt: always,
    updatedBy: SYSTEM,
    updatedAt: always,
  }));
}
