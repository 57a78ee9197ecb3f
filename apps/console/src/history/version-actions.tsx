import { isUnderRule, type LabelledWriteOptions, servedVersion, type Skill, type SkillVersion } from '#client';
import { RequestReview } from '../reviews/request-review.js';
import { canAdminister, canEdit } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { SkillDialog } from '../skill/skill-dialog.js';
import { LabelBadges } from '../skills/badges.js';
import { hasSameContent, labelsNaming } from '../skills/drafts.js';
import { Field, Input } from '../ui/form.js';
import { Notice } from '../ui/layout.js';
import { BreakingNotice } from './breaking-notice.js';
import { RemovableLabel, SetLabel } from './label-actions.js';
import type { Outcome } from './outcome.js';

interface Props {
  skill: Skill;
  shown: SkillVersion;
  onDone: (outcome: Outcome) => void;
}

/** A version's labels, and what this user can do with it. */
export function VersionActions({ skill, shown, onDone }: Props) {
  const { me } = useSession();
  const { version } = shown;
  const own = labelsNaming(skill, version);
  const isEditable = canEdit(me, skill);
  // Under a rule, an admin chooses among the approved versions of a followed skill.
  const choosesLive = skill.origin === 'marketplace' && isUnderRule(skill) && canAdminister(me);
  if (shown.approved === false && (isEditable || choosesLive)) {
    return (
      <>
        <span className="small muted">Labels and rollback need an approved version</span>
        <RequestReview skill={skill} version={version} />
      </>
    );
  }
  const target = { skill, version, onDone };
  if (!isEditable) {
    return (
      <>
        <LabelBadges labels={own} />
        {choosesLive && version !== skill.labels.live && <SetLabel {...target} />}
      </>
    );
  }
  return (
    <>
      {Object.keys(own).map((name) => (
        <RemovableLabel key={name} {...target} name={name} />
      ))}
      <SetLabel {...target} />
      {version < skill.version && <RollBack skill={skill} shown={shown} onDone={onDone} />}
      {!isUnderRule(skill) && <RequestReview skill={skill} version={version} />}
    </>
  );
}

function RollBack({ skill, shown, onDone }: Props) {
  const { api } = useSession();
  const { id, labels, version: latest } = skill;
  const { version } = shown;
  const served = servedVersion(skill);
  const defaultNote = `Back to version ${version}`;
  const sameContent = `the latest version, ${latest}, already has the content of version ${version}`;

  async function rollBack({ note }: { note: string }, unchanged: LabelledWriteOptions): Promise<Outcome> {
    const saved = await api.versions.rollback(id, { version, note: note.trim() || defaultNote }, unchanged);
    const live = saved.labels.live === labels.live ? '' : ` The label live moved to version ${saved.version}.`;
    if (saved.version === latest && live === '') return { version, text: `Nothing changed: ${sameContent}.` };
    const made =
      saved.version === latest
        ? `No version was made: ${sameContent}.`
        : `Rolled back: version ${saved.version} has the content of version ${version}.`;
    return { version: saved.version, text: made + live };
  }
  return (
    <SkillDialog
      skill={skill}
      title={`Roll back to version ${version}?`}
      submitLabel="Roll back"
      initial={{ note: '' }}
      write={rollBack}
      onDone={onDone}
      trigger={(open) => <button onClick={open}>Roll back to this</button>}
    >
      {({ note }, change) => (
        <>
          {hasSameContent(shown, skill) ? (
            <Notice tone="info">
              This makes no version: {sameContent}.{served !== latest && ` The label live moves to version ${latest}.`}
            </Notice>
          ) : (
            <p>
              Its content becomes a new version
              {('live' in labels || isUnderRule(skill)) && ', and the label live moves there'}. No history is lost.
            </p>
          )}
          <BreakingNotice skillId={id} from={served} to={version} />
          <Field label="Note">
            <Input placeholder={defaultNote} value={note} onChange={(note) => change({ note })} />
          </Field>
        </>
      )}
    </SkillDialog>
  );
}
