import { invalidRequest, type NewReview, Refusal, type ReviewNote } from '#api';
import { checkSecrets } from '#call';
import { approvalsNeeded, approvalsOf } from '../approvals.js';
import { keepsContent } from '../content.js';
import type { NewEvent } from '../events.js';
import { LIVE, SYSTEM } from '../names.js';
import type { OrgState } from '../org-state.js';
import { type Past, requireVersionEvent, visibleVersion } from '../past.js';
import {
  approvalsToPass,
  hasApproved,
  hasAsked,
  noSuchReview,
  readReview,
  refusalOfApproval,
  reviewClosed,
} from '../review.js';
import type { SkillRow } from '../rows.js';
import { canSee, requireAuthorAt, visibleSkill } from '../scopes.js';
import { keyIdOf } from '../users.js';
import type { CommandContext } from './command.js';
import { labelSet } from './labels.js';
import { endOpenReview, requireEditable, reviewIdentityOf } from './skill-rules.js';

export function requestReview(
  context: CommandContext,
  past: Past,
  reviewId: string,
  skillId: string,
  { version, note }: NewReview,
): NewEvent[] {
  const { org, caller } = context;
  const skill = visibleSkill(org, caller, skillId);
  requireAuthorAt(org, caller, skill);
  if (skill.ownerId !== null) throw invalidRequest('', 'A personal skill has nobody to review it. Share it first.');
  // Without a rule, a followed skill serves whatever its publisher does.
  if (approvalsNeeded(org, skill) === 0) requireEditable(skill);
  visibleVersion(context, past, skillId, version);
  checkSecrets({ note });
  return reviewRequested(org, skill, { id: reviewId, version, note, writers: writersOf(org, past, skill, version) });
}

/** Opens a review in place of the skill's open one. */
export function reviewRequested(
  org: OrgState,
  skill: SkillRow,
  review: NewReview & { id: string; writers: string[] },
): NewEvent[] {
  const { writers, note } = review;
  const data = { ...reviewIdentityOf(skill, review), writers, approvalsNeeded: approvalsToPass(org, skill) };
  return [...endOpenReview(org, skill, 'replaced'), { type: 'ReviewRequested', data, text: { note } }];
}

export function approveReview(context: CommandContext, past: Past, id: string, { note }: ReviewNote): NewEvent[] {
  const { org, caller } = context;
  const { review, skill, identity } = reviewToDecide(context, past, id, note);
  const refusal = refusalOfApproval(org, caller, review);
  if (refusal) throw refusal;
  const { text } = visibleVersion(context, past, skill.id, identity.version);
  const earlier = review.approvals.map(({ actor }) => actor);
  const approvers = hasApproved(review, caller.userId) ? earlier : [...earlier, caller.userId];
  const data = { ...identity, approvers, approvalsNeeded: approvalsToPass(org, skill) };
  const approved: NewEvent = { type: 'ReviewApproved', data, text: { note } };
  return approvers.length < data.approvalsNeeded ? [approved] : [approved, labelSet(skill, LIVE, data.version, text)];
}

export function rejectReview(context: CommandContext, past: Past, id: string, { note }: ReviewNote): NewEvent[] {
  const { skill, identity } = reviewToDecide(context, past, id, note);
  requireAuthorAt(context.org, context.caller, skill);
  return [{ type: 'ReviewRejected', data: identity, text: { note } }];
}

export function withdrawReview(context: CommandContext, past: Past, id: string, { note }: ReviewNote): NewEvent[] {
  const { review, identity } = reviewToDecide(context, past, id, note);
  if (hasAsked(review, context.caller.userId)) return [{ type: 'ReviewWithdrawn', data: identity, text: { note } }];
  throw new Refusal('forbidden', 'Only whoever asked for a review can withdraw it. Others can reject it.');
}

function reviewToDecide({ org, caller }: CommandContext, past: Past, id: string, note: string | undefined) {
  const review = readReview(past, id);
  const { data } = review.request;
  if (!canSee(org, caller, data)) throw noSuchReview();
  if (review.state !== 'open') throw reviewClosed(review);
  checkSecrets({ note });
  const skill = visibleSkill(org, caller, data.skillId);
  return { review, skill, identity: reviewIdentityOf(skill, { id, version: data.version }) };
}

/**
 * Who wrote any of a version. Each version builds on the one before it, and a rollback on its target
 * too, so all of those count, back to `live` or to an approved version before it. The last change of
 * content always counts. Whoever issued a service key counts as a writer of what it saved.
 */
function writersOf(org: OrgState, past: Past, skill: SkillRow, version: number): string[] {
  const live = org.labelsOf(skill.id).get(LIVE)?.version ?? 0;
  const isBase = (each: number) =>
    each === live || (each < live && approvalsOf(org, skill.id, each) >= approvalsToPass(org, skill));
  const writers = new Set<string>();
  let hasContent = false;
  // A set's iterator also visits what is added while it runs.
  const versions = new Set([version]);
  for (const each of versions) {
    if (each === 0 || (hasContent && isBase(each))) continue;
    versions.add(each - 1);
    const event = requireVersionEvent(past, skill.id, each);
    if (keepsContent(event)) continue;
    hasContent = true;
    if (event.type === 'SkillPatched' && event.data.rollbackTo) versions.add(event.data.rollbackTo);
    if (event.via === SYSTEM) continue;
    writers.add(event.actor).add(org.get('serviceKeyIssuers', keyIdOf(event))?.userId ?? event.actor);
  }
  return [...writers];
}
