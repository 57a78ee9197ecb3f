import type { ComponentProps } from 'react';
import type { Skill } from '#client';
import { canToggle } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { navigate } from '../shell/navigation.js';
import { Dialog } from '../ui/dialog.js';
import { Checkbox } from '../ui/form.js';
import { ErrorNotice, isRefusal, useWrite } from '../ui/queries.js';
import { QuotaDialog } from './quota.js';

/** A button that restores or forks a skill and then opens it, or shows the quota dialog. */
export function AddButton({ add, ...button }: { add: () => Promise<Skill> } & ComponentProps<'button'>) {
  const { mutate, reset, error, isPending } = useWrite(add, ({ id }) => navigate(`/skills/${id}`));
  return (
    <>
      <button {...button} disabled={isPending} onClick={() => mutate()} />
      {isRefusal(error, 'quota_exceeded') ? (
        <QuotaDialog problem={error.problem} onRetry={() => mutate()} onClose={reset} />
      ) : (
        error && (
          <Dialog title="The skill was not added" onClose={reset}>
            <ErrorNotice error={error} />
          </Dialog>
        )
      )}
    </>
  );
}

export function EnableSwitch({ skill, showsState = false }: { skill: Skill; showsState?: boolean }) {
  const { api, me } = useSession();
  const change = useWrite((enabled: boolean) => api.skills.update(skill.id, { enabled }));
  if (!canToggle(me, skill)) return <span className="small muted">{skill.enabled ? 'Enabled' : 'Disabled'}</span>;
  const isOn = change.isPending ? change.variables : skill.enabled;
  const state = isOn ? 'Enabled' : 'Disabled';
  return (
    <>
      <Checkbox
        role="switch"
        aria-label={`Enable /${skill.slug}`}
        {...(showsState ? { label: state } : { title: state })}
        checked={isOn}
        onChange={change.mutate}
      />
      {change.error && (
        <Dialog title={`/${skill.slug} was not changed`} onClose={change.reset}>
          <ErrorNotice error={change.error} />
        </Dialog>
      )}
    </>
  );
}
