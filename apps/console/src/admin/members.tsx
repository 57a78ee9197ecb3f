// The members and the groups of the org, and those of a workspace.
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { fetchLoginProviders, type Me, type OrgRole, type OwnWorkspace, type WorkspaceRole } from '#client';
import { canAdminister, isAdmin } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { navigate } from '../shell/navigation.js';
import { RoleList } from './role-list.js';

const ORG_ROLES: Record<OrgRole, string> = {
  member: 'A member has personal skills, calls the global ones, and works in the workspaces that they are added to.',
  auditor: 'An auditor reads all skills and their history, personal ones too, and changes nothing.',
  admin: 'An admin manages the org’s members, keys, policy and skills, reads personal skills, and can unmask texts.',
};

const WORKSPACE_ROLES: Record<WorkspaceRole, string> = {
  viewer: 'A viewer calls the workspace’s skills, and cannot change them.',
  editor: 'An editor calls, writes and reviews the workspace’s skills.',
  owner: 'An owner calls, writes and reviews the workspace’s skills, and manages its members and groups.',
};

const GROUPS_EMPTY = 'A group gives its role to everyone who signs in as part of it. It does not apply to their keys.';

/** The server does not say which groups a login has, so any of them may be the source of its role. */
const lossWithGroup = (me: Me) => me.keyId === null && 'If your own role comes from this group, it changes too.';

/** Whether groups are worth showing: the server takes logins, or did when these groups were added. */
function useHasGroups(place: string, list: () => { page: () => Promise<{ items: unknown[] }> }): boolean {
  const { data: hasGroups = false } = useQuery({
    queryKey: ['has-groups', place],
    queryFn: async () =>
      (await fetchLoginProviders(location.origin)).length > 0 || (await list().page()).items.length > 0,
  });
  return hasGroups;
}

export function Members() {
  const { api, me, signOut } = useSession();
  const hasGroups = useHasGroups('', () => api.groups.list());
  const shared = { roles: ORG_ROLES, isEditable: canAdminister(me) };
  return (
    <>
      <RoleList
        {...shared}
        kind="member"
        title="Members"
        hint="Next, add the member to a workspace and make them a key."
        empty="Everyone here is let in by their login."
        removalEffect="Their keys stop working and their personal skills are deleted, for good."
        ownLoss={(userId) =>
          userId === me.userId && 'This is you. You will no longer be an admin, and only another admin can undo that.'
        }
        list={(options) => api.members.list(options)}
        set={async (userId, role, options) => {
          await api.members.set(userId, { role }, options);
          if (userId === me.userId && role !== 'admin') navigate('/admin/workspaces');
        }}
        remove={async (userId) => {
          await api.members.remove(userId);
          if (userId === me.userId) signOut();
        }}
      />
      {hasGroups && (
        <RoleList
          {...shared}
          kind="group"
          title="Groups"
          hint="Everyone in it can then sign in to this org."
          empty={GROUPS_EMPTY}
          removalEffect="Its users lose this role at once. Its roles in workspaces stay, and still let them sign in."
          ownLoss={() => lossWithGroup(me)}
          list={(options) => api.groups.list(options)}
          set={(group, role, options) => api.groups.set(group, { role }, options)}
          remove={(group) => api.groups.remove(group)}
        />
      )}
    </>
  );
}

export function WorkspaceMembers({ workspace, actions }: { workspace: OwnWorkspace; actions: ReactNode }) {
  const { id } = workspace;
  const { api, me } = useSession();
  const hasGroups = useHasGroups(id, () => api.workspaces.listGroups(id));
  const shared = { roles: WORKSPACE_ROLES, isEditable: workspace.role === 'owner' && !me.readOnly };
  return (
    <>
      <RoleList
        {...shared}
        kind="member"
        title={`Members of ${id}`}
        actions={actions}
        empty="The org’s admins can work here without being listed."
        removalEffect="They stay in the org, and can no longer see or call this workspace’s skills."
        ownLoss={(userId) =>
          userId === me.userId &&
          !isAdmin(me) &&
          `This is you. You will no longer manage ${id}, and only another owner or an admin can undo that.`
        }
        list={(options) => api.workspaces.listMembers(id, options)}
        set={(userId, role, options) => api.workspaces.setMember(id, userId, { role }, options)}
        remove={async (userId) => {
          await api.workspaces.removeMember(id, userId);
          if (userId === me.userId && !isAdmin(me)) navigate('/admin/workspaces');
        }}
      />
      {hasGroups && (
        <RoleList
          {...shared}
          kind="group"
          title={`Groups of ${id}`}
          hint={
            isAdmin(me)
              ? 'Everyone in it can then sign in to this org.'
              : 'It must be a group that an admin has given a role in the org.'
          }
          empty={GROUPS_EMPTY}
          removalEffect={`Its users lose this role in ${id} at once. Anyone whom only this role let in can no longer sign in.`}
          ownLoss={() => !isAdmin(me) && lossWithGroup(me)}
          list={(options) => api.workspaces.listGroups(id, options)}
          set={(group, role, options) => api.workspaces.setGroup(id, group, { role }, options)}
          remove={(group) => api.workspaces.removeGroup(id, group)}
        />
      )}
    </>
  );
}
