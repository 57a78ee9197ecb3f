import type { Command } from 'commander';
import type { Workspace, WorkspaceRole } from '#client';
import { clientCommand, commandGroup, WORKSPACE_ROLES } from '../arguments/declare.js';
import type { CommonOptions } from '../session/session.js';
import { printList } from '../terminal/list.js';
import { Failure, report } from '../terminal/output.js';
import { findOrCreate } from './member.js';

export function workspaceCommand(): Command {
  const commands = [create(), set(), list(), members(), addMember(), removeMember()];
  const description = 'Manage workspaces and who is in them';
  return commandGroup('workspace', description, 'skillog workspace create support', commands);
}

type Settings = CommonOptions & { name?: string; publishes?: boolean };

const PUBLISHES = 'let its editors maintain global skills';

const reportReady = (options: Settings, { id, name, publishes }: Workspace) =>
  report(
    options,
    { id, name, publishes },
    `The workspace ${id} is ready, named "${name}".${publishes ? ' It publishes.' : ''}`,
  );

const create = () =>
  clientCommand('create', 'Create a workspace')
    .example("skillog workspace create support --name 'Help desk'")
    .argument('<workspace>', 'its id: a slug')
    .option('--name <text>', 'the name that people see')
    .option('--publishes', PUBLISHES)
    .asMember(async ({ client: { workspaces } }, id: string, options: Settings) => {
      const { name, publishes } = options;
      const createOnly = () => workspaces.set(id, { name, publishes }, { ifExists: false });
      const workspace = await findOrCreate(workspaces.list(), (each) => each.id === id, createOnly);
      if (name !== undefined && name !== workspace.name) {
        throw new Failure(
          `The workspace ${id} exists already, named "${workspace.name}".`,
          `Choose another id, or rename it: skillog workspace set ${id} --name NAME`,
        );
      }
      if (publishes && !workspace.publishes) {
        throw new Failure(
          `The workspace ${id} exists already, and does not publish.`,
          `Choose another id, or let it publish: skillog workspace set ${id} --publishes`,
        );
      }
      reportReady(options, workspace);
    });

const set = () =>
  clientCommand('set', 'Rename a workspace or say whether it publishes, or create it')
    .example("skillog workspace set support --name 'Help desk'")
    .argument('<workspace>', 'its id: a slug')
    .option('--name <text>', 'the name that people see')
    .option('--publishes', PUBLISHES)
    .option('--no-publishes', 'undo --publishes; its global skills stay, and only admins can change them')
    .asMember(async ({ client }, id: string, options: Settings) =>
      reportReady(options, await client.workspaces.set(id, { name: options.name, publishes: options.publishes })),
    );

const list = () =>
  clientCommand('list', 'List your workspaces')
    .example('skillog workspace list')
    .asMember(async ({ client }, options: CommonOptions) => {
      const workspaces = await client.workspaces.list().all();
      const publishing = { PUBLISHES: ({ publishes }: Workspace) => (publishes ? 'yes' : 'no') };
      await printList(options, workspaces, {
        columns: {
          WORKSPACE: ({ id }) => id,
          'YOUR ROLE': ({ role }) => role,
          NAME: ({ name }) => name,
          ...(workspaces.some(({ publishes }) => publishes) && publishing),
        },
        whenEmpty: 'You are in no workspace. An admin can make one with `skillog workspace create ID`.',
      });
    });

const members = () =>
  clientCommand('members', "List a workspace's members")
    .example('skillog workspace members support')
    .argument('<workspace>', 'its id')
    .asMember(({ client }, id: string, options: CommonOptions) =>
      printList(options, client.workspaces.listMembers(id), {
        columns: { USER: ({ userId }) => userId, ROLE: ({ role }) => role },
        whenEmpty: `Only the org's admins are in it. Add others with \`skillog workspace add-member ${id} USER\`.`,
      }),
    );

const addMember = () =>
  clientCommand('add-member', 'Add a member of the org to a workspace, or change their role in it')
    .example('skillog workspace add-member support user@example.com --role editor')
    .argument('<workspace>', 'its id')
    .argument('<user>', 'their user id')
    .choice('--role <role>', 'without it, a newcomer is a viewer and others keep theirs', WORKSPACE_ROLES)
    .asMember(async ({ client }, id: string, userId: string, options: CommonOptions & { role?: WorkspaceRole }) => {
      const { workspaces } = client;
      const { role } = options;
      const create = () => workspaces.setMember(id, userId, { role: 'viewer' }, { ifExists: false });
      const member = role
        ? await workspaces.setMember(id, userId, { role })
        : await findOrCreate(workspaces.listMembers(id), (each) => each.userId === userId, create);
      report(options, member, `${member.userId} is in ${member.workspaceId} as ${member.role}.`);
    });

const removeMember = () =>
  clientCommand('remove-member', 'Take a member out of a workspace')
    .example('skillog workspace remove-member support user@example.com')
    .argument('<workspace>', 'its id')
    .argument('<user>', 'their user id')
    .asMember(async ({ client }, workspaceId: string, userId: string, options: CommonOptions) => {
      await client.workspaces.removeMember(workspaceId, userId);
      report(options, { workspaceId, userId }, `Removed ${userId} from ${workspaceId}.`);
    });
