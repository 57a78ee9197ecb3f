import { useState } from 'react';
import { Link, useParams } from 'wouter';
import type { OwnWorkspace, WorkspaceRole } from '#client';
import { canAdminister } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { navigate } from '../shell/navigation.js';
import { ActionDialog } from '../ui/dialog.js';
import { Field, Input } from '../ui/form.js';
import { PlusButton } from '../ui/icon.js';
import { Card, Empty } from '../ui/layout.js';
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
      {shown && <WorkspaceMembers key={shown.id} workspace={shown} />}
    </div>
  );
}

function NewWorkspace() {
  const { api } = useSession();
  const [id, setId] = useState('');
  const [name, setName] = useState('');
  async function create() {
    await api.workspaces.set(id, { name: name.trim() || undefined }, { ifExists: false });
    setId('');
    setName('');
    navigate(`/admin/workspaces/${id}`);
  }
  return (
    <ActionDialog
      title="New workspace"
      submitLabel="Create"
      write={create}
      trigger={(open) => <PlusButton aria-label="New workspace" text="New" onClick={open} />}
    >
      <Field label="Id" hint="Lower-case letters, digits and hyphens. It is part of URLs, and never changes.">
        <Input required value={id} onChange={setId} />
      </Field>
      <Field label="Name">
        <Input placeholder={id} value={name} onChange={setName} />
      </Field>
    </ActionDialog>
  );
}

function WorkspaceMembers({ workspace: { id, role, name: savedName } }: { workspace: OwnWorkspace }) {
  const { api, me } = useSession();
  const [name, setName] = useState(savedName);
  const renameButton = canAdminister(me) && (
    <ActionDialog
      title={`Rename ${id}`}
      submitLabel="Save"
      write={() => api.workspaces.set(id, { name }, { ifExists: true })}
      trigger={(open) => <button onClick={open}>Rename</button>}
    >
      <Field label="Name">
        <Input required value={name} onChange={setName} />
      </Field>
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
