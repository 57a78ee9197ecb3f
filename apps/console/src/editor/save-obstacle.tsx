import type { Skill } from '#client';
import { MoveEffect } from '../reviews/rules.js';
import { canWrite } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { QuotaDialog } from '../skills/quota.js';
import { Dialog } from '../ui/dialog.js';
import { Notice } from '../ui/layout.js';
import { messageOf } from '../ui/messages.js';
import { ErrorNotice, isRefusal } from '../ui/queries.js';
import { pluralize } from '../ui/text.js';
import { ConflictDialog } from './conflict-dialog.js';
import type { Diagnostic } from './decorations.js';
import type { Draft } from './draft.js';
import { sentenceOf } from './fault-list.js';
import { faultsOf } from './faults.js';
import { MoveLosses, placementTitle } from './placement.js';
import type { Sketch } from './sketch.js';
import { type Save, UnconfirmedMove } from './use-save.js';

interface Props {
  save: Save;
  base: Skill | undefined;
  draft: Draft;
  /** The errors that the draft has now. */
  errors: Diagnostic[];
  onGoTo: (fault: Diagnostic) => void;
  onMerge: (theirs: Skill, merged: Sketch) => void;
  /** Turns the draft into that of a new skill. */
  onDetach: () => void;
}

/** Says why the last save stopped, and offers the way on. */
export function SaveObstacle({ save, base, draft, errors, onGoTo, onMerge, onDetach }: Props) {
  const { me } = useSession();
  const { error, reset, retry } = save;
  if (isRefusal(error, 'quota_exceeded')) {
    return <QuotaDialog problem={error.problem} onRetry={() => retry()} onClose={reset} />;
  }
  if (base && isRefusal(error, 'version_conflict')) {
    return <ConflictDialog base={base} mine={draft} onClose={reset} onMerge={onMerge} />;
  }
  if (base && error instanceof UnconfirmedMove) {
    const question = draft.scope === 'personal' ? `Make /${base.slug} personal?` : `Move /${base.slug}?`;
    return (
      <Dialog title={error.isStricter ? `Move /${base.slug} under a stricter rule?` : question} onClose={reset}>
        <p>
          It goes from “{placementTitle(base)}” to “{placementTitle(draft)}”.
        </p>
        <MoveLosses skill={base} to={draft} />
        <MoveEffect skill={base} to={draft} />
        <div className="row end">
          <button onClick={reset}>Cancel</button>
          <button className="primary" onClick={() => retry({ allowMove: true })}>
            Move and save
          </button>
        </div>
      </Dialog>
    );
  }
  const isGone = isRefusal(error, 'not_found');
  const isRestoreRefused = save.hasTriedRestore && (isGone || isRefusal(error, 'slug_taken'));
  if (error && base && canWrite(me) && (isGone || isRestoreRefused || isRefusal(error, 'forbidden'))) {
    const offersRestore = isGone && !isRestoreRefused;
    const actions = (
      <span className="row">
        {offersRestore && <button onClick={() => retry({ allowRestore: true })}>Restore and save</button>}
        <button onClick={onDetach}>Make it a new skill</button>
      </span>
    );
    return (
      <Notice tone="danger" action={actions}>
        {isRestoreRefused && `/${base.slug} cannot be restored. `}
        {offersRestore ? `/${base.slug} has been deleted, or moved to where you cannot see it.` : messageOf(error)} Your
        changes are not saved, but are still here.
      </Notice>
    );
  }
  if (faultsOf(error).length === 0) return <ErrorNotice error={error} />;
  const [first] = errors;
  if (first === undefined) return null;
  return (
    <Notice
      tone="danger"
      action={<button onClick={() => onGoTo(first)}>Go to {errors.length > 1 ? 'the first' : 'it'}</button>}
    >
      <strong>Not saved.</strong>{' '}
      {errors.length > 1 ? `There are ${pluralize(errors.length, 'error')} to mend.` : sentenceOf(first)}
    </Notice>
  );
}
