import { Refusal } from '#api';
import { allFilesOf, checkSecrets } from '#call';
import type { CommandContext } from './command.js';
import { approvalsNeeded, isApproved, openReviewOf } from '../approvals.js';
import { contentOf } from '../content.js';
import { skillOf } from '../evolve-skill.js';
import type { NewEvent } from '../events.js';
import { LIVE, type ReservedSlugs } from '../names.js';
import { type Past, readableVersion, requireHistoryAccess, requireVersionEvent, visibleVersion } from '../past.js';
import type { OrgState } from '../org-state.js';
import { type Placement, placementOf } from '../placement.js';
import { requireRoom } from '../quota.js';
import { isErased, unknownFieldsOf } from '../read-event.js';
import type { SkillRow } from '../rows.js';
import { canSee, noSuchSkill, requireAuthorAt, visibleSkill } from '../scopes.js';
import { removedAt } from '../users.js';
import { bodiesOfFiles } from './files.js';
import { labelSet, requireApproved } from './labels.js';
import * as rules from './skill-rules.js';
import { patchSkill } from './skills.js';

/** A restored label repeats its version's text. One commit holds at most this much text. */
const MAX_RESTORED_LABEL_BYTES = 2 * 1024 * 1024;

/** Writes an old version's content as a new version. The scope and `enabled` stay as they are. */
export function rollBack(
  context: CommandContext,
  past: Past,
  target: rules.Target,
  version: number,
  note?: string,
): NewEvent[] {
  const { org, caller } = context;
  const skill = visibleSkill(org, caller, target.id);
  rules.requireEditable(skill);
  requireAuthorAt(org, caller, skill);
  rules.requireLabels(org, skill, target);
  const wanted = visibleVersion(context, past, skill.id, version);
  const content = contentOf(wanted.text);
  checkSecrets({ note });
  const events = patchSkill(context, target, { note, allowSecrets: true }, content).map((event) =>
    event.type === 'SkillPatched' ? { ...event, data: { ...event.data, rollbackTo: version } } : event,
  );
  requireApproved(org, past, skill, wanted);
  const current = skill.version + events.length;
  const live = org.labelsOf(skill.id).get(LIVE);
  const movesLive = live ? live.version !== current : approvalsNeeded(org, skill) > 0;
  return movesLive ? [...events, labelSet(skill, LIVE, current, content)] : events;
}

export function restoreSkill(
  context: CommandContext,
  past: Past,
  target: rules.Target,
  reserved: ReservedSlugs,
): NewEvent[] {
  const { org, caller } = context;
  const { data, deleted } = restorableSkill(context, past, target.id);
  rules.requireVersion(deleted, target);
  rules.requireKnownFields(unknownFieldsOf({ type: 'SkillTombstoned', data }));
  rules.requireUnreserved(reserved, deleted.slug);
  rules.requireFreeSlug(org, deleted, deleted.slug);
  if (deleted.origin === 'custom') requireRoom(org, caller);
  const restored = { ...rules.wholeSkill(deleted), version: deleted.version + 1 };
  const labels = restoredLabels(org, past, deleted, data.labels ?? {}, bytesOf(deleted.content));
  return [
    { type: 'SkillRestored', data: restored, text: { ...deleted.content, deprecated: deleted.deprecated } },
    ...labels,
  ];
}

/** A deleted skill as a restore would bring it back, and the data of its tombstone. */
export function restorableSkill(context: CommandContext, past: Past, id: string) {
  const { data, placement } = restorable(context, past, id);
  return { data, deleted: { ...skillOf(readableVersion(past, id, data.version)), ...placement } };
}

/**
 * Returns the next batch of the labels that did not fit into a restore's commit. There are none
 * once the skill was edited or lost a label after the restore.
 */
export function missingLabels(org: OrgState, past: Past, restored: { id: string; version: number }): NewEvent[] {
  const skill = org.get('skills', restored.id);
  if (skill?.version !== restored.version) return [];
  const tombstone = past.tombstone(skill.id);
  if (past.lostLabelSince(skill.id, tombstone?.seq ?? 0)) return [];
  const had = Object.entries(tombstone?.data.labels ?? {});
  const missing = had.filter(([label]) => label !== LIVE && !org.labelsOf(skill.id).has(label));
  return restoredLabels(org, past, skill, Object.fromEntries(missing), 0);
}

export function eraseVersions(
  { org, caller }: CommandContext,
  past: Past,
  skillId: string,
  asked: readonly number[],
  reason: string,
): NewEvent[] {
  requireHistoryAccess(org, caller, past, skillId);
  checkSecrets({ reason });
  const inUse = [org.get('skills', skillId), ...org.labelsOf(skillId).values()].map((holder) => holder?.version);
  const versions = [...new Set(asked)].filter((version) => !isErased(requireVersionEvent(past, skillId, version)));
  const used = versions.find((version) => inUse.includes(version));
  if (used !== undefined) {
    const remedy = 'Edit or delete the skill, or move its labels, and then erase it.';
    throw new Refusal('in_use', `Version ${used} is the skill's current or a labelled version. ${remedy}`);
  }
  const reviewed = openReviewOf(org, skillId)?.version;
  if (reviewed !== undefined && versions.includes(reviewed)) {
    throw new Refusal('in_use', `Version ${reviewed} is under review. Reject the review, and then erase it.`);
  }
  if (versions.length === 0) return [];
  const texts = versions.flatMap((version) => past.bodiesOf(skillId, version));
  const erases = [...texts, ...bodiesOfFiles(org, filesOnlyIn(past, skillId, versions))];
  return [{ type: 'SkillErased', data: { skillId, versions, reason, erases } }];
}

/** The hashes of the files that these versions list, and no other version of any skill does. */
function filesOnlyIn(past: Past, skillId: string, versions: readonly number[]): string[] {
  const listings = new Map<string, number>();
  for (const version of versions) {
    const files = allFilesOf(requireVersionEvent(past, skillId, version).text);
    for (const sha256 of new Set(files.map((file) => file.sha256)))
      listings.set(sha256, (listings.get(sha256) ?? 0) + 1);
  }
  return [...listings].flatMap(([sha256, count]) => (past.countVersionsWith(sha256, count + 1) > count ? [] : sha256));
}

export function canRestore(who: Pick<CommandContext, 'org' | 'caller'>, past: Past, id: string): boolean {
  try {
    const { version, labels } = restorable(who, past, id).data;
    for (const needed of [version, labels?.[LIVE] ?? version]) readableVersion(past, id, needed);
    return true;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

/**
 * Where a restore puts a skill that was deleted from `place` at `seq`. If a member took it from a
 * team and was later removed, it returns to that team, which would otherwise lose it for good.
 */
export function placeOfReturn(org: OrgState, id: string, place: Placement, seq: number): Placement {
  return (isOwnerRemovedSince(org, place, seq) ? org.get('sharedBefore', id) : undefined) ?? placementOf(place);
}

const isOwnerRemovedSince = (org: OrgState, { ownerId }: Placement, seq: number): boolean =>
  ownerId !== null && removedAt(org, ownerId) > seq;

/**
 * Returns the data of a skill's tombstone and where the skill would return, if the caller may
 * restore it. An admin may undo any delete. Others need the right to create the skill where it was.
 */
function restorable({ org, caller }: Pick<CommandContext, 'org' | 'caller'>, past: Past, id: string) {
  if (org.get('skills', id)) {
    visibleSkill(org, caller, id);
    throw new Refusal('already_exists', 'This skill is not deleted.');
  }
  const tombstone = past.tombstone(id);
  if (tombstone === undefined || !canSee(org, caller, tombstone.data)) throw noSuchSkill();
  const { data, seq } = tombstone;
  const { source, cause } = data;
  if (isOwnerRemovedSince(org, data, seq)) {
    if (caller.role !== 'admin') throw noSuchSkill();
    const placement = placeOfReturn(org, id, data, seq);
    if (placement.ownerId === null) return { data, placement };
    throw new Refusal('forbidden', 'Its author was removed from the org, and nobody inherits a personal skill.');
  }
  const { maintainer } = requireVersionEvent(past, id, data.version).data;
  if (caller.role !== 'admin') requireAuthorAt(org, caller, { ...placementOf(data), maintainer });
  if (source && (cause === 'subscription' || !org.get('subscriptions', source.subscriptionId))) {
    throw rules.readOnly('Its publisher deleted this skill, or the subscription ended. It returns only from there.');
  }
  return { data, placement: placementOf(data) };
}

const bytesOf = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/**
 * The labels that fit into a commit which holds `used` bytes already. `live` comes back whatever
 * its size, or the restore is refused: without it, a draft would be called. Under a review rule,
 * only the labels of approved versions come back.
 */
function restoredLabels(
  org: OrgState,
  past: Past,
  skill: SkillRow,
  labels: Record<string, number>,
  used: number,
): NewEvent[] {
  const approved = Object.entries(labels).filter(([, version]) => isApproved(org, skill, version));
  const { [LIVE]: live, ...others } = Object.fromEntries(approved);
  const events = live === undefined ? [] : [labelSet(skill, LIVE, live, readableVersion(past, skill.id, live).text)];
  let bytes = used + bytesOf(events);
  for (const [label, version] of Object.entries(others)) {
    const event = requireVersionEvent(past, skill.id, version);
    bytes += bytesOf(event.text);
    if (bytes > MAX_RESTORED_LABEL_BYTES && used + events.length > 0) break;
    if (!isErased(event)) events.push(labelSet(skill, label, version, event.text));
  }
  return events;
}
