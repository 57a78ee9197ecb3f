import type { Command } from 'commander';
import { clientCommand } from '../arguments/declare.js';
import { findSkill, withSkillArgument, placeOf, type SkillSelector } from '../lookup/find-skill.js';
import { asMember } from '../session/session.js';
import { report } from '../terminal/output.js';

export function deleteCommand(): Command {
  const command = clientCommand('delete', 'Delete a skill and free its slug', 'skillog delete greet');
  return withSkillArgument(command).action((named: string, options: SkillSelector) =>
    asMember(options, async (session) => {
      const skill = await findSkill(session, named, options);
      const { id, slug, version } = skill;
      await session.user.skills.delete(id, { ifVersion: version });
      report(options, { id, slug }, `Deleted /${slug} (${placeOf(skill)}).`);
    }),
  );
}

export function restoreCommand(): Command {
  const command = clientCommand('restore', 'Undo the deletion of a skill', 'skillog restore greet');
  return withSkillArgument(command).action((named: string, options: SkillSelector) =>
    asMember(options, async (session) => {
      const { id } = await findSkill(session, named, options, 'deleted');
      const skill = await session.user.skills.restore(id);
      report(options, skill, `Restored /${skill.slug} (${placeOf(skill)}), as version ${skill.version}.`);
    }),
  );
}
