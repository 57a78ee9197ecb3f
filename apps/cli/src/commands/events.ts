import type { Command } from 'commander';
import { clientCommand, seqNumber } from '../arguments/declare.js';
import { findSkill, narrowingASkill, type WhichSkill } from '../lookup/find-skill.js';
import { asMember, type Session } from '../session/session.js';
import { printEvents } from '../terminal/events.js';
import { printJson, say } from '../terminal/output.js';

interface Options extends WhichSkill {
  skill?: string;
  actor?: string;
  type?: string;
  after?: number;
  follow?: boolean;
}

export function eventsCommand(): Command {
  const command = clientCommand(
    'events',
    'List everything that happened in the org, oldest first; for admins',
    'skillog events --skill greet',
    'skillog events --type KeyIssued --after 120 --follow',
  )
    .option('--skill <skill>', 'only the events of this skill, by slug or id')
    .option('--actor <user>', 'only what this user did')
    .option('--type <type>', 'only events of this type, such as SkillPatched')
    .option('--after <seq>', 'only events after this one', seqNumber)
    .option('--follow', 'go on with new events until interrupted; with --json, one object a line');
  return narrowingASkill(command).action((options: Options) => asMember(options, (session) => list(session, options)));
}

async function list(session: Session, options: Options): Promise<void> {
  const { events } = session.client;
  const { skill, actor, type, after, follow, json } = options;
  const skillId = skill === undefined ? undefined : (await findSkill(session, skill, options, 'ever')).id;
  const filter = { skillId, actor, type, after };
  if (follow) await printEvents(options, (signal) => events.follow({ ...filter, signal }));
  else if (json) printJson({ items: await events.list(filter).all() });
  else if ((await printEvents(options, (signal) => events.list({ ...filter, signal }))) === 0) say('No events match.');
}
