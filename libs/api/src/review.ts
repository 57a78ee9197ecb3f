import { type Static, Type } from '@sinclair/typebox';
import {
  choice,
  described,
  Note,
  nullable,
  oneOf,
  optional,
  OrderedQuery,
  PageQuery,
  Time,
  Version,
  wholeNumber,
} from './fields.js';

export const MAX_APPROVALS = 5;

export const ReviewRuleSettings = Type.Object({
  approvals: described(wholeNumber(0, MAX_APPROVALS), 'How many people must approve a change. 0 lifts the rule'),
});
export type ReviewRuleSettings = Static<typeof ReviewRuleSettings>;

export const ReviewRule = Type.Object({
  scope: oneOf(['global', 'workspace']),
  workspaceId: nullable(Type.String()),
  approvals: Type.Integer(),
});
export type ReviewRule = Static<typeof ReviewRule>;

export const REVIEW_STATES = ['open', 'approved', 'rejected', 'withdrawn', 'replaced'] as const;
export type ReviewState = (typeof REVIEW_STATES)[number];

export const ReviewNote = Type.Object({ note: optional(Note) });
export type ReviewNote = Static<typeof ReviewNote>;

export const NewReview = Type.Object({ version: Version, ...ReviewNote.properties });
export type NewReview = Static<typeof NewReview>;

/** One thing that someone did in a review. */
export const ReviewAction = Type.Object({ userId: Type.String(), time: Time, note: nullable(Type.String()) });
export type ReviewAction = Static<typeof ReviewAction>;

export const Review = Type.Object({
  id: Type.String(),
  state: oneOf(REVIEW_STATES),
  skillId: Type.String(),
  slug: Type.String(),
  version: Type.Integer({ description: 'The version under review' }),
  liveVersion: described(nullable(Type.Integer()), 'The version that `live` names now'),
  scope: oneOf(['global', 'workspace']),
  workspaceId: nullable(Type.String()),
  maintainer: Type.Optional(Type.String()),
  requestedBy: Type.String({ description: '`system` for a change to a followed skill' }),
  requestedAt: Time,
  note: nullable(Type.String()),
  writers: Type.Array(Type.String(), { description: 'Who wrote any of what is under review' }),
  approvals: Type.Array(ReviewAction),
  approvalsNeeded: Type.Integer(),
  closed: described(nullable(ReviewAction), 'The last approval, or whatever else ended the review'),
  canApprove: Type.Boolean({ description: 'Whether an approval by this caller, with this key, would be taken' }),
  whyNot: described(nullable(Type.String()), 'Why the caller cannot approve'),
});
export type Review = Static<typeof Review>;

export const ReviewFilter = Type.Object({
  state: optional(choice(REVIEW_STATES), 'open gives the inbox'),
  skillId: optional(Type.String()),
});
export type ReviewFilter = Static<typeof ReviewFilter>;

export const ReviewQuery = Type.Object({
  ...PageQuery.properties,
  cursor: OrderedQuery.properties.cursor,
  ...ReviewFilter.properties,
});
export type ReviewQuery = Static<typeof ReviewQuery>;
