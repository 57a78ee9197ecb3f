import type { Command } from 'commander';
import { type OrgRole, SkillogError } from '#client';
import { clientCommand, commandGroup, ORG_ROLES } from '../arguments/declare.js';
import type { CommonOptions } from '../session/session.js';
import { printList } from '../terminal/list.js';
import { report } from '../terminal/output.js';

export function memberCommand(): Command {
  const commands = [add(), list(), remove()];
  return commandGroup('member', "Manage the org's members", 'skillog member add user@example.com', commands);
}

const add = () =>
  clientCommand('add', 'Add a member, or change their role')
    .example('skillog member add user@example.com --role admin')
    .example('skillog member add audit@example.com --role auditor')
    .alias('set')
    .argument('<user>', 'their user id, such as an e-mail address')
    .choice('--role <role>', 'without it, a newcomer is a member and others keep theirs', ORG_ROLES)
    .asMember(async ({ client: { members } }, userId: string, options: CommonOptions & { role?: OrgRole }) => {
      const { role } = options;
      const create = () => members.set(userId, { role: 'member' }, { ifExists: false });
      const member = role
        ? await members.set(userId, { role })
        : await findOrCreate(members.list(), (each) => each.userId === userId, create);
      report(options, member, `${member.userId} is in the org as ${member.role}.`);
    });

const list = () =>
  clientCommand('list', 'List the members')
    .example('skillog member list')
    .asMember(({ client }, options: CommonOptions) =>
      printList(options, client.members.list(), {
        columns: { USER: ({ userId }) => userId, ROLE: ({ role }) => role },
        whenEmpty: 'There are no members.',
      }),
    );

const remove = () =>
  clientCommand('remove', 'Remove a member, with their keys and personal skills')
    .example('skillog member remove user@example.com')
    .argument('<user>', 'their user id')
    .asMember(async ({ client }, userId: string, options: CommonOptions) => {
      await client.members.remove(userId);
      report(options, { userId }, `Removed ${userId}, with their keys and personal skills.`);
    });

export const isConflict = (error: unknown): boolean =>
  error instanceof SkillogError && error.code === 'version_conflict';

/**
 * Returns the matching item of `list`, or else creates it. `create` must fail with a conflict if
 * the item exists. So adding a member twice cannot demote them, even if two admins do it at once.
 */
export async function findOrCreate<T>(
  list: AsyncIterable<T>,
  matches: (item: T) => boolean,
  create: () => Promise<T>,
): Promise<T> {
  async function find() {
    for await (const item of list) if (matches(item)) return item;
    return undefined;
  }
  try {
    return (await find()) ?? (await create());
  } catch (error) {
    const found = isConflict(error) ? await find() : undefined;
    if (found === undefined) throw error;
    return found;
  }
}
