import type { Command } from 'commander';
import { clientCommand } from '../arguments/declare.js';
import { findSkill, namingASkill, placeOf, type WhichSkill } from '../lookup/find-skill.js';
import { asMember } from '../session/session.js';
import { report } from '../terminal/output.js';

export function restoreCommand(): Command {
  const command = clientCommand('restore', 'Undo the deletion of a skill', 'skillog restore greet');
  return namingASkill(command).action((named: string, options: WhichSkill) =>
    asMember(options, async (session) => {
      const { id } = await findSkill(session, named, options, 'deleted');
      const skill = await session.user.skills.restore(id);
      report(options, skill, `Restored /${skill.slug} (${placeOf(skill)}), as version ${skill.version}.`);
    }),
  );
}
