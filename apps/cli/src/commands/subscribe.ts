import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import type { Subscription } from '#client';
import { clientCommand } from '../arguments/declare.js';
import { Failure } from '../terminal/failure.js';
import { slugOf } from '../lookup/find-skill.js';
import { readText } from '../files/read-text.js';
import { asOperator, type CommonOptions, type Session } from '../session/session.js';
import { io } from '../terminal/io.js';
import { printJson, say } from '../terminal/output.js';
import { DEFAULT_ORG, obstaclesOf } from './subscription.js';

const FIRST_SYNC_MS = 5000;
const POLL_MS = 100;

interface Options extends CommonOptions {
  org: string;
  slug?: string[];
  key?: string;
}

export function subscribeCommand(): Command {
  return clientCommand(
    'subscribe',
    "Follow another registry's global skills, with the operator's key",
    'skillog subscribe https://skills.example.com < publisher.key',
    'skillog subscribe https://skills.example.com --org acme --slug translate review --key "$KEY"',
  )
    .argument('<url>', "the other registry's address")
    .option('--org <org>', 'the org here that gets the skills', DEFAULT_ORG)
    .option('--slug <slugs...>', 'only these skills')
    .option('--key <key>', "a member's key at the other registry; otherwise SKILLOG_PUBLISHER_KEY, or standard input")
    .action((url: string, options: Options) => asOperator(options, (session) => subscribe(session, url, options)));
}

async function subscribe(session: Session, url: string, options: Options): Promise<void> {
  const wanted = { url, key: await publisherKey(options), slugs: options.slug?.map(slugOf) };
  const made = await session.client.subscriptions.create(options.org, wanted);
  const subscription = await afterFirstSync(session, options.org, made);
  const { id, state, skills, lastError } = subscription;
  const org = options.org === DEFAULT_ORG ? '' : ` --org ${options.org}`;

  if (options.json) printJson(subscription);
  if (state === 'failing') {
    throw new Failure(
      `The subscription is saved, but it is failing: ${lastError ?? ''}`,
      `It goes on trying. Subscribe again to change the key, or end it: skillog subscription remove ${id}${org}`,
    );
  }
  if (options.json) return;
  say(
    `The org ${options.org} follows ${subscription.url}: ${skills} ${skills === 1 ? 'skill has' : 'skills have'} arrived.`,
    ...(state === 'syncing' ? [`It is still syncing. See how far it is: skillog subscription list${org}`] : []),
    ...obstaclesOf(subscription),
  );
}

async function publisherKey({ key = io.env.SKILLOG_PUBLISHER_KEY ?? '' }: Options): Promise<string> {
  // A terminal would show the key as it is typed.
  const text = key === '-' || (key === '' && !io.stdin.isTTY) ? await readText('-') : key;
  if (text.trim() !== '') return text.trim();
  throw new Failure(
    "Give a member's key at the other registry: by --key, in SKILLOG_PUBLISHER_KEY, or on standard input.",
    'This makes one, when it is run against that registry: skillog key create --read-only',
  );
}

async function afterFirstSync({ client }: Session, org: string, made: Subscription): Promise<Subscription> {
  const deadline = performance.now() + FIRST_SYNC_MS;
  for (;;) {
    await sleep(POLL_MS);
    const current = (await client.subscriptions.list(org).all()).find(({ id }) => id === made.id);
    if (current === undefined) throw new Failure('The subscription was made, and someone has ended it since.');
    if (current.state !== 'syncing' || performance.now() > deadline) return current;
  }
}
