import type { Command } from 'commander';
import type { Key, NewKey } from '#client';
import { clientCommand, commandGroup, repeated } from '../arguments/declare.js';
import type { CommonOptions } from '../session/session.js';
import { printList } from '../terminal/list.js';
import { Failure, printSecret, report } from '../terminal/output.js';

interface CreateOptions extends CommonOptions {
  name?: string;
  readOnly?: boolean;
  service?: boolean;
  guests?: string[];
}

export function keyCommand(): Command {
  return commandGroup('key', 'Manage API keys', 'skillog key create --name laptop', [create(), list(), revoke()]);
}

const create = () =>
  clientCommand('create', 'Create a key and print it, once')
    .example('skillog key create user@example.com --name laptop')
    .example('skillog key create --service --name chat --guests general,support')
    .argument('[user]', 'whose key it is; yours unless given')
    .option('--name <text>', 'what it is for')
    .option('--read-only', 'it can read and call, but change nothing')
    .option('--service', "a chat back end's key, which acts on behalf of users")
    .option('--guests <workspaces>', 'where a service key may call for non-members; comma-separated', repeated)
    .asMember(async ({ client }, userId: string | undefined, options: CreateOptions) => {
      const issued = await client.keys.create(newKey(userId, options));
      printSecret(options, issued, {
        key: issued.key,
        done: `Created the key ${issued.id} for ${holderOf(issued)}.`,
        remedy: `Run \`skillog key revoke ${issued.id}\`, then create another.`,
      });
    });

function newKey(userId: string | undefined, { service, name, readOnly, guests }: CreateOptions): NewKey {
  if (!service) {
    if (guests) throw new Failure('--guests goes with --service.');
    return { userId, name, readOnly };
  }
  if (userId !== undefined) throw new Failure('A service key belongs to no user: leave out the user or --service.');
  if (name === undefined) throw new Failure('A service key needs a --name.');
  return { service, name, readOnly, guests: guests?.flatMap((ids) => ids.split(/[\s,]+/)).filter(Boolean) };
}

const holderOf = ({ userId, guests }: Key) =>
  userId ?? (guests.length > 0 ? `a service, with guests in ${guests.join(', ')}` : 'a service');

const list = () =>
  clientCommand('list', "List your keys; for an admin, the org's")
    .example('skillog key list')
    .asMember(({ client }, options: CommonOptions) =>
      printList(options, client.keys.list(), {
        columns: {
          ID: ({ id }) => id,
          FOR: holderOf,
          ACCESS: ({ readOnly }) => (readOnly ? 'read-only' : 'read-write'),
          CREATED: ({ createdAt }) => createdAt,
          NAME: ({ name }) => name,
        },
        whenEmpty: 'There are no keys.',
      }),
    );

const revoke = () =>
  clientCommand('revoke', 'End a key at once')
    .example('skillog key revoke ID')
    .argument('<id>', 'its id, from `skillog key list`')
    .asMember(async ({ client }, id: string, options: CommonOptions) => {
      await client.keys.revoke(id);
      report(options, { id }, `Revoked the key ${id}.`);
    });
