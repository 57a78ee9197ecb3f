import type { Command } from 'commander';
import { SkillogError, type Subscription } from '#client';
import { normalUrl } from '../session/connection.js';
import { clientCommand, commandGroup } from '../arguments/declare.js';
import { Failure } from '../terminal/failure.js';
import { asOperator, type CommonOptions, type Session } from '../session/session.js';
import { type ListView, printList } from '../terminal/list.js';
import { report, say } from '../terminal/output.js';

export const DEFAULT_ORG = 'default';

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

/** Why skills of this subscription are not here, a line for each. */
export function obstaclesOf({ url, lastError, clashes, refused }: Subscription): string[] {
  return [
    ...(lastError === null ? [] : [`warning: ${url}: ${lastError}`]),
    ...[...clashes, ...refused].map(({ slug, reason }) => `warning: /${slug} from ${url} was not taken. ${reason}`),
  ];
}

const list = () =>
  clientCommand('list', "List an org's subscriptions with their status", 'skillog subscription list --org acme')
    .option('--org <org>', `for the operator; otherwise ${DEFAULT_ORG}, or an admin's own org`)
    .action((options: CommonOptions & { org?: string }) =>
      asOperator(options, async (session) => {
        const subscriptions = await subscriptionsOf(session, options.org);
        await printList(options, subscriptions, SUBSCRIPTIONS);
        if (!options.json) say(...subscriptions.flatMap(obstaclesOf));
      }),
    );

async function subscriptionsOf({ client }: Session, org: string | undefined): Promise<Subscription[]> {
  try {
    return await client.subscriptions.list(org ?? DEFAULT_ORG).all();
  } catch (error) {
    if (org !== undefined || !(error instanceof SkillogError && error.code === 'forbidden')) throw error;
    return client.subscriptions.listOwn().all();
  }
}

const remove = () =>
  clientCommand(
    'remove',
    "End a subscription and delete its skills, with the operator's key",
    'skillog subscription remove https://skills.example.com',
  )
    .argument('<subscription>', 'its id or URL')
    .option('--org <org>', 'the org that has it', DEFAULT_ORG)
    .action((named: string, options: CommonOptions & { org: string }) =>
      asOperator(options, async ({ client }) => {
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
      }),
    );
