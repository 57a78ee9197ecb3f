import { Refusal, refusalOf } from '#api';
import { openReviewOf } from '../approvals.js';
import type { NewEvent, WholeSkill } from '../events.js';
import type { ReservedSlugs } from '../names.js';
import type { OrgState } from '../org-state.js';
import { type Placement, placementOf, scopeOf } from '../placement.js';
import type { ReviewRow, SkillRow } from '../rows.js';
import { labelsOf } from '../views.js';
import { requireVersionOf } from './command.js';

/** The skill that a command is for. With `ifVersion`, it must be at one of those versions. */
export interface Target {
  id: string;
  ifVersion?: readonly number[];
  /** All the labels that it must have, each with its version, as in `live:2`. */
  ifLabels?: readonly string[];
}

export function identityOf(skill: SkillRow) {
  return { skillId: skill.id, slug: skill.slug, version: skill.version, origin: skill.origin, ...placementOf(skill) };
}

/** The data for a skill's next version. */
export function wholeSkill(skill: SkillRow): WholeSkill {
  requireKnownFields(skill.unknownFields);
  const { enabled, createdBy, createdAt, source, syncSource, maintainer } = skill;
  return { ...identityOf(skill), enabled, createdBy, createdAt, source, syncSource, maintainer };
}

/**
 * An unknown field of an event's data may describe the skill, as `syncSource` does, or only one
 * change, as `rollbackTo` does. Neither copying nor dropping it is safe, so the write is refused.
 */
export function requireKnownFields(unknown: readonly string[] = []): void {
  if (unknown.length === 0) return;
  throw new Refusal('unavailable', needsUpgrade(unknown));
}

export const needsUpgrade = (unknown: readonly string[]): string =>
  `This skill needs a newer Skillog, because this one would lose its ${unknown.join(', ').slice(0, 200)}. ` +
  'Ask the operator to upgrade.';

/** The events that delete a skill. The tombstone names the labels, so that a restore can bring them back. */
export function deletion(org: OrgState, skill: SkillRow, cause?: 'subscription'): NewEvent[] {
  const labels = org.labelsOf(skill.id).size > 0 ? labelsOf(org, skill.id) : undefined;
  const data = { ...identityOf(skill), labels, source: skill.source, cause };
  return [...endOpenReview(org, skill, 'deleted'), { type: 'SkillTombstoned', data }];
}

/** The data that says which review an event is about. */
export const reviewIdentityOf = (skill: SkillRow, { id, version }: Pick<ReviewRow, 'id' | 'version'>) => ({
  ...identityOf(skill),
  version,
  reviewId: id,
  maintainer: skill.maintainer,
});

export function endOpenReview(
  org: OrgState,
  skill: SkillRow,
  cause: NonNullable<NewEvent<'ReviewWithdrawn'>['data']['cause']>,
): NewEvent[] {
  const review = openReviewOf(org, skill.id);
  return review ? [{ type: 'ReviewWithdrawn', data: { ...reviewIdentityOf(skill, review), cause }, text: {} }] : [];
}

export const readOnly = (message: string): Refusal => refusalOf('read_only_skill', [{ path: '', message }]);

export function requireEditable({ origin }: SkillRow): void {
  if (origin === 'custom') return;
  throw readOnly('A marketplace skill cannot be edited. An admin can disable or delete it, and you can fork it.');
}

export function requireUnreserved(reserved: ReservedSlugs, slug: string): void {
  if (!reserved.has(slug)) return;
  throw refusalOf('reserved_slug', [{ path: 'slug', message: `/${slug} belongs to the host chat; choose another` }]);
}

export function requireFreeSlug(org: OrgState, placement: Placement, slug: string): void {
  if (!org.skillsAt(placement).has(slug)) return;
  throw new Refusal(
    'slug_taken',
    `There is already a ${scopeOf(placement)} skill /${slug}. Edit or delete that one, or choose another slug.`,
  );
}

export function requireVersion({ version }: SkillRow, { ifVersion }: Target): void {
  requireVersionOf('The skill', version, ifVersion);
}

export function requireLabels(org: OrgState, { id, version }: SkillRow, { ifLabels }: Target): void {
  const labels = Array.from(org.labelsOf(id).values(), (row) => `${row.label}:${row.version}`);
  if (ifLabels === undefined || labels.sort().join() === ifLabels.toSorted().join()) return;
  const detail = "The skill's labels have changed. Read it again, then redo your change.";
  throw new Refusal('version_conflict', detail, { currentVersion: version });
}
