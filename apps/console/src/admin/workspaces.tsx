import { Link, useParams } from 'wouter';
import type { OwnWorkspace, WorkspaceRole } from '#client';
import { canAdminister } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { navigate } from '../shell/navigation.js';
import { ActionDialog } from '../ui/dialog.js';
import { Checkbox, Field, Input } from '../ui/form.js';
import { PlusButton } from '../ui/icon.js';
import { Card, Empty } from '../ui/layout.js';
import { ErrorNotice, useWrite } from '../ui/queries.js';
import { MemberList } from './members.js';
import './admin.css';

export function Workspaces() {
  const { me } = useSession();
  const { id } = useParams();
  const shown = me.workspaces.find((workspace) => workspace.id === id) ?? me.workspaces[0];
  return (
    <div className="workspaces">
      <Card title="Workspaces" actions={canAdminister(me) && <NewWorkspace />}>
        {shown === undefined && (
          <Empty icon="workspace" title="No workspaces">
            Skills are called in a workspace. An admin creates one, and adds its members.
          </Empty>
        )}
        <ul className="choices">
          {me.workspaces.map(({ id, name, role }) => (
            <li key={id}>
              <Link to={`/admin/workspaces/${id}`} aria-current={id === shown?.id && 'page'}>
                <strong>{name}</strong>
                <span className="small muted">
                  {id} · {role}
                </span>
              </Link>
            </li>
          ))}
        </ul>
      </Card>
      {shown && (
        <div key={shown.id} className="stack">
          <WorkspaceMembers workspace={shown} />
          <Publishing workspace={shown} />
        </div>
      )}
    </div>
  );
}

function NewWorkspace() {
  const { api } = useSession();
  async function create({ id, name }: { id: string; name: string }) {
    await api.workspaces.set(id, { name: name.trim() || undefined }, { ifExists: false });
    navigate(`/admin/workspaces/${id}`);
  }
  return (
    <ActionDialog
      title="New workspace"
      submitLabel="Create"
      initial={{ id: '', name: '' }}
      write={create}
      trigger={(open) => <PlusButton aria-label="New workspace" text="New" onClick={open} />}
    >
      {({ id, name }, change) => (
        <>
          <Field label="Id" hint="Lower-case letters, digits and hyphens. It is part of URLs, and never changes.">
            <Input required value={id} onChange={(id) => change({ id })} />
          </Field>
          <Field label="Name">
            <Input placeholder={id} value={name} onChange={(name) => change({ name })} />
          </Field>
        </>
      )}
    </ActionDialog>
  );
}

function Publishing({ workspace: { id, publishes = false } }: { workspace: OwnWorkspace }) {
  const { api, me } = useSession();
  const change = useWrite((publishes: boolean) => api.workspaces.set(id, { publishes }, { ifExists: true }));
  const isOn = change.isPending ? change.variables : publishes;
  const control = canAdminister(me) && (
    <Checkbox role="switch" label="Publishes to the org" checked={isOn} onChange={change.mutateOnce} />
  );
  return (
    <Card title="Publishing" actions={control}>
      <ErrorNotice error={change.error} />
      <p className="padded muted">
        {isOn
          ? `The editors of ${id} can create global skills, and edit those that ${id} maintains.`
          : `The editors of ${id} cannot create or edit global skills. Any that it maintains are still served.`}
      </p>
    </Card>
  );
}

function WorkspaceMembers({ workspace: { id, role, name } }: { workspace: OwnWorkspace }) {
  const { api, me } = useSession();
  const renameButton = canAdminister(me) && (
    <ActionDialog
      title={`Rename ${id}`}
      submitLabel="Save"
      initial={{ name }}
      write={(settings) => api.workspaces.set(id, settings, { ifExists: true })}
      trigger={(open) => <button onClick={open}>Rename</button>}
    >
      {({ name }, change) => (
        <Field label="Name">
          <Input required value={name} onChange={(name) => change({ name })} />
        </Field>
      )}
    </ActionDialog>
  );
  return (
    <MemberList<WorkspaceRole>
      title={`Members of ${id}`}
      roles={['viewer', 'editor', 'owner']}
      rolesHint="A viewer calls the workspace’s skills, an editor also writes them, and an owner also manages its members."
      removalWarning="They stay in the org, and can no longer see or call this workspace’s skills."
      isEditable={role === 'owner' && !me.readOnly}
      actions={renameButton}
      list={(page) => api.workspaces.listMembers(id, page)}
      set={(userId, role, options) => api.workspaces.setMember(id, userId, { role }, options)}
      remove={(userId) => api.workspaces.removeMember(id, userId)}
    />
  );
}
