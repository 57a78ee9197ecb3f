import { Refusal } from '#api';
import { type Caller, readsAll } from './access.js';
import { openReviewOf } from './approvals.js';
import { notApproved } from './callable.js';
import { isWithheld, shownSkill } from './drafts.js';
import {
  type DomainEvent,
  type IgnoredEvent,
  type NewEvent,
  type ReviewEventType,
  VERSION_EVENT_TYPES,
  type VersionEventType,
} from './events.js';
import type { OrgState } from './org-state.js';
import { isErased } from './read-event.js';
import type { Placement } from './placement.js';
import { canSee, noSuchSkill } from './scopes.js';
import { removedAt } from './users.js';

export type VersionEvent = DomainEvent<VersionEventType>;

export const isVersionEvent = <E extends NewEvent | IgnoredEvent>(
  event: E,
): event is Extract<E, { type: VersionEventType }> => VERSION_EVENT_TYPES.some((type) => type === event.type);

/** The questions that decisions ask of an org's history, which its present state cannot answer. */
export interface Past {
  version(skillId: string, version: number): VersionEvent | undefined;
  /** The skill's latest tombstone. */
  tombstone(skillId: string): DomainEvent<'SkillTombstoned'> | undefined;
  /** A review's events, oldest first. */
  review(reviewId: string): DomainEvent<ReviewEventType>[];
  lostLabelSince(skillId: string, seq: number): boolean;
  /** The hashes of the bodies that still hold this version, in its own and its labels' events. */
  bodiesOf(skillId: string, version: number): string[];
  /** How many versions of any skill list this file and are not erased. It counts no further than `limit`. */
  countVersionsWith(sha256: string, limit: number): number;
}

/** Returns the version of a skill that the caller is shown. Once it is deleted, only admins and auditors get one. */
export function requireHistoryAccess(org: OrgState, caller: Caller, past: Past, skillId: string): number {
  if (org.get('skills', skillId) || !readsAll(caller)) return shownSkill(org, caller, skillId).version;
  const tombstone = past.tombstone(skillId);
  if (tombstone === undefined) throw noSuchSkill();
  return tombstone.data.version;
}

export function requireVersionEvent(past: Past, skillId: string, version: number): VersionEvent {
  const event = past.version(skillId, version);
  if (event) return event;
  throw new Refusal('not_found', `The skill has no version ${version}. See its versions: skillog history SLUG`);
}

/**
 * Whether the caller may see what happened in this place at `seq`. A member does not see the
 * personal skills of a removed member who had the same id.
 */
export function canSeeAt(org: OrgState, caller: Caller, place: Placement, seq: number): boolean {
  if (readsAll(caller)) return true;
  return canSee(org, caller, place) && (place.ownerId === null || removedAt(org, place.ownerId) < seq);
}

/**
 * Sharing a skill must not share the drafts that led to it. So a version from a place that the
 * caller cannot see is hidden, unless it is labelled, is under review, or is the content that was
 * moved. A draft that a review rule withholds is hidden too.
 */
export function isHidden(org: OrgState, caller: Caller, past: Past, { data, seq }: VersionEvent): boolean {
  if (isWithheld(org, caller, data.skillId, data.version)) return true;
  if (canSeeAt(org, caller, data, seq)) return false;
  const shared = [...org.labelsOf(data.skillId).values(), openReviewOf(org, data.skillId)];
  if (shared.some((holder) => holder?.version === data.version)) return false;
  const next = past.version(data.skillId, data.version + 1);
  const onlyMoves = next?.type === 'SkillPatched' && ['scope', 'scope,maintainer'].includes(next.data.changed.join());
  return !(onlyMoves && canSeeAt(org, caller, next.data, next.seq));
}

/** A version that is neither erased nor hidden. Check `requireHistoryAccess` first. */
export function visibleVersion(
  { org, caller }: { org: OrgState; caller: Caller },
  past: Past,
  skillId: string,
  version: number,
): VersionEvent {
  const event = readableVersion(past, skillId, version);
  if (!isHidden(org, caller, past, event)) return event;
  if (isWithheld(org, caller, skillId, version)) throw notApproved(event.data.slug, version);
  throw new Refusal('forbidden', `Version ${version} is from before the skill was shared with you.`);
}

export function readableVersion(past: Past, skillId: string, version: number): VersionEvent {
  return requireUnerased(requireVersionEvent(past, skillId, version));
}

export function requireUnerased(event: VersionEvent): VersionEvent {
  if (isErased(event)) throw new Refusal('erased', `The text of version ${event.data.version} has been erased.`);
  return event;
}
