import { type Command, InvalidArgumentError } from 'commander';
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
  expires?: string;
}

export function keyCommand(): Command {
  return commandGroup('key', 'Manage API keys', 'skillog key create --name laptop', [create(), list(), revoke()]);
}

const create = () =>
  clientCommand('create', 'Create a key and print it, once')
    .example('skillog key create user@example.com --name laptop --expires 30d')
    .example('skillog key create --service --name chat --guests general,support')
    .argument('[user]', 'whose key it is; yours unless given')
    .option('--name <text>', 'what it is for')
    .option(
      '--expires <when>',
      'days or hours from now, as in 30d or 12h, or a date or a time with its zone',
      expiryTime,
    )
    .option('--read-only', 'it can read and call, but change nothing')
    .option('--service', "a chat back end's key, which acts on behalf of users")
    .option('--guests <workspaces>', 'where a service key may call for non-members; comma-separated', repeated)
    .asMember(async ({ client }, userId: string | undefined, options: CreateOptions) => {
      const issued = await client.keys.create(newKey(userId, options));
      printSecret(options, issued, {
        key: issued.key,
        done: `Created the key ${issued.id} for ${holderOf(issued)}.${issued.expiresAt ? ` It expires at ${issued.expiresAt}.` : ''}`,
        remedy: `Run \`skillog key revoke ${issued.id}\`, then create another.`,
      });
    });

const HOUR_MS = 3_600_000;

/** A date alone means the start of that day in UTC. The server checks that a date or a time exists. */
function expiryTime(text: string): string {
  const [, count, unit] = /^(\d{1,5})([dh])$/i.exec(text) ?? [];
  if (unit) return new Date(Date.now() + Number(count) * HOUR_MS * (/d/i.test(unit) ? 24 : 1)).toISOString();
  if (!/^\d{4}-\d\d-\d\d/.test(text)) throw new InvalidArgumentError('Write it as 30d, 12h or 2030-01-31.');
  return /t/i.test(text) ? text : `${text}T00:00:00Z`;
}

function newKey(userId: string | undefined, options: CreateOptions): NewKey {
  const { service, name, readOnly, guests, expires: expiresAt } = options;
  if (!service) {
    if (guests) throw new Failure('--guests goes with --service.');
    return { userId, name, readOnly, expiresAt };
  }
  if (userId !== undefined) throw new Failure('A service key belongs to no user: leave out the user or --service.');
  if (name === undefined) throw new Failure('A service key needs a --name.');
  return { service, name, readOnly, expiresAt, guests: guests?.flatMap((ids) => ids.split(/[\s,]+/)).filter(Boolean) };
}

const holderOf = ({ userId, guests }: Key) =>
  userId ?? (guests.length > 0 ? `a service, with guests in ${guests.join(', ')}` : 'a service');

function expiryOf({ expiresAt }: Key): string {
  if (expiresAt === null) return 'never';
  return Date.parse(expiresAt) > Date.now() ? expiresAt : 'expired';
}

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
          EXPIRES: expiryOf,
          'LAST USED': ({ lastUsedAt = 'unknown' }) => lastUsedAt ?? '-',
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
