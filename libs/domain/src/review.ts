// A review is its events: a request, the approvals, and whatever ended it. It is read from history,
// so that memory holds no note and does not grow with the number of reviews.
import { Refusal, type Review, type ReviewAction, type ReviewState } from '#api';
import type { Caller } from './access.js';
import { approvalsNeeded } from './approvals.js';
import { readsDrafts } from './drafts.js';
import type { DomainEvent, ReviewEventType } from './events.js';
import { stateAfter } from './evolve-reviews.js';
import { isSameUser, LIVE, SYSTEM } from './names.js';
import type { OrgState } from './org-state.js';
import type { Past } from './past.js';
import type { Home } from './placement.js';
import { isAuthorAt } from './scopes.js';

export interface PastReview {
  state: ReviewState;
  request: DomainEvent<'ReviewRequested'>;
  /** The first approval of each approver. */
  approvals: DomainEvent<'ReviewApproved'>[];
  last: DomainEvent<ReviewEventType>;
}

export function noSuchReview(): Refusal {
  return new Refusal('not_found', 'There is no such review, or it is not yours to see. See yours: skillog review list');
}

export function readReview(past: Past, id: string): PastReview {
  const events = past.review(id);
  const [request, last] = [events[0], events.at(-1)];
  if (request?.type !== 'ReviewRequested' || last === undefined) throw noSuchReview();
  const all = events.filter((event) => event.type === 'ReviewApproved');
  const approvals = all.filter((event) => event === all.find(({ actor }) => actor === event.actor));
  return { state: stateAfter(last), request, approvals, last };
}

/** A review is seen by those who read drafts where it was requested. */
export const canSeeReview = (org: OrgState, caller: Caller, { request }: PastReview): boolean =>
  readsDrafts(org, caller, request.data);

/** A review that no rule demands needs one approval. */
export const approvalsToPass = (org: OrgState, home: Home): number => Math.max(1, approvalsNeeded(org, home));

export const hasAsked = ({ request }: PastReview, userId: string): boolean =>
  request.via !== SYSTEM && isSameUser(request.actor, userId);

export const hasApproved = ({ approvals }: PastReview, userId: string): boolean =>
  approvals.some(({ actor }) => isSameUser(actor, userId));

export const reviewClosed = ({ state }: PastReview): Refusal =>
  new Refusal('review_closed', `This review is no longer open: it was ${state}.`);

/** Why the caller's approval would be refused, or undefined if it would be taken. */
export function refusalOfApproval(org: OrgState, caller: Caller, review: PastReview): Refusal | undefined {
  const { data } = review.request;
  const { userId, key } = caller;
  const forbidden = (detail: string) => new Refusal('forbidden', detail);
  // Any admin could approve the request that `system` makes for a followed skill, so asking bars none.
  const isAsker = (id: string) => data.origin === 'custom' && hasAsked(review, id);
  const isInvolved = (id: string) => isAsker(id) || data.writers.some((writer) => isSameUser(writer, id));

  if (review.state !== 'open') return reviewClosed(review);
  if (key.userId === null) return forbidden('A service key cannot approve.');
  if (key.readOnly || !isAuthorAt(org, caller, data))
    return forbidden('Only those who can edit a skill can approve it.');
  if (isAsker(userId)) return forbidden('You asked for this review, so someone else must approve it.');
  if (isInvolved(userId)) {
    return forbidden(
      'You wrote some of this, or issued the service key that saved it, so someone else must approve it.',
    );
  }
  const issuer = org.get('keys', key.id)?.issuers.find(isInvolved);
  if (issuer !== undefined) {
    const remedy = 'Use a login, or a key from someone else.';
    return forbidden(`Your key comes from ${issuer}, who asked for this review or wrote some of it. ${remedy}`);
  }
  // Once a rule has been lowered to the approvals that a review has, any of its approvers can finish it.
  if (hasApproved(review, userId) && review.approvals.length < approvalsToPass(org, data)) {
    return new Refusal('already_exists', 'You have approved this already. It waits for someone else.');
  }
  return undefined;
}

const actionOf = ({ actor, time, text }: DomainEvent<ReviewEventType>): ReviewAction => ({
  userId: actor,
  time,
  note: text.note ?? null,
});

export function viewReview(org: OrgState, caller: Caller, review: PastReview): Review {
  const { state, request, approvals, last } = review;
  const { reviewId, skillId, slug, version, workspaceId, maintainer, writers } = request.data;
  const neededThen = (last.type === 'ReviewApproved' ? last : request).data.approvalsNeeded;
  const refusal = refusalOfApproval(org, caller, review);
  return {
    id: reviewId,
    state,
    skillId,
    slug,
    version,
    liveVersion: org.labelsOf(skillId).get(LIVE)?.version ?? null,
    scope: workspaceId === null ? 'global' : 'workspace',
    workspaceId,
    maintainer,
    requestedBy: request.actor,
    requestedAt: request.time,
    note: request.text.note ?? null,
    writers,
    approvals: approvals.map(actionOf),
    approvalsNeeded: state === 'open' ? approvalsToPass(org, request.data) : neededThen,
    closed: state === 'open' ? null : actionOf(last),
    canApprove: refusal === undefined,
    whyNot: refusal?.message ?? null,
  };
}
