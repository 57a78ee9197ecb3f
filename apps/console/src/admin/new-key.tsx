import { useState } from 'react';
import type { IssuedKey } from '#client';
import { isAdmin } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { ActionDialog } from '../ui/dialog.js';
import { Checkbox, Field, Input, splitList } from '../ui/form.js';
import { PlusButton } from '../ui/icon.js';
import { Copyable } from '../ui/text.js';
import { SecretDialog } from './secret-dialog.js';

export function NewKey() {
  const { api, me } = useSession();
  const blank = { name: '', userId: me.userId, guests: '', service: false, readOnly: false };
  const [issued, setIssued] = useState<IssuedKey | null>(null);
  async function create({ name, userId, guests, service, readOnly }: typeof blank) {
    const holder = service ? { service, guests: splitList(guests) } : { userId: userId.trim() };
    setIssued(await api.keys.create({ name, readOnly, ...holder }));
  }
  return (
    <>
      <ActionDialog
        title="New key"
        submitLabel="Create key"
        initial={blank}
        write={create}
        trigger={(open) => <PlusButton className="primary" text="New key" onClick={open} />}
      >
        {({ name, userId, guests, service, readOnly }, change) => (
          <>
            <Field label="Name">
              <Input required placeholder="What it is for" value={name} onChange={(name) => change({ name })} />
            </Field>
            {isAdmin(me) && (
              <Checkbox
                label="A service key, for a chat back end that acts for its users"
                checked={service}
                onChange={(service) => change({ service })}
              />
            )}
            {isAdmin(me) && !service && (
              <Field label="For the member">
                <Input required value={userId} onChange={(userId) => change({ userId })} />
              </Field>
            )}
            {service && (
              <Field
                label="Workspaces open to guests"
                hint="Ids, separated by commas. Users who are not members can call skills there."
              >
                <Input value={guests} onChange={(guests) => change({ guests })} />
              </Field>
            )}
            <Checkbox
              label="Read-only: it can read and call"
              checked={readOnly}
              onChange={(readOnly) => change({ readOnly })}
            />
          </>
        )}
      </ActionDialog>
      {issued && (
        <SecretDialog noun="key" secret={issued.key} undoVerb="Revoke" onClose={() => setIssued(null)}>
          {(key) => <Copyable text={key} label="Copy the key" />}
        </SecretDialog>
      )}
    </>
  );
}
