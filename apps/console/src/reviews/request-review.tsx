import type { Skill } from '#client';
import { useSession } from '../session/session.js';
import { SkillDialog } from '../skill/skill-dialog.js';
import { Field, Input } from '../ui/form.js';
import { pluralize } from '../ui/text.js';

/** A button that asks for a version to be approved. It is absent if that version is live or in review. */
export function RequestReview({ skill, version = skill.version }: { skill: Skill; version?: number }) {
  const { api } = useSession();
  const { id, scope, labels, openReview, approvalsNeeded = 1 } = skill;
  if (scope === 'personal' || version === labels.live || version === openReview?.version) return null;
  return (
    <SkillDialog
      skill={skill}
      title={`Request a review of version ${version}`}
      submitLabel="Request review"
      initial={{ note: '' }}
      write={({ note }) => api.reviews.request(id, { version, note: note.trim() || undefined })}
      trigger={(open) => (
        <button type="button" className={skill.approvalsNeeded ? 'primary' : ''} onClick={open}>
          Request review
        </button>
      )}
    >
      {({ note }, change) => (
        <>
          <p>
            Version {version} becomes live after {pluralize(approvalsNeeded, 'approval')}. Those who wrote it, and you,
            cannot approve it.
            {openReview && ` This replaces the open review of version ${openReview.version}, and its approvals so far.`}
          </p>
          <Field label="Note">
            <Input placeholder="What should reviewers know?" value={note} onChange={(note) => change({ note })} />
          </Field>
        </>
      )}
    </SkillDialog>
  );
}
