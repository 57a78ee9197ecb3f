import type { Command } from 'commander';
import { clientCommand } from '../arguments/declare.js';
import { findSkill, namingASkill, placeOf, type WhichSkill } from '../lookup/find-skill.js';
import { asMember } from '../session/session.js';
import { report } from '../terminal/output.js';

export function deleteCommand(): Command {
  const command = clientCommand('delete', 'Delete a skill and free its slug', 'skillog delete greet');
  return namingASkill(command).action((named: string, options: WhichSkill) =>
    asMember(options, async (session) => {
      const skill = await findSkill(session, named, options);
      const { id, slug, version } = skill;
      await session.user.skills.delete(id, { ifVersion: version });
      report(options, { id, slug }, `Deleted /${slug} (${placeOf(skill)}).`);
    }),
  );
}
