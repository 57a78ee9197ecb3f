import { Argument, type Command } from 'commander';
import type { Tier } from '#client';
import { clientCommand, commandGroup, TIERS } from '../arguments/declare.js';
import type { CommonOptions } from '../session/session.js';
import { printList } from '../terminal/list.js';
import { printJson, printSecret, printText, report, shellWord } from '../terminal/output.js';

export function orgCommand(): Command {
  const commands = [create(), list(), setTier(), adminKey()];
  const description = "Manage orgs, with the operator's key";
  return commandGroup('org', description, 'skillog org set-tier default enterprise', commands);
}

const create = () =>
  clientCommand('create', "Create an org and print its first admin's key")
    .example('skillog org create acme --admin admin@example.com')
    .argument('<org>', 'its id: a slug')
    .requiredOption('--admin <user>', 'the user id of its first admin')
    .choice('--tier <tier>', 'community unless given', TIERS)
    .asOperator(async ({ client }, id: string, options: CommonOptions & { admin: string; tier?: Tier }) => {
      const { admin, tier } = options;
      const org = await client.orgs.create({ id, admin, tier });
      printSecret(options, org, {
        key: org.adminKey,
        done: `Created the ${org.tier} org ${org.id}, with ${admin} as its admin.`,
        remedy: `Make another: skillog org admin-key ${org.id} ${shellWord(admin)}`,
      });
    });

const list = () =>
  clientCommand('list', 'List the orgs')
    .example('skillog org list')
    .asOperator(({ client }, options: CommonOptions) =>
      printList(options, client.orgs.list(), {
        columns: { ORG: ({ id }) => id, TIER: ({ tier }) => tier, CREATED: ({ createdAt }) => createdAt },
        whenEmpty: 'There are no orgs. Make one with `skillog org create ORG --admin USER`.',
      }),
    );

const setTier = () =>
  clientCommand('set-tier', "Change an org's tier, and so its quota")
    .example('skillog org set-tier default enterprise')
    .argument('<org>', 'its id')
    .addArgument(new Argument('<tier>', 'the new tier').choices(TIERS))
    .asOperator(async ({ client }, id: string, tier: Tier, options: CommonOptions) => {
      const org = await client.orgs.update(id, { tier });
      report(options, org, `The org ${org.id} is on the ${org.tier} tier.`);
    });

const adminKey = () =>
  clientCommand('admin-key', 'Print a new admin key, after one was lost')
    .example('skillog org admin-key acme admin@example.com')
    .argument('<org>', 'its id')
    .argument('<user>', "the admin's user id")
    .asOperator(async ({ client }, id: string, userId: string, options: CommonOptions) => {
      const issued = await client.orgs.createAdminKey(id, { userId });
      printSecret(options, issued, {
        key: issued.key,
        done: `Created the key ${issued.id} for ${userId}, admin of ${id}.`,
        remedy: 'Run this command again.',
      });
    });

export function quotaCommand(): Command {
  return clientCommand('quota', 'Show how many skills the org has, and may have')
    .example('skillog quota')
    .asMember(async ({ client }, options: CommonOptions) => {
      const quota = await client.quota();
      if (options.json) printJson(quota);
      else printText(`Custom skills: ${quota.current} of ${quota.limit ?? 'unlimited'} (${quota.tier} tier)`);
    });
}
