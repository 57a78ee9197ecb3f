import type { Command } from 'commander';
import { type Destination, placementFor, withDestination } from '../authoring/destination.js';
import { clientCommand } from '../arguments/declare.js';
import { findSkill, namingASkill, placeOf, slugOf, type WhichSkill, wordsFor } from '../lookup/find-skill.js';
import { asMember } from '../session/session.js';
import { report } from '../terminal/output.js';

export function forkCommand(): Command {
  const command = clientCommand(
    'fork',
    'Make an editable copy of a marketplace skill; it is personal unless you say where',
    'skillog fork translate',
    'skillog fork translate --slug translate-legal --to-scope global',
  );
  return withDestination(namingASkill(command), 'put the copy in')
    .option('--slug <slug>', "the copy's slug; otherwise the original's", slugOf)
    .action((named: string, options: WhichSkill & Destination & { slug?: string }) =>
      asMember(options, async (session) => {
        const original = await findSkill(session, named, options);
        const fork = { slug: options.slug, ...(await placementFor(session, options)) };
        const copy = await session.user.skills.fork(original.id, fork);
        const edit = `skillog edit ${wordsFor(copy, copy.slug === original.slug)}`;
        report(options, copy, `Forked /${original.slug} as /${copy.slug} (${placeOf(copy)}). Change it: ${edit}`);
      }),
    );
}
