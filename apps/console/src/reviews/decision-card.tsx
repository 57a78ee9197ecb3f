import { type ReactNode, useState } from 'react';
import type { Review, ReviewAction, ReviewState } from '#client';
import { BreakingNotice } from '../history/breaking-notice.js';
import { canReject, canWithdraw } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { ActionDialog } from '../ui/dialog.js';
import { Field, Input } from '../ui/form.js';
import { Card, Notice } from '../ui/layout.js';
import { pluralize, Time } from '../ui/text.js';
import { personOf, progressOf } from './review-state.js';

/** What ended a review, unless it was an approval, which is listed among the others. */
const ENDINGS: Partial<Record<ReviewState, string>> = {
  rejected: 'Rejected',
  withdrawn: 'Withdrawn',
  replaced: 'Replaced with a newer request',
};

/** Who did what in a review, and what this user can do next. */
export function DecisionCard({ review }: { review: Review }) {
  const { state, version, liveVersion, requestedBy, requestedAt, note, writers, approvals, closed, whyNot } = review;
  const [isAwaited, setAwaited] = useState(state === 'open');
  const ending = ENDINGS[state];
  const actions = state === 'open' && <Decisions review={review} onDecided={(now) => setAwaited(now === 'open')} />;
  return (
    <Card title={progressOf(review)} actions={actions}>
      {state === 'open' && whyNot && (
        <Notice tone="info">
          <strong>You cannot approve this.</strong> {whyNot}
        </Notice>
      )}
      {state !== 'open' && isAwaited && (
        <Notice tone="warning">This review was {state} while you had it open, and takes no more decisions.</Notice>
      )}
      {state === 'approved' && liveVersion === version && <Notice tone="success">Version {version} is live.</Notice>}
      <ol className="rows" aria-label="Activity">
        <Step verb="Requested" userId={requestedBy} time={requestedAt} note={note}>
          {writers.length > 0 && <p className="small muted">Written by {writers.map(personOf).join(', ')}</p>}
        </Step>
        {approvals.map((approval) => (
          <Step key={approval.userId} verb="Approved" {...approval} />
        ))}
        {ending && closed && <Step verb={ending} {...closed} />}
      </ol>
    </Card>
  );
}

function Step({ verb, userId, time, note, children }: ReviewAction & { verb: string; children?: ReactNode }) {
  return (
    <li>
      <div className="grow">
        <p>
          {verb} by <strong>{personOf(userId)}</strong>
        </p>
        {children}
        {note && <blockquote className="review-note">{note}</blockquote>}
      </div>
      <span className="small muted">
        <Time value={time} />
      </span>
    </li>
  );
}

function Decisions({ review, onDecided }: { review: Review; onDecided: (state: ReviewState) => void }) {
  const { api, me } = useSession();
  const { id, skillId, slug, version, liveVersion, approvals, approvalsNeeded } = review;
  const missing = approvalsNeeded - approvals.length - 1;

  const decision = (label: string, verb: 'approve' | 'reject' | 'withdraw', effect: ReactNode) => (
    <ActionDialog
      title={`${label} ${verb === 'withdraw' ? 'the review of ' : ''}/${slug} v${version}?`}
      submitLabel={label}
      isDestructive={verb === 'reject'}
      initial={{ note: '' }}
      write={async ({ note }) => onDecided((await api.reviews[verb](id, { note: note.trim() || undefined })).state)}
      trigger={(open) => (
        <button className={verb === 'approve' ? 'primary' : ''} onClick={open}>
          {label}
        </button>
      )}
    >
      {({ note }, change) => (
        <>
          {effect}
          <Field label="Note">
            <Input placeholder="Optional" value={note} onChange={(note) => change({ note })} />
          </Field>
        </>
      )}
    </ActionDialog>
  );
  const ends = <p>The review ends, and calls get what they get now. A new review can be requested.</p>;
  const approves = (
    <>
      <p>
        {missing > 0
          ? `After yours, it needs ${pluralize(missing, 'more approval')}.`
          : `Yours is the last approval, so version ${version} becomes live at once.`}
      </p>
      <BreakingNotice skillId={skillId} from={liveVersion ?? undefined} to={version} />
    </>
  );
  return (
    <>
      {canWithdraw(me, review)
        ? decision('Withdraw', 'withdraw', ends)
        : canReject(me, review) && decision('Reject', 'reject', ends)}
      {review.canApprove && decision('Approve', 'approve', approves)}
    </>
  );
}
