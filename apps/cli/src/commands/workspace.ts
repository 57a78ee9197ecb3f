import type { Command } from 'commander';
import type { WorkspaceRole } from '#client';
import { WORKSPACE_ROLES } from '../choices.js';
import { currentRole } from '../current-role.js';
import { choice, clientCommand, commandGroup } from '../declare.js';
import { asMember, type CommonOptions } from '../session.js';
import { printList } from '../terminal/list.js';
import { report } from '../terminal/output.js';

export function workspaceCommand(): Command {
  const commands = [create(), list(), members(), addMember(), removeMember()];
  return commandGroup(
    'workspace',
    'Manage workspaces and who is in them',
    'skillog workspace create support',
    commands,
  );
}

const create = () =>
  clientCommand('create', 'Create a workspace, or rename one', "skillog workspace create support --name 'Help desk'")
    .alias('set')
    .argument('<workspace>', 'its id: a slug')
    .option('--name <text>', 'the name that people see')
    .action((id: string, options: CommonOptions & { name?: string }) =>
      asMember(options, async ({ client }) => {
        const workspace = await client.workspaces.set(id, { name: options.name });
        report(options, workspace, `The workspace ${workspace.id} is ready, named "${workspace.name}".`);
      }),
    );

const list = () =>
  clientCommand('list', 'List your workspaces', 'skillog workspace list').action((options: CommonOptions) =>
    asMember(options, ({ client }) =>
      printList(options, client.workspaces.list(), {
        columns: { WORKSPACE: ({ id }) => id, 'YOUR ROLE': ({ role }) => role, NAME: ({ name }) => name },
        whenEmpty: 'You are in no workspace. An admin can make one with `skillog workspace create ID`.',
      }),
    ),
  );

const members = () =>
  clientCommand('members', "List a workspace's members", 'skillog workspace members support')
    .argument('<workspace>', 'its id')
    .action((id: string, options: CommonOptions) =>
      asMember(options, ({ client }) =>
        printList(options, client.workspaces.listMembers(id), {
          columns: { USER: ({ userId }) => userId, ROLE: ({ role }) => role },
          whenEmpty: `Only the org's admins are in it. Add others with \`skillog workspace add-member ${id} USER\`.`,
        }),
      ),
    );

const addMember = () =>
  clientCommand(
    'add-member',
    'Add a member of the org to a workspace, or change their role in it',
    'skillog workspace add-member support user@example.com --role editor',
  )
    .argument('<workspace>', 'its id')
    .argument('<user>', 'their user id')
    .addOption(choice('--role <role>', 'without it, a newcomer is a viewer and others keep theirs', WORKSPACE_ROLES))
    .action((id: string, userId: string, options: CommonOptions & { role?: WorkspaceRole }) =>
      asMember(options, async ({ client: { workspaces } }) => {
        const role = options.role ?? (await currentRole(workspaces.listMembers(id), userId)) ?? 'viewer';
        const member = await workspaces.setMember(id, userId, { role });
        report(options, member, `${member.userId} is in ${member.workspaceId} as ${member.role}.`);
      }),
    );

const removeMember = () =>
  clientCommand(
    'remove-member',
    'Take a member out of a workspace',
    'skillog workspace remove-member support user@example.com',
  )
    .argument('<workspace>', 'its id')
    .argument('<user>', 'their user id')
    .action((workspaceId: string, userId: string, options: CommonOptions) =>
      asMember(options, async ({ client }) => {
        await client.workspaces.removeMember(workspaceId, userId);
        report(options, { workspaceId, userId }, `Removed ${userId} from ${workspaceId}.`);
      }),
    );
