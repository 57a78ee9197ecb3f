import { useState } from 'react';
import type { CreatedCatalog } from '#client';
import { canAdminister } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { ScopeBadge } from '../skills/badges.js';
import { ActionDialog } from '../ui/dialog.js';
import { Field, Input, Select } from '../ui/form.js';
import { PlusButton } from '../ui/icon.js';
import { Card, Empty } from '../ui/layout.js';
import { Paged } from '../ui/queries.js';
import { Copyable, shellWord, Time } from '../ui/text.js';
import { SecretDialog } from './secret-dialog.js';

export function Catalogs() {
  const { api, me } = useSession();
  return (
    <Card title="Catalogs" actions={canAdminister(me) && me.workspaces.length > 0 && <NewCatalog />}>
      <Paged
        name={['catalogs']}
        list={(page) => api.catalogs.list(page)}
        empty={
          <Empty icon="global" title="No catalogs">
            A catalog is a secret address from which <code>npx skills add</code> installs a workspace’s skills, without
            a key.
          </Empty>
        }
      >
        {(catalogs) => (
          <ul className="rows" aria-label="Catalogs">
            {catalogs.map(({ id, name, workspaceId, createdBy, createdAt }) => (
              <li key={id}>
                <div className="grow">
                  <div className="row">
                    <strong>{name || 'Unnamed'}</strong>
                    <ScopeBadge skill={{ scope: 'workspace', workspaceId }} />
                  </div>
                  <p className="small muted">
                    Made by {createdBy} on <Time value={createdAt} />
                  </p>
                </div>
                {canAdminister(me) && (
                  <ActionDialog
                    title={`End ${name || 'this catalog'}?`}
                    submitLabel="End catalog"
                    isDestructive
                    write={() => api.catalogs.delete(id)}
                    trigger={(open) => (
                      <button aria-label={`End ${name || id}`} onClick={open}>
                        End
                      </button>
                    )}
                  >
                    <p>
                      Its address stops working at once, and for good. Skills that were installed from it stay on
                      people’s machines, and get no more updates.
                    </p>
                  </ActionDialog>
                )}
              </li>
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}

function WhoCanRead({ workspaceId }: { workspaceId: string }) {
  return (
    <p>
      <strong>Anyone who has the address</strong> and can reach this server can read, without a key, every enabled skill
      of the workspace <strong>{workspaceId}</strong> and every global one, with all their files. That includes skills
      that are added later. Personal skills are never served.
    </p>
  );
}

function NewCatalog() {
  const { api, me } = useSession();
  const [created, setCreated] = useState<CreatedCatalog | null>(null);
  const workspaces = me.workspaces.map(({ id }) => id);
  return (
    <>
      <ActionDialog
        title="New catalog"
        submitLabel="Create catalog"
        initial={{ name: '', workspaceId: workspaces[0] ?? '' }}
        write={async ({ name, workspaceId }) =>
          setCreated(await api.catalogs.create({ workspaceId, name: name.trim() }))
        }
        trigger={(open) => <PlusButton className="primary" text="New catalog" onClick={open} />}
      >
        {({ name, workspaceId }, change) => (
          <>
            <Field label="Name">
              <Input required placeholder="What it is for" value={name} onChange={(name) => change({ name })} />
            </Field>
            <Field label="Workspace">
              <Select value={workspaceId} options={workspaces} onChange={(workspaceId) => change({ workspaceId })} />
            </Field>
            <WhoCanRead workspaceId={workspaceId} />
          </>
        )}
      </ActionDialog>
      {created && (
        <SecretDialog noun="catalog" secret={created.url} undoVerb="End" onClose={() => setCreated(null)}>
          {(url) => (
            <>
              <div className="stack tight">
                <h3>Address</h3>
                <Copyable text={url} label="Copy the address" />
                <h3>To install from it</h3>
                <Copyable text={`DISABLE_TELEMETRY=1 npx skills add ${shellWord(url)}`} label="Copy the command" />
                <p className="small muted">
                  Without <code>DISABLE_TELEMETRY</code>, that installer sends the address to its makers. It also writes
                  it into <code>skills-lock.json</code>, so keep that file out of public repositories.
                </p>
              </div>
              <WhoCanRead workspaceId={created.workspaceId} />
            </>
          )}
        </SecretDialog>
      )}
    </>
  );
}
