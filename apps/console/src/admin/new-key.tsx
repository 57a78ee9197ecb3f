import { useState } from 'react';
import type { IssuedKey } from '#client';
import { isAdmin } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { ActionDialog } from '../ui/dialog.js';
import { Checkbox, Field, Input, splitList } from '../ui/form.js';
import { PlusButton } from '../ui/icon.js';
import { Copyable, formatTime } from '../ui/text.js';
import { expiresAtOf, ExpiryFields } from './key-expiry.js';
import { SecretDialog } from './secret-dialog.js';

export function NewKey() {
  const { api, me } = useSession();
  const blank = {
    name: '',
    userId: me.isMember ? me.userId : '',
    guests: '',
    service: false,
    readOnly: false,
    expiry: { choice: '', day: '' },
  };
  const [issued, setIssued] = useState<IssuedKey | null>(null);
  const limitFor = (userId: string, service: boolean) =>
    !service && userId.trim() === me.userId ? me.maxKeyExpiry : null;
  async function create({ name, userId, guests, service, readOnly, expiry }: typeof blank) {
    const holder = service ? { service, guests: splitList(guests) } : { userId: userId.trim() };
    const expiresAt = expiresAtOf(expiry, limitFor(userId, service));
    setIssued(await api.keys.create({ name, readOnly, expiresAt, ...holder }));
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
        {({ name, userId, guests, service, readOnly, expiry }, change) => (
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
            <ExpiryFields expiry={expiry} limit={limitFor(userId, service)} onChange={(expiry) => change({ expiry })} />
            <Checkbox
              label="Read-only: it can read and call"
              checked={readOnly}
              onChange={(readOnly) => change({ readOnly })}
            />
            {me.keyId === null && (
              <p className="small muted">
                A key has only the roles that were given to the member, and none from groups.
              </p>
            )}
          </>
        )}
      </ActionDialog>
      {issued && (
        <SecretDialog noun="key" secret={issued.key} undoVerb="Revoke" onClose={() => setIssued(null)}>
          {(key) => (
            <>
              <Copyable text={key} label="Copy the key" />
              {issued.expiresAt && <p className="small muted">It expires on {formatTime(issued.expiresAt)}.</p>}
            </>
          )}
        </SecretDialog>
      )}
    </>
  );
}
