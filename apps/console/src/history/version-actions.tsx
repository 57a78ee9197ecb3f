import { useState } from 'react';
import type { Skill } from '#client';
import { useSession } from '../session/session.js';
import { navigate } from '../shell/navigation.js';
import { ActionDialog } from '../ui/dialog.js';
import { Field, Input } from '../ui/form.js';
import { IconButton } from '../ui/icon.js';

export function VersionActions({ skill, version }: { skill: Skill; version: number }) {
  const { api } = useSession();
  const [label, setLabel] = useState('live');
  const [note, setNote] = useState('');
  const { id, slug, labels } = skill;
  const own = Object.keys(labels).filter((name) => labels[name] === version);
  async function rollBack() {
    const saved = await api.versions.rollback(id, { version, note: note.trim() || `Back to version ${version}` });
    navigate(`/skills/${id}/versions/${saved.version}`);
  }
  return (
    <>
      {own.map((name) => (
        <ActionDialog
          key={name}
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
        </ActionDialog>
      ))}
      <ActionDialog
        title={`Label version ${version}`}
        submitLabel="Set label"
        write={() => api.versions.setLabel(id, label.trim().toLowerCase(), version)}
        trigger={(open) => <button onClick={open}>Add label</button>}
      >
        <Field
          label="Label"
          hint={`/${slug}@${label} will call this version. While “live” exists, a bare /${slug} calls it, and edits are drafts.`}
        >
          <Input required value={label} onChange={setLabel} />
        </Field>
      </ActionDialog>
      {version < skill.version && (
        <ActionDialog
          title={`Roll back to version ${version}?`}
          submitLabel="Roll back"
          write={rollBack}
          trigger={(open) => <button onClick={open}>Roll back to this</button>}
        >
          <p>
            Its content becomes a new version{'live' in labels && ', and the label live moves there'}. No history is
            lost.
          </p>
          <Field label="Note">
            <Input placeholder={`Back to version ${version}`} value={note} onChange={setNote} />
          </Field>
        </ActionDialog>
      )}
    </>
  );
}
