import type { Command } from 'commander';
import type { FeedItem } from '#client';
import { clientCommand, onBehalfOf } from '../arguments/declare.js';
import { asMember, type CommonOptions, type Session } from '../session/session.js';
import { printEvents } from '../terminal/events.js';
import { printJson, say } from '../terminal/output.js';

interface Options extends CommonOptions {
  after?: string;
  follow?: boolean;
}

export function feedCommand(): Command {
  return clientCommand(
    'feed',
    'List the changes to the skills that you can see',
    'skillog feed',
    'skillog feed --follow',
  )
    .option('--after <cursor>', 'only changes after this cursor, or this seq')
    .option('--follow', 'go on with new changes until interrupted; with --json, one object a line')
    .addOption(onBehalfOf())
    .action((options: Options) => asMember(options, (session) => list(session, options)));
}

async function list({ user: { feed } }: Session, options: Options): Promise<void> {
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
