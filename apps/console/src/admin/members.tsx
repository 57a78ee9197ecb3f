import type { ReactNode } from 'react';
import type { ConditionalWriteOptions, Listing, ListOptions, OrgRole } from '#client';
import { canAdminister } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { ActionDialog } from '../ui/dialog.js';
import { Field, Input, Select } from '../ui/form.js';
import { IconButton, PlusButton } from '../ui/icon.js';
import { Card, Empty } from '../ui/layout.js';
import { ErrorNotice, Paged, useWrite } from '../ui/queries.js';

export function Members() {
  const { api, me } = useSession();
  return (
    <MemberList<OrgRole>
      title="Members"
      roles={['member', 'auditor', 'admin']}
      rolesHint="An auditor reads all skills and their history, personal ones too, and changes nothing. An admin manages the org and its global skills. Next, add the member to a workspace and make them a key."
      removalWarning="Their keys stop working and their personal skills are deleted, for good."
      isEditable={canAdminister(me)}
      list={(page) => api.members.list(page)}
      set={(userId, role, options) => api.members.set(userId, { role }, options)}
      remove={(userId) => api.members.remove(userId)}
    />
  );
}

interface Props<Role extends string> {
  title: string;
  /** The roles to choose from, least privileged first. */
  roles: [Role, ...Role[]];
  rolesHint: string;
  removalWarning: string;
  isEditable: boolean;
  actions?: ReactNode;
  list: (page: ListOptions) => Listing<{ userId: string; role: Role }>;
  set: (userId: string, role: Role, options: ConditionalWriteOptions) => Promise<unknown>;
  remove: (userId: string) => Promise<unknown>;
}

/** Lists and edits the members of an org or a workspace. */
export function MemberList<Role extends string>(props: Props<Role>) {
  const { title, roles, rolesHint, removalWarning, isEditable, actions, list, set, remove } = props;
  const { me } = useSession();
  const change = useWrite(({ userId, role }: { userId: string; role: Role }) => set(userId, role, { ifExists: true }));
  const addButton = isEditable && (
    <ActionDialog
      title="Add a member"
      submitLabel="Add"
      initial={{ userId: '', role: roles[0] }}
      write={({ userId, role }) => set(userId.trim(), role, { ifExists: false })}
      trigger={(open) => <PlusButton className="primary" text="Add member" onClick={open} />}
    >
      {({ userId, role }, edit) => (
        <>
          <Field label="User id">
            <Input
              required
              placeholder="An e-mail address, or any short text"
              value={userId}
              onChange={(userId) => edit({ userId })}
            />
          </Field>
          <Field label="Role" hint={rolesHint}>
            <Select value={role} options={roles} onChange={(role) => edit({ role })} />
          </Field>
        </>
      )}
    </ActionDialog>
  );
  return (
    <Card
      title={title}
      actions={
        <>
          {actions}
          {addButton}
        </>
      }
    >
      <ErrorNotice error={change.error} />
      <Paged
        name={['members', title]}
        list={list}
        empty={
          <Empty icon="personal" title="No members yet">
            The org’s admins can work here without being listed.
          </Empty>
        }
      >
        {(people) => (
          <ul className="rows">
            {people.map(({ userId, role }) => (
              <li key={userId}>
                <span className="grow">
                  {userId} {userId === me.userId && <span className="badge">you</span>}
                </span>
                {isEditable ? (
                  <div className="row">
                    <Select
                      aria-label={`Role of ${userId}`}
                      value={change.isPending && change.variables.userId === userId ? change.variables.role : role}
                      options={roles}
                      onChange={(role) => change.mutate({ userId, role })}
                    />
                    <ActionDialog
                      title={`Remove ${userId}?`}
                      submitLabel="Remove"
                      isDestructive
                      write={() => remove(userId)}
                      trigger={(open) => <IconButton icon="trash" label={`Remove ${userId}`} onClick={open} />}
                    >
                      <p>{removalWarning}</p>
                    </ActionDialog>
                  </div>
                ) : (
                  <span className="badge">{role}</span>
                )}
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}
