import { hash } from 'node:crypto';
import type { SkillContent } from '#api';
import {
  approvalsNeeded,
  calledVersion,
  type DomainEvent,
  fieldsIn,
  type IgnoredEvent,
  keepsContent,
  type OrgState,
  type SkillRow,
} from '#domain';

interface ApprovingReview {
  id: string;
  version: number;
  requestedBy: string;
  requestedAt: string;
  writers: string[];
  approvers: { userId: string; time: string }[];
}

/** A rule that was set while the content was served or labelled, which made it count as approved. */
interface AcceptingRule {
  version: number;
  approvals: number;
  setBy: string;
  setAt: string;
}

/** Why a content counts as approved. It has both parts if the rule asks for more approvals than the review gave. */
interface Approval {
  seq: number;
  review: ApprovingReview | null;
  rule: AcceptingRule | null;
}

/** What a bare call of a skill got, and who approved that. */
export interface Served extends Omit<Approval, 'seq'> {
  skillId: string;
  slug: string;
  /** Null under a rule while the skill has no `live`. */
  version: number | null;
  callable: boolean;
  approvalsNeeded: number;
}

/**
 * Follows each approval from the version that got it to the later versions with the same content.
 * The events say which versions are copies, and that holds even once their text is erased. Content
 * that was typed in again is matched by its hash.
 */
export class Approvals {
  /** Whether the org has had a rule or a review. */
  isUsed = false;
  /** By skill. */
  private readonly openReviews = new Map<string, ApprovingReview>();
  /** By skill: for each version that repeats an earlier one, the first version with that content. */
  private readonly copies = new Map<string, Map<number, number>>();
  /** By skill, and then by the first version with the content and by the content's hash. */
  private readonly approvals = new Map<string, Map<number | string, Approval>>();

  /** `state` has the event applied already. */
  apply(state: OrgState, event: DomainEvent | IgnoredEvent): void {
    switch (event.type) {
      case 'SkillPatched': {
        const { skillId, version, rollbackTo } = event.data;
        if (rollbackTo !== undefined) this.noteCopy(skillId, version, rollbackTo);
        else if (keepsContent(event)) this.noteCopy(skillId, version, version - 1);
        break;
      }
      case 'SkillRestored':
        this.noteCopy(event.data.skillId, event.data.version, event.data.version - 1);
        break;
      case 'ReviewRequested': {
        const { skillId, reviewId: id, version, writers } = event.data;
        const { actor: requestedBy, time: requestedAt } = event;
        this.openReviews.set(skillId, { id, version, requestedBy, requestedAt, writers, approvers: [] });
        this.isUsed = true;
        break;
      }
      case 'ReviewApproved':
        this.approve(state, event);
        break;
      case 'ReviewRuleSet':
        this.acceptLabelled(state, event);
        this.isUsed = true;
        break;
      case 'LabelSet':
        this.indexLabelled(state, event.data.skillId);
        break;
      default:
    }
  }

  served(state: OrgState, skill: SkillRow): Served {
    const called = calledVersion(state, skill);
    const approval = called && this.find(skill.id, called);
    return {
      skillId: skill.id,
      slug: skill.slug,
      version: called?.version ?? null,
      callable: skill.enabled && called !== undefined,
      approvalsNeeded: approvalsNeeded(state, skill),
      review: approval?.review ?? null,
      rule: approval?.rule ?? null,
    };
  }

  private approve(state: OrgState, { data, actor, time, seq }: DomainEvent<'ReviewApproved'>): void {
    const review = this.openReviews.get(data.skillId);
    if (review?.id !== data.reviewId) return;
    // Once a rule is lowered, someone who has approved can finish the review by approving again.
    if (review.approvers.length < data.approvers.length) review.approvers.push({ userId: actor, time });
    if (data.approvers.length < data.approvalsNeeded) return;
    this.record(data.skillId, { version: data.version }, { seq, review, rule: null });
    this.indexLabelled(state, data.skillId);
  }

  private acceptLabelled(state: OrgState, { data, actor, time, seq }: DomainEvent<'ReviewRuleSet'>): void {
    const { workspaceId, approvals } = data;
    for (const skill of state.all('skills')) {
      if (skill.ownerId !== null || ![skill.workspaceId, skill.maintainer].includes(workspaceId)) continue;
      for (const label of state.labelsOf(skill.id).values()) {
        const { review = null, rule } = this.find(skill.id, label) ?? {};
        if (approvals <= (rule?.approvals ?? review?.approvers.length ?? 0)) continue;
        const accepting = { version: label.version, approvals, setBy: actor, setAt: time };
        this.record(skill.id, label, { seq, review, rule: accepting });
      }
    }
  }

  /** Only a label's event holds the approved content, so its hash is learnt from there. */
  private indexLabelled(state: OrgState, skillId: string): void {
    for (const label of state.labelsOf(skillId).values()) {
      const approval = this.find(skillId, label);
      if (approval) this.record(skillId, label, approval);
    }
  }

  private noteCopy(skillId: string, version: number, of: number): void {
    const copies = this.copies.get(skillId) ?? new Map<number, number>();
    this.copies.set(skillId, copies.set(version, copies.get(of) ?? of));
  }

  private record(skillId: string, versioned: Versioned, approval: Approval): void {
    const known = this.approvals.get(skillId) ?? new Map<number | string, Approval>();
    for (const key of this.keysOf(skillId, versioned)) known.set(key, approval);
    this.approvals.set(skillId, known);
  }

  /** The newest approval of this content. */
  private find(skillId: string, versioned: Versioned): Approval | undefined {
    const known = this.approvals.get(skillId);
    const found = known && this.keysOf(skillId, versioned).flatMap((key) => known.get(key) ?? []);
    return found?.sort((a, b) => b.seq - a.seq)[0];
  }

  private keysOf(skillId: string, { version, content }: Versioned): (number | string)[] {
    const first = this.copies.get(skillId)?.get(version) ?? version;
    // Every erased version has the same empty content, so its hash would match other erased ones.
    if (!content?.template) return [first];
    return [first, hash('sha256', JSON.stringify(fieldsIn(content).map((field) => content[field])))];
  }
}

interface Versioned {
  version: number;
  content?: SkillContent;
}
