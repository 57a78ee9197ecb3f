import type { Skill } from '#client';
import { useSession } from '../session/session.js';
import { ActionDialog } from '../ui/dialog.js';
import { Field, Input } from '../ui/form.js';
import { UsageSummary } from '../usage/usage-summary.js';

export function Deprecate({ skill: { id, slug, deprecated } }: { skill: Skill }) {
  const { api } = useSession();
  return (
    <ActionDialog
      title={deprecated ? `The deprecation of /${slug}` : `Deprecate /${slug}?`}
      submitLabel={deprecated ? 'Save message' : 'Deprecate'}
      initial={{ message: deprecated ?? '' }}
      write={({ message }) => api.skills.update(id, { deprecated: message.trim() })}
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
    </ActionDialog>
  );
}

export function Undeprecate({ skill: { id, slug } }: { skill: Skill }) {
  const { api } = useSession();
  return (
    <ActionDialog
      title={`Remove the deprecation of /${slug}?`}
      submitLabel="Remove deprecation"
      write={() => api.skills.update(id, { deprecated: null })}
      trigger={(open) => <button onClick={open}>Remove deprecation</button>}
    >
      <p>Its callers no longer get the warning.</p>
    </ActionDialog>
  );
}
