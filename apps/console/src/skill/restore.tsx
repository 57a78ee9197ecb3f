import type { Skill } from '#client';
import { canWrite } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { AddButton } from '../skills/controls.js';

/** Restores a deleted skill. If its slug is taken by now, it offers a copy under another one. */
export function RestoreButton({ skill, ...button }: { skill: Skill; 'aria-label'?: string }) {
  const { api, me } = useSession();
  if (!canWrite(me) || skill.erased) return null;
  const { id, version, scope, workspaceId, ownerId, maintainer } = skill;
  const copyHint =
    `The copy has the text and files of its last version, ${version}, even if that was a draft, and no history or labels.` +
    (ownerId === null || ownerId === me.userId ? '' : ' It is your own personal skill.');
  const add = (slug?: string) =>
    slug === undefined
      ? api.skills.restore(id, { ifVersion: version })
      : api.skills.fork(id, { slug, scope, workspaceId, maintainer });
  return (
    <AddButton {...button} wanted={skill} copyHint={copyHint} add={add}>
      Restore
    </AddButton>
  );
}
