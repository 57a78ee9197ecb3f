import type { Skill } from '#client';
import { MoveLosses } from '../editor/placement.js';
import { MoveEffect } from '../reviews/rules.js';
import type { Placement } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { Field, Select } from '../ui/form.js';
import { SkillDialog } from './skill-dialog.js';

const maintainedBy = (id: string): Placement => ({ scope: 'global', workspaceId: null, maintainer: id || undefined });

/** Lets an admin give a global skill to another workspace that publishes, or to none. */
export function HandOver({ skill }: { skill: Skill }) {
  const { api, me } = useSession();
  const publishers = me.workspaces.filter(({ publishes }) => publishes).map(({ id }) => [id, id] as const);
  const options = [...publishers, ['', 'None: admins only'] as const].filter(([id]) => id !== (skill.maintainer ?? ''));
  if (options[0] === undefined) return null;
  return (
    <SkillDialog
      skill={skill}
      title={`Hand /${skill.slug} over`}
      submitLabel="Hand over"
      initial={{ to: options[0][0] }}
      write={({ to }, unchanged) => api.skills.update(skill.id, { scope: 'global', maintainer: to || null }, unchanged)}
      trigger={(open) => <button onClick={open}>Hand over</button>}
    >
      {({ to }, change) => (
        <>
          <Field label="New maintainer" hint="Admins, and the editors of the maintainer, can edit the skill.">
            <Select value={to} options={options} onChange={(to) => change({ to })} />
          </Field>
          <MoveLosses skill={skill} to={maintainedBy(to)} />
          <MoveEffect skill={skill} to={maintainedBy(to)} />
        </>
      )}
    </SkillDialog>
  );
}
