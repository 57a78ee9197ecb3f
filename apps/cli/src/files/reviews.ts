// Under a review rule, a file cannot move a label to new content. These functions say what becomes
// of that content instead: it waits for a review, which a sync with --publish opens.
import type { SkillContent } from '#api';
import type { Review, Skill, SkillVersion } from '#client';
import { isSameUser, LIVE } from '#domain';
import { atSlug, type Diagnostic, latestOf } from '#formats';
import { argumentsNaming } from '../lookup/find-skill.js';
import type { Changes } from './changes.js';
import { isContentOf, type LocalSkill, sameContent } from './content.js';
import { markOf } from './provenance.js';

/** How a file's content stands, while callers do not get it for want of approvals. */
export interface Pending {
  /** `needed` means that nobody has asked for a review, and `planned` that this run will. */
  state: 'needed' | 'planned' | 'open' | 'rejected';
  id?: string;
  /** Absent while the content is not saved. */
  version?: number;
}

/** A skill under a rule. Its `history` is oldest first, and its `reviews` newest first. */
export interface Ruled {
  skill: Skill;
  history: SkillVersion[];
  reviews: Review[];
}

export const LABELS_HELD = 'labels_held';
export const OTHER_REVIEW = 'other_review';

const setsLive = ({ labels }: { labels: string[] }) => labels.includes(LIVE);

/** The index of the save that callers should get, or -1 if the server has that content already. */
export const proposedSave = (file: LocalSkill, { saves }: Changes): number =>
  file.versions.some(setsLive) ? saves.findIndex(setsLive) : saves.length - 1;

export const unrequested = (publish = false): Pending => ({ state: publish ? 'planned' : 'needed' });

/** The content that the file wants callers to get. */
export const proposedContent = (file: LocalSkill): SkillContent =>
  (file.versions.find(setsLive) ?? latestOf(file)).content;

function versionsMatching(file: LocalSkill, { history }: Ruled): number[] {
  const content = proposedContent(file);
  return history.filter((it) => isContentOf(it, file, content)).map(({ version }) => version);
}

/**
 * Undefined if `live` has the file's content. The newest review of that content stands if it is open
 * or was rejected, because a new request would discard its approvals, or ask again after a no.
 */
export function pendingOf(file: LocalSkill, changes: Changes, ruled: Ruled, publish?: boolean): Pending | undefined {
  const matching = versionsMatching(file, ruled);
  if (matching.includes(ruled.skill.labels[LIVE] ?? 0)) return undefined;
  const review = ruled.reviews.find(({ version }) => matching.includes(version));
  if (review?.state === 'open' || review?.state === 'rejected') {
    return { state: review.state, id: review.id, version: review.version };
  }
  return { ...unrequested(publish), version: proposedSave(file, changes) === -1 ? matching.at(-1) : undefined };
}

/** Keeps the labels for content that has a label already, and so is approved. Only a review moves `live`. */
export function withApprovedLabels({ saves, labels }: Changes, { skill, history }: Ruled): Changes {
  const approved = history.filter(({ version }) => Object.values(skill.labels).includes(version));
  const isApproved = (number: number) =>
    history.some((it) => it.version === number && approved.some((other) => sameContent(it, other)));
  return { saves, labels: labels.filter(([label, version]) => label !== LIVE && isApproved(version)) };
}

/** Warns of the labels in `wanted` that are not among those to set. */
export function warnOfHeldLabels(file: LocalSkill, wanted: Changes, toSet: Changes['labels'] = []): Diagnostic[] {
  const held = [...wanted.labels.map(([label]) => label), ...wanted.saves.flatMap(({ labels }) => labels)].filter(
    (label) => label !== LIVE && !toSet.some(([other]) => other === label),
  );
  const message = `A label can name only approved content, so these are left until a run after its approval: ${held.join(', ')}`;
  return held.length > 0 ? [atSlug(file, LABELS_HELD, message)] : [];
}

/**
 * Says what becomes of an open review whose approval would make other content live than the file's.
 * A publishing run replaces it, or else withdraws it if a file saved that content and `userId`,
 * whom the run acts as, asked for it. The server lets nobody else withdraw a review.
 */
export function planOtherReview(
  file: LocalSkill,
  ruled: Ruled,
  pending: Pending | undefined,
  { publish, userId = '' }: { publish?: boolean; userId?: string },
): { withdraws?: string; warnings: Diagnostic[] } {
  const open = ruled.skill.openReview;
  if (!open || versionsMatching(file, ruled).includes(open.version)) return { warnings: [] };
  const warning = (fate: string) => [
    atSlug(file, OTHER_REVIEW, `Version ${open.version}, which is not this content, is in review. ${fate}`),
  ];
  if (pending?.state === 'planned') return { warnings: warning('The new review replaces that one') };
  const isFromFile = ruled.history.some((it) => it.version === open.version && markOf(it) !== undefined);
  const isOwn = ruled.reviews.some(({ id, requestedBy }) => id === open.id && isSameUser(requestedBy, userId));
  if (publish && isFromFile && isOwn) return { withdraws: open.id, warnings: warning('That review is withdrawn') };
  return { warnings: warning(`To end that: skillog review reject ${open.id}`) };
}

/** It suggests a request only once the content is saved, since a request names the version. */
export function describePending({ state, id = '', version }: Pending, skill: Skill | undefined): string {
  const subject = version === undefined ? 'this content' : `version ${version}`;
  const request =
    skill && version !== undefined ? `: skillog review request ${argumentsNaming(skill, true)} ${version}` : '';
  return {
    needed: `${subject} is a draft until it is approved${request && `. To ask${request}`}`,
    planned: `--publish opens one for ${subject}`,
    open: `${subject} waits for approval: skillog review show ${id}`,
    rejected: `${subject} was rejected: skillog review show ${id}. Change the file, or ask again${request}`,
  }[state];
}
