import type { ReviewState } from '#api';
import { approvalsNeeded, approvalsOf } from './approvals.js';
import { keepsContent } from './content.js';
import type { DomainEvent, ReviewEventType, VersionEventType } from './events.js';
import type { OrgState } from './org-state.js';
import { type Row, row } from './rows.js';

/** The state that an event leaves its review in. */
export function stateAfter(event: DomainEvent<ReviewEventType>): ReviewState {
  switch (event.type) {
    case 'ReviewRequested':
      return 'open';
    case 'ReviewApproved':
      return event.data.approvers.length >= event.data.approvalsNeeded ? 'approved' : 'open';
    case 'ReviewRejected':
      return 'rejected';
    case 'ReviewWithdrawn':
      return event.data.cause === 'replaced' ? 'replaced' : 'withdrawn';
  }
}

export function reviewRows(org: OrgState, event: DomainEvent<ReviewEventType>): Row[] {
  const { reviewId: id, skillId, version } = event.data;
  const review =
    event.type === 'ReviewRequested' ? { id, skillId, version, seq: event.seq } : org.get('reviews', skillId);
  return review?.id === id ? [row('reviews', skillId, { ...review, state: stateAfter(event) })] : [];
}

/**
 * Records the rule that a skill's labelled versions meet, before an event can take a label or the rule
 * from them. A new version with the content of the one before it is as approved as that one.
 */
export function approvalRows(
  org: OrgState,
  event: DomainEvent<VersionEventType | 'SkillTombstoned' | 'LabelSet' | 'LabelRemoved'>,
): Row[] {
  const { skillId, version } = event.data;
  const skill = org.get('skills', skillId);
  const needed = skill ? approvalsNeeded(org, skill) : 0;
  const recorded = org.get('approvals', skillId)?.byVersion;
  if (needed === 0 && recorded === undefined) return [];

  const met = Array.from(org.labelsOf(skillId).values(), (label): [number, number] => [label.version, needed]);
  if (event.type === 'LabelSet') met.push([version, needed]);
  if (keepsContent(event)) met.push([version, approvalsOf(org, skillId, version - 1)]);
  const raised = met.filter(([each, approvals]) => approvals > (recorded?.[each] ?? 0));
  if (raised.length === 0) return [];
  return [row('approvals', skillId, { byVersion: { ...recorded, ...Object.fromEntries(raised) } })];
}
