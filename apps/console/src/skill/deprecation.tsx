import type { Skill } from '#client';
import { useSession } from '../session/session.js';
import { Field, Input } from '../ui/form.js';
import { UsageSummary } from '../usage/usage-summary.js';
import { SkillDialog } from './skill-dialog.js';

export function Deprecate({ skill }: { skill: Skill }) {
  const { id, slug, deprecated } = skill;
  const { api } = useSession();
  return (
    <SkillDialog
      skill={skill}
      title={deprecated ? `The deprecation of /${slug}` : `Deprecate /${slug}?`}
      submitLabel={deprecated ? 'Save message' : 'Deprecate'}
      initial={{ message: deprecated ?? '' }}
      write={({ message }, unchanged) => api.skills.update(id, { deprecated: message.trim() }, unchanged)}
      trigger={(open) => <button onClick={open}>{deprecated ? 'Edit deprecation' : 'Deprecate'}</button>}
    >
      {({ message }, change) => (
        <>
          <UsageSummary skillId={id} />
          <Field label="Message" hint="Calls go on working, and each gets this as a warning. It needs no review.">
            <Input
              required
              maxLength={500}
              pattern=".*\S.*"
              title="Some text that is not only spaces"
              placeholder="What to use instead"
              value={message}
              onChange={(message) => change({ message })}
            />
          </Field>
        </>
      )}
    </SkillDialog>
  );
}

export function Undeprecate({ skill }: { skill: Skill }) {
  const { id, slug } = skill;
  const { api } = useSession();
  return (
    <SkillDialog
      skill={skill}
      title={`Remove the deprecation of /${slug}?`}
      submitLabel="Remove deprecation"
      write={(_, unchanged) => api.skills.update(id, { deprecated: null }, unchanged)}
      trigger={(open) => <button onClick={open}>Remove deprecation</button>}
    >
      <p>Its callers no longer get the warning.</p>
    </SkillDialog>
  );
}
