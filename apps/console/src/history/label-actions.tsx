import { isUnderRule, servedVersion, type Skill } from '#client';
import { useSession } from '../session/session.js';
import { SkillDialog } from '../skill/skill-dialog.js';
import { LabelBadges } from '../skills/badges.js';
import { Field, Input } from '../ui/form.js';
import { IconButton } from '../ui/icon.js';
import { Notice } from '../ui/layout.js';
import { BreakingNotice } from './breaking-notice.js';
import type { Outcome } from './outcome.js';

interface Props {
  skill: Skill;
  version: number;
  onDone: (outcome: Outcome) => void;
}

const nameOf = (typed: string) => typed.trim().toLowerCase();

/** A label can be called `constructor`, which every object has. */
const versionNamed = ({ labels }: Skill, name: string) => new Map(Object.entries(labels)).get(name);

/** Of a followed skill, only `live` can be moved. */
export function SetLabel({ skill, version, onDone }: Props) {
  const { api } = useSession();
  const isFollowed = skill.origin === 'marketplace';
  const { id, slug } = skill;

  function outcomeOf(name: string): string {
    const before = versionNamed(skill, name);
    if (before === undefined) return `The label ${name} now names version ${version}.`;
    if (before === version) return `Nothing changed: the label ${name} already names version ${version}.`;
    return `The label ${name} moved from version ${before} to version ${version}.`;
  }
  return (
    <SkillDialog
      skill={skill}
      title={isFollowed ? `Make version ${version} live?` : `Label version ${version}`}
      submitLabel={isFollowed ? 'Make live' : 'Set label'}
      initial={{ label: 'live' }}
      write={async ({ label }, unchanged) => {
        await api.versions.setLabel(id, nameOf(label), version, unchanged);
        return { version, text: outcomeOf(nameOf(label)) };
      }}
      onDone={onDone}
      trigger={(open) => <button onClick={open}>{isFollowed ? 'Make live' : 'Add label'}</button>}
    >
      {({ label }, change) => (
        <>
          {isFollowed ? (
            <p>A bare /{slug} will call this version. Whatever its publisher has changed since waits for a review.</p>
          ) : (
            <Field
              label="Label"
              hint={`/${slug}@${nameOf(label)} will call this version. While “live” exists, a bare /${slug} calls it, and edits are drafts.`}
            >
              <Input required value={label} onChange={(label) => change({ label })} />
            </Field>
          )}
          <LabelEffect skill={skill} name={nameOf(label)} version={version} />
        </>
      )}
    </SkillDialog>
  );
}

function LabelEffect({ skill, name, version }: { skill: Skill; name: string; version: number }) {
  const before = versionNamed(skill, name);
  if (before === version) return <Notice tone="info">The label {name} already names this version.</Notice>;
  return (
    <>
      {before !== undefined && (
        <Notice tone="warning">
          The label {name} already exists. This moves it from version {before} to version {version}.
        </Notice>
      )}
      <BreakingNotice skillId={skill.id} from={name === 'live' ? servedVersion(skill) : before} to={version} />
    </>
  );
}

/** Under a review rule `live` cannot be removed, so it is only shown. */
export function RemovableLabel({ skill, version, name, onDone }: Props & { name: string }) {
  const { api } = useSession();
  const { id, slug } = skill;
  if (name === 'live' && isUnderRule(skill)) return <LabelBadges labels={{ live: version }} />;
  return (
    <SkillDialog
      skill={skill}
      title={`Remove the label ${name}?`}
      submitLabel="Remove label"
      isDestructive
      write={(_, unchanged) => api.versions.removeLabel(id, name, unchanged)}
      onDone={() => onDone({ version, text: `The label ${name} was removed.` })}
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
      {name === 'live' && <BreakingNotice skillId={id} from={version} to={skill.version} />}
    </SkillDialog>
  );
}
