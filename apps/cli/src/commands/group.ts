import type { Command } from 'commander';
import type { Group, Listing, OrgRole, SkillogClient, WorkspaceGroup, WorkspaceRole } from '#client';
import { clientCommand, commandGroup, ORG_ROLES, WORKSPACE_ROLES } from '../arguments/declare.js';
import type { CommonOptions } from '../session/session.js';
import { printList } from '../terminal/list.js';
import { Failure, report } from '../terminal/output.js';
import { findOrCreate } from './member.js';

type Options = CommonOptions & { workspace?: string; role?: OrgRole | WorkspaceRole };

const GROUP = "its name or id, exactly as a token's groups claim has it";
const WORKSPACE = ['--workspace <id>', 'in this workspace, rather than in the org'] as const;

export function groupCommand(): Command {
  const description = "Give roles to your identity provider's groups";
  const example = 'skillog group add support-team --workspace support --role editor';
  return commandGroup('group', description, example, [add(), list(), remove()]);
}

const placeOf = ({ workspace }: Options) => workspace ?? 'the org';

const groupsIn = (client: SkillogClient, { workspace }: Options): Listing<Group | WorkspaceGroup> =>
  workspace === undefined ? client.groups.list() : client.workspaces.listGroups(workspace);

function setRole(
  client: SkillogClient,
  group: string,
  { workspace, role }: Options,
  ifExists?: boolean,
): Promise<Group | WorkspaceGroup> {
  if (workspace === undefined) {
    const orgRole = ORG_ROLES.find((each) => each === (role ?? 'member'));
    if (orgRole === undefined) throw new Failure(`The role ${role} goes with --workspace.`);
    return client.groups.set(group, { role: orgRole }, { ifExists });
  }
  const workspaceRole = WORKSPACE_ROLES.find((each) => each === (role ?? 'viewer'));
  if (workspaceRole === undefined) throw new Failure(`The role ${role} is the org's: leave out --workspace.`);
  return client.workspaces.setGroup(workspace, group, { role: workspaceRole }, { ifExists });
}

const add = () =>
  clientCommand('add', "Give a role to everyone who logs in as one of a group's users, or change that role")
    .example('skillog group add support-team --workspace support --role editor')
    .example('skillog group add platform --role admin')
    .alias('set')
    .argument('<group>', GROUP)
    .option(...WORKSPACE)
    .choice('--role <role>', 'without it, a new group is a member or a viewer and others keep theirs', [
      ...ORG_ROLES,
      ...WORKSPACE_ROLES,
    ])
    .asMember(async ({ client }, group: string, options: Options) => {
      const create = () => setRole(client, group, options, false);
      const given = options.role
        ? await setRole(client, group, options)
        : await findOrCreate(groupsIn(client, options), (each) => each.group === group, create);
      report(options, given, `The group ${group} is in ${placeOf(options)} as ${given.role}.`);
    });

const list = () =>
  clientCommand('list', 'List the groups that have a role')
    .example('skillog group list --workspace support')
    .option(...WORKSPACE)
    .asMember(({ client }, options: Options) =>
      printList(options, groupsIn(client, options), {
        columns: { GROUP: ({ group }) => group, ROLE: ({ role }) => role },
        whenEmpty: `No group has a role in ${placeOf(options)}.`,
      }),
    );

const remove = () =>
  clientCommand('remove', "End a group's role in the org or in one workspace; its other roles stay")
    .example('skillog group remove support-team --workspace support')
    .argument('<group>', GROUP)
    .option(...WORKSPACE)
    .asMember(async ({ client }, group: string, options: Options) => {
      const { workspace: workspaceId } = options;
      await (workspaceId === undefined
        ? client.groups.remove(group)
        : client.workspaces.removeGroup(workspaceId, group));
      report(options, { workspaceId, group }, `The group ${group} no longer has a role in ${placeOf(options)}.`);
    });
