import { setTimeout as sleep } from 'node:timers/promises';
import type { Command } from 'commander';
import { SkillogError, type Subscription } from '#client';
import { clientCommand, commandGroup } from '../arguments/declare.js';
import { readSecret } from '../files/read-text.js';
import { slugOf } from '../lookup/find-skill.js';
import { normalUrl } from '../session/connection.js';
import type { CommonOptions, Session } from '../session/session.js';
import { io } from '../terminal/io.js';
import { type ListView, printList } from '../terminal/list.js';
import { Failure, printJson, report, say } from '../terminal/output.js';

const FIRST_SYNC_MS = 5000;
const POLL_MS = 100;

interface Options extends CommonOptions {
  org: string;
  slug?: string[];
  key?: string;
}

export function subscribeCommand(): Command {
  return clientCommand('subscribe', "Follow another registry's global skills, with the operator's key")
    .example('skillog subscribe https://skills.example.com < publisher.key')
    .example('skillog subscribe https://skills.example.com --org acme --slug translate review --key "$KEY"')
    .argument('<url>', "the other registry's address")
    .option('--org <org>', 'the org here that gets the skills', DEFAULT_ORG)
    .option('--slug <slugs...>', 'only these skills')
    .option('--key <key>', "a member's key at the other registry; otherwise SKILLOG_PUBLISHER_KEY, or standard input")
    .asOperator(subscribe);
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
    ...warningsAbout(subscription),
  );
}

async function publisherKey({ key = io.env.SKILLOG_PUBLISHER_KEY ?? '' }: Options): Promise<string> {
  const text = await readSecret(key);
  if (text !== '') return text;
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

const DEFAULT_ORG = 'default';

const SUBSCRIPTIONS: ListView<Subscription> = {
  columns: {
    ID: ({ id }) => id,
    URL: ({ url }) => url,
    PUBLISHER: ({ org }) => org,
    SKILLS: ({ skills }) => String(skills),
    STATE: ({ state, lag }) => (state === 'following' ? state : `${state} for ${Math.round(lag)} s`),
  },
  whenEmpty: 'There are no subscriptions. `skillog subscribe --help` shows how to make one.',
};

export function subscriptionCommand(): Command {
  const description = 'See and end subscriptions to other registries';
  return commandGroup('subscription', description, 'skillog subscription list', [list(), remove()]);
}

/** One warning for each error of a subscription, and for each skill that it could not copy. */
function warningsAbout({ url, lastError, clashes, refused }: Subscription): string[] {
  return [
    ...(lastError === null ? [] : [`warning: ${url}: ${lastError}`]),
    ...[...clashes, ...refused].map(({ slug, reason }) => `warning: /${slug} from ${url} was not taken. ${reason}`),
  ];
}

const list = () =>
  clientCommand('list', "List an org's subscriptions with their status")
    .example('skillog subscription list --org acme')
    .option('--org <org>', `for the operator; otherwise ${DEFAULT_ORG}, or an admin's own org`)
    .asOperator(async (session, options: CommonOptions & { org?: string }) => {
      const subscriptions = await subscriptionsOf(session, options.org);
      await printList(options, subscriptions, SUBSCRIPTIONS);
      if (!options.json) say(...subscriptions.flatMap(warningsAbout));
    });

async function subscriptionsOf({ client }: Session, org: string | undefined): Promise<Subscription[]> {
  try {
    return await client.subscriptions.list(org ?? DEFAULT_ORG).all();
  } catch (error) {
    if (org !== undefined || !(error instanceof SkillogError && error.code === 'forbidden')) throw error;
    return client.subscriptions.listOwn().all();
  }
}

const remove = () =>
  clientCommand('remove', "End a subscription and delete its skills, with the operator's key")
    .example('skillog subscription remove https://skills.example.com')
    .argument('<subscription>', 'its id or URL')
    .option('--org <org>', 'the org that has it', DEFAULT_ORG)
    .asOperator(async ({ client }, named: string, options: CommonOptions & { org: string }) => {
      const all = await client.subscriptions.list(options.org).all();
      const [found, ...others] = all.filter(({ id, url }) => id === named || url === normalUrl(named));
      if (found === undefined || others.length > 0) {
        throw new Failure(
          `The org ${options.org} has ${found ? 'several subscriptions to' : 'no subscription'} "${named}".`,
          ...all.map(({ id, url, org }) => `  ${id}  ${url}, org ${org}`),
        );
      }
      const { id, url, skills } = found;
      await client.subscriptions.remove(options.org, id);
      report(options, { id, url }, `Ended the subscription to ${url}, and deleted its skills (${skills}).`);
    });
