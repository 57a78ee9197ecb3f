import type { Command } from 'commander';
import type { FeedItem } from '#client';
import { clientCommand, seqNumber } from '../arguments/declare.js';
import { findSkill, type SkillSelector } from '../lookup/find-skill.js';
import type { CommonOptions, Session } from '../session/session.js';
import { printEvents } from '../terminal/events.js';
import { printJson, say } from '../terminal/output.js';

interface EventOptions extends SkillSelector {
  skill?: string;
  actor?: string;
  type?: string;
  after?: number;
  follow?: boolean;
}

export function eventsCommand(): Command {
  return clientCommand('events', 'List everything that happened in the org, oldest first; for admins and auditors')
    .example('skillog events --skill greet')
    .example('skillog events --type KeyIssued --after 120 --follow')
    .option('--skill <skill>', 'only the events of this skill, by slug or id')
    .option('--actor <user>', 'only what this user did')
    .option('--type <type>', 'only events of this type, such as SkillPatched')
    .option('--after <seq>', 'only events after this one', seqNumber)
    .option('--follow', 'go on with new events until interrupted; with --json, one object a line')
    .skillFilters()
    .asMember(listEvents);
}

async function listEvents(session: Session, options: EventOptions): Promise<void> {
  const { events } = session.client;
  const { skill, actor, type, after, follow, json } = options;
  const skillId = skill === undefined ? undefined : (await findSkill(session, skill, options, 'ever')).id;
  const filter = { skillId, actor, type, after };
  if (follow) await printEvents(options, (signal) => events.follow({ ...filter, signal }));
  else if (json) printJson({ items: await events.list(filter).all() });
  else if ((await printEvents(options, (signal) => events.list({ ...filter, signal }))) === 0) say('No events match.');
}

interface FeedOptions extends CommonOptions {
  after?: string;
  follow?: boolean;
}

export function feedCommand(): Command {
  return clientCommand('feed', 'List the changes to the skills that you can see')
    .example('skillog feed')
    .example('skillog feed --follow')
    .option('--after <cursor>', 'only changes after this cursor, or this seq')
    .option('--follow', 'go on with new changes until interrupted; with --json, one object a line')
    .onBehalfOf()
    .asMember(listFeed);
}

async function listFeed({ user: { feed } }: Session, options: FeedOptions): Promise<void> {
  let cursor = options.after;
  async function* changes(signal?: AbortSignal): AsyncGenerator<FeedItem> {
    for (let hasMore = true; hasMore;) {
      const page = await feed.page({ after: cursor, signal });
      yield* page.items;
      [cursor, hasMore] = [page.cursor, page.next !== null];
    }
  }

  if (options.follow) {
    await printEvents(options, (signal) => feed.follow({ after: cursor, signal }));
  } else if (options.json) {
    const items: FeedItem[] = [];
    for await (const item of changes()) items.push(item);
    printJson({ items, cursor });
  } else {
    await printEvents(options, changes);
    say(`To see only later changes: skillog feed --after ${cursor ?? ''}`);
  }
}
