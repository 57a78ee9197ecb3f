import { Link } from 'wouter';
import type { Skill } from '#client';
import { RequestReview } from '../reviews/request-review.js';
import { canEdit, canSeeReviewsOf } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { awaitsFirstApproval, useHasDraft } from '../skills/drafts.js';
import { Notice } from '../ui/layout.js';
import { pluralize } from '../ui/text.js';
import { Undeprecate } from './deprecation.js';

/** Says what calls get, what waits for review, and whether the skill is deprecated. */
export function StatusNotices({ skill }: { skill: Skill }) {
  const { me } = useSession();
  const { version, labels, approvalsNeeded, openReview, deprecated } = skill;
  const hasDraft = useHasDraft(skill);
  const isEditable = canEdit(me, skill);
  const reviewLink = openReview && canSeeReviewsOf(me, skill) && (
    <Link className="button" to={`/reviews/${openReview.id}`}>
      Open the review
    </Link>
  );
  const isDraftInReview = hasDraft && openReview?.version === version;
  const nextStep = isDraftInReview ? reviewLink : isEditable && <RequestReview skill={skill} />;
  const approvals = approvalsNeeded && pluralize(approvalsNeeded, 'approval');
  return (
    <>
      {deprecated !== undefined && (
        <Notice tone="warning" action={isEditable && <Undeprecate skill={skill} />}>
          <strong>Deprecated:</strong> {deprecated}
        </Notice>
      )}
      {awaitsFirstApproval(skill) ? (
        <Notice tone="warning" action={nextStep}>
          This skill cannot be called until approved. Version {version} is a draft, and needs {approvals}.
        </Notice>
      ) : hasDraft ? (
        <Notice tone="info" action={nextStep}>
          {skill.enabled ? 'Calls get' : 'Once the skill is enabled, calls get'} version {labels.live}, which is
          labelled live. Version {version} is a draft{' '}
          {approvals ? `until it has ${approvals}` : 'until that label moves'}.
        </Notice>
      ) : (
        approvals && (
          <p className="small muted">
            Version {labels.live} is live. A change is a draft until it has {approvals}.
          </p>
        )
      )}
      {reviewLink && !isDraftInReview && (
        <Notice tone="info" action={reviewLink}>
          Version {openReview.version} is in review.
        </Notice>
      )}
    </>
  );
}
