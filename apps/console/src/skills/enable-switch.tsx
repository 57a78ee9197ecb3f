import type { Skill } from '#client';
import { canSwitch } from '../session/rights.js';
import { useSession } from '../session/session.js';
import { Dialog } from '../ui/dialog.js';
import { Failure } from '../ui/failure.js';
import { Checkbox } from '../ui/form.js';
import { useChange } from '../ui/use-change.js';

export function EnableSwitch({ skill, showsState = false }: { skill: Skill; showsState?: boolean }) {
  const { api, me } = useSession();
  const change = useChange((enabled: boolean) => api.skills.update(skill.id, { enabled }));
  if (!canSwitch(me, skill)) return <span className="small muted">{skill.enabled ? 'Enabled' : 'Disabled'}</span>;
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
          <Failure error={change.error} />
        </Dialog>
      )}
    </>
  );
}
