import type { Command } from 'commander';
import { clientCommand, versionNumber } from '../arguments/declare.js';
import { findSkill, namingASkill, placeOf, type WhichSkill } from '../lookup/find-skill.js';
import { asMember } from '../session/session.js';
import { report } from '../terminal/output.js';

export function rollbackCommand(): Command {
  const command = clientCommand(
    'rollback',
    "Give a skill an earlier version's content, as a new version",
    "skillog rollback greet 2 --note 'Version 3 was too curt'",
  );
  return namingASkill(command)
    .argument('<version>', 'the version to go back to', versionNumber)
    .option('--note <text>', 'why, for the journal')
    .action((named: string, version: number, options: WhichSkill & { note?: string }) =>
      asMember(options, async (session) => {
        const skill = await findSkill(session, named, options);
        const to = { version, note: options.note };
        const saved = await session.user.versions.rollback(skill.id, to, { ifVersion: skill.version });
        const outcome = saved.version === skill.version ? 'stays at' : 'is now at';
        report(
          options,
          saved,
          `/${saved.slug} (${placeOf(saved)}) ${outcome} version ${saved.version}, with the content of version ${version}.`,
          ...(saved.labels.live === skill.labels.live ? [] : ['The label live has moved to it.']),
        );
      }),
    );
}
