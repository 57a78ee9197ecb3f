import { approvalsNeeded } from '../approvals.js';
import { digestOf } from '../content.js';
import type { NewEvent } from '../events.js';
import { LIVE } from '../names.js';
import type { OrgState } from '../org-state.js';
import type { SkillRow } from '../rows.js';
import { labelRemoved } from './labels.js';
import { reviewRequested } from './reviews.js';
import { endOpenReview } from './skill-rules.js';

/**
 * Under the global review rule, a followed skill's `live` stays on what was approved, and its latest
 * content waits as a review. Without the rule, nothing holds that content back. `skill` is the copy as
 * the commit leaves it, and `isNew` says that the commit brings its content.
 */
export function holdForReview(org: OrgState, skill: SkillRow, isNew: boolean, newId: () => string): NewEvent[] {
  const live = org.labelsOf(skill.id).get(LIVE);
  const isLive = live !== undefined && digestOf(live.content) === digestOf(skill.content);
  if (approvalsNeeded(org, skill) === 0) {
    // A `live` that holds nothing back stays, because a rule that is about to be set may have put it there.
    return [...endOpenReview(org, skill, 'subscription'), ...(live && !isLive ? [labelRemoved(skill, live)] : [])];
  }
  if (isLive) return isNew ? endOpenReview(org, skill, 'subscription') : [];
  const state = org.get('reviews', skill.id)?.state;
  if (!isNew && (state === 'open' || state === 'rejected')) return [];
  return reviewRequested(org, skill, { id: newId(), version: skill.version, writers: [] });
}
