import { isUnderRule, servedVersion, type Skill, type SkillVersion } from '#client';
import { RequestReview } from '../reviews/request-review.js';
import { useSession } from '../session/session.js';
import { navigate } from '../shell/navigation.js';
import { LabelBadges } from '../skills/badges.js';
import { ActionDialog } from '../ui/dialog.js';
import { Field, Input } from '../ui/form.js';
import { IconButton } from '../ui/icon.js';
import { BreakingNotice } from './breaking-notice.js';

const nameOf = (typed: string) => typed.trim().toLowerCase();

export function VersionActions({ skill, shown }: { skill: Skill; shown: SkillVersion }) {
  const { api } = useSession();
  const { id, slug, labels } = skill;
  const { version } = shown;
  const served = servedVersion(skill);
  const own = Object.keys(labels).filter((name) => labels[name] === version);
  async function rollBack({ note }: { note: string }) {
    const saved = await api.versions.rollback(id, { version, note: note.trim() || `Back to version ${version}` });
    navigate(`/skills/${id}/versions/${saved.version}`);
  }
  if (shown.approved === false) {
    return (
      <>
        <span className="small muted">Labels and rollback need an approved version</span>
        <RequestReview skill={skill} version={version} />
      </>
    );
  }
  return (
    <>
      {own.map((name) => (
        <RemovableLabel key={name} skill={skill} name={name} />
      ))}
      <ActionDialog
        title={`Label version ${version}`}
        submitLabel="Set label"
        initial={{ label: 'live' }}
        write={({ label }) => api.versions.setLabel(id, nameOf(label), version)}
        trigger={(open) => <button onClick={open}>Add label</button>}
      >
        {({ label }, change) => (
          <>
            <Field
              label="Label"
              hint={`/${slug}@${label} will call this version. While “live” exists, a bare /${slug} calls it, and edits are drafts.`}
            >
              <Input required value={label} onChange={(label) => change({ label })} />
            </Field>
            <BreakingNotice
              skillId={id}
              from={nameOf(label) === 'live' ? served : new Map(Object.entries(labels)).get(nameOf(label))}
              to={version}
            />
          </>
        )}
      </ActionDialog>
      {version < skill.version && (
        <ActionDialog
          title={`Roll back to version ${version}?`}
          submitLabel="Roll back"
          initial={{ note: '' }}
          write={rollBack}
          trigger={(open) => <button onClick={open}>Roll back to this</button>}
        >
          {({ note }, change) => (
            <>
              <p>
                Its content becomes a new version{'live' in labels && ', and the label live moves there'}. No history is
                lost.
              </p>
              <BreakingNotice skillId={id} from={served} to={version} />
              <Field label="Note">
                <Input placeholder={`Back to version ${version}`} value={note} onChange={(note) => change({ note })} />
              </Field>
            </>
          )}
        </ActionDialog>
      )}
      {!isUnderRule(skill) && <RequestReview skill={skill} version={version} />}
    </>
  );
}

/** Under a review rule `live` cannot be removed, so it is only shown. */
function RemovableLabel({ skill, name }: { skill: Skill; name: string }) {
  const { api } = useSession();
  const { id, slug, labels } = skill;
  if (name === 'live' && isUnderRule(skill)) return <LabelBadges labels={{ live: skill.version }} />;
  return (
    <ActionDialog
      title={`Remove the label ${name}?`}
      submitLabel="Remove label"
      isDestructive
      write={() => api.versions.removeLabel(id, name)}
      trigger={(open) => (
        <span className={name === 'live' ? 'badge success' : 'badge'}>
          @{name}
          <IconButton icon="close" label={`Remove the label ${name}`} onClick={open} />
        </span>
      )}
    >
      <p>
        <code>
          /{slug}@{name}
        </code>{' '}
        will no longer be a call.
        {name === 'live' && (
          <>
            {' '}
            A bare <code>/{slug}</code> will call the latest version.
          </>
        )}
      </p>
      {name === 'live' && <BreakingNotice skillId={id} from={labels.live} to={skill.version} />}
    </ActionDialog>
  );
}
