import { contentOf, keepsContent } from './content.js';
import type { DomainEvent, VersionEventType } from './events.js';
import type { OrgState } from './org-state.js';
import { placementOf } from './placement.js';
import { isErased, unknownFieldsOf } from './read-event.js';
import { dismissalKey, followedSlugKey, labelKey, ONLY, type Row, row, type SkillRow } from './rows.js';
import { removedAt } from './users.js';

export function skillOf(event: DomainEvent<VersionEventType>): SkillRow {
  const { skillId, slug, version, origin, enabled, createdBy, createdAt, source, syncSource, maintainer } = event.data;
  const { deprecated } = event.text;
  const unknownFields = unknownFieldsOf(event);
  return {
    id: skillId,
    slug,
    version,
    origin,
    enabled,
    content: contentOf(event.text),
    createdBy,
    createdAt,
    updatedBy: event.actor,
    updatedAt: event.time,
    ...placementOf(event.data),
    ...(source && { source }),
    ...(syncSource !== undefined && { syncSource }),
    ...(maintainer !== undefined && { maintainer }),
    ...(deprecated !== undefined && { deprecated }),
    ...(isErased(event) && { erased: true }),
    ...(unknownFields.length > 0 && { unknownFields }),
  };
}

export function versionRows(org: OrgState, event: DomainEvent<VersionEventType>): Row[] {
  const skill = skillOf(event);
  const before = keepsContent(event) ? org.get('skills', skill.id) : undefined;
  if (before) skill.sameContentSince = before.sameContentSince ?? before.version;
  return [...skillRows(org, event, skill), ...ownershipRows(org, event), ...followingRows(org, event)];
}

/** The rows that the rules for deleting and moving need of a skill's past. Most have none. */
function ownershipRows(org: OrgState, { type, data }: DomainEvent<VersionEventType>): Row[] {
  const { skillId, ownerId, createdBy } = data;
  if (type === 'SkillCreated') {
    const seq = removedAt(org, createdBy);
    return seq > 0 ? [row('creatorRemovals', skillId, { seq })] : [];
  }
  if (ownerId === null) return org.get('sharedBefore', skillId) ? [row('sharedBefore', skillId, null)] : [];
  return type === 'SkillPatched' && data.from?.ownerId === null ? [row('sharedBefore', skillId, data.from)] : [];
}

function followingRows(org: OrgState, { data }: DomainEvent<VersionEventType>): Row[] {
  const { skillId, slug, source } = data;
  if (source === undefined) return [];
  const rows: Row[] = [];
  const key = followedSlugKey(source, slug);
  if (source.disabledHere) rows.push(row('disabledHere', key, { skillId }));
  else if (org.get('disabledHere', key)) rows.push(row('disabledHere', key, null));
  const dismissal = dismissalKey(source.subscriptionId, slug);
  if (org.get('dismissals', dismissal)) rows.push(row('dismissals', dismissal, null));
  return rows;
}

export function tombstoneRows(org: OrgState, event: DomainEvent<'SkillTombstoned'>): Row[] {
  const { skillId, slug, source, cause } = event.data;
  const rows = skillRows(org, event, null);
  for (const label of org.labelsOf(skillId).keys()) rows.push(row('labels', labelKey(skillId, label), null));
  if (org.get('reviews', skillId)) rows.push(row('reviews', skillId, null));
  if (source && cause === undefined) {
    rows.push(row('dismissals', dismissalKey(source.subscriptionId, slug), { skillId }));
  }
  return rows;
}

function skillRows(
  org: OrgState,
  { data, seq }: DomainEvent<VersionEventType | 'SkillTombstoned'>,
  skill: SkillRow | null,
): Row[] {
  const rows: Row[] = [row('skills', data.skillId, skill)];
  const growth = Number(skill?.origin === 'custom') - Number(org.get('skills', data.skillId)?.origin === 'custom');
  if (growth !== 0) rows.push(row('quota', ONLY, { current: (org.get('quota')?.current ?? 0) + growth }));
  if (data.source) rows.push(row('syncs', data.source.subscriptionId, { seq }));
  return rows;
}
