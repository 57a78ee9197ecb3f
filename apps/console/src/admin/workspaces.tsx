import { useQueryClient } from '@tanstack/react-query';
import { Link, useParams } from 'wouter';
import type { OwnWorkspace } from '#client';
import { canAdminister } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { navigate } from '../shell/navigation.js';
import { ActionDialog } from '../ui/dialog.js';
import { Checkbox, Field, Input } from '../ui/form.js';
import { PlusButton } from '../ui/icon.js';
import { Card, Empty, NotFound } from '../ui/layout.js';
import { WorkspaceMembers } from './members.js';
import './admin.css';

export function Workspaces() {
  const { me } = useSession();
  const { id } = useParams();
  const shown = me.workspaces.find((workspace) => id === undefined || workspace.id === id);
  if (id !== undefined && shown === undefined) return <NotFound />;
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
          <WorkspaceMembers workspace={shown} actions={canAdminister(me) && <Rename workspace={shown} />} />
          <Publishing workspace={shown} />
        </div>
      )}
    </div>
  );
}

function NewWorkspace() {
  const { api } = useSession();
  const cache = useQueryClient();
  async function create({ id, name }: { id: string; name: string }) {
    await api.workspaces.set(id, { name: name.trim() || undefined }, { ifExists: false });
    // The new address is not found until the user's workspaces include it.
    await cache.invalidateQueries({ queryKey: ['me'] });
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
  const effectOf = (isOn: boolean) =>
    isOn
      ? `The editors of ${id} can create global skills, which everyone in the org can call, and edit those that ${id} maintains.`
      : `The editors of ${id} cannot create or edit global skills. Any that it maintains are still served.`;
  const control = canAdminister(me) && (
    <ActionDialog
      // A colleague's change closes the question, which would otherwise turn into its opposite.
      key={String(publishes)}
      title={publishes ? `Stop ${id} from publishing?` : `Let ${id} publish to the org?`}
      submitLabel={publishes ? 'Stop publishing' : 'Let it publish'}
      write={() => api.workspaces.set(id, { publishes: !publishes }, { ifExists: true })}
      trigger={(open) => (
        <Checkbox
          role="switch"
          label={publishes ? 'Publishing is on' : 'Publishing is off'}
          checked={publishes}
          onChange={open}
        />
      )}
    >
      <p>{effectOf(!publishes)}</p>
    </ActionDialog>
  );
  return (
    <Card title="Publishing" actions={control}>
      <p className="padded muted">{effectOf(publishes)}</p>
    </Card>
  );
}

function Rename({ workspace: { id, name } }: { workspace: OwnWorkspace }) {
  const { api } = useSession();
  return (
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
}
