import { type ReactNode, useState } from 'react';
import type { ConditionalWriteOptions, Listing, SearchOptions } from '#client';
import { useSession } from '../session/session.js';
import { ActionDialog, FormDialog } from '../ui/dialog.js';
import { Field, Input, Select } from '../ui/form.js';
import { IconButton, PlusButton } from '../ui/icon.js';
import { Card, Notice } from '../ui/layout.js';
import { SearchedList } from './searched-list.js';

/** A member or a group, with its role. */
type Holder<Role> = ({ userId: string } | { group: string }) & { role: Role };

const nameOf = (holder: Holder<string>) => ('group' in holder ? holder.group : holder.userId);

const KINDS = {
  member: { label: 'User id', placeholder: 'An e-mail address, or any short text', prefix: '' },
  group: { label: 'Group', placeholder: 'Exactly as the identity provider names it', prefix: 'the group ' },
};

interface RoleListProps<Role extends string> {
  kind: keyof typeof KINDS;
  title: string;
  /** A sentence on what each role allows. The least privileged role is first. */
  roles: Record<Role, string>;
  /** Shown when one is added. */
  hint?: string;
  empty: string;
  removalEffect: string;
  /** What the user gives up by changing this holder's role or removing it, if they give up anything. */
  ownLoss: (name: string) => string | false;
  isEditable: boolean;
  actions?: ReactNode;
  list: (options: SearchOptions) => Pick<Listing<Holder<Role>>, 'page' | 'all'>;
  set: (name: string, role: Role, options: ConditionalWriteOptions) => Promise<unknown>;
  remove: (name: string) => Promise<unknown>;
}

/** Lists and edits the members or the groups of an org or a workspace. */
export function RoleList<Role extends string>(props: RoleListProps<Role>) {
  const { kind, title, roles, empty, removalEffect, ownLoss, isEditable, actions, list, set, remove } = props;
  const { me } = useSession();
  // This dialog is not part of its row, so that it can say why when the row turns out to be gone.
  const [change, setChange] = useState<{ name: string; from: Role; to: Role } | null>(null);
  const { prefix } = KINDS[kind];
  const warningFor = (name: string) => ownLoss(name) && <Notice tone="warning">{ownLoss(name)}</Notice>;

  /** A role has no version for the server to compare, so it is read again just before. */
  async function changeRole(name: string, from: Role, to: Role) {
    const now = (await list({ q: name }).all()).find((holder) => nameOf(holder) === name)?.role ?? from;
    if (now !== from) {
      throw new Error(`Someone has made ${prefix}${name} ${now} since the page was loaded. Nothing was changed.`);
    }
    await set(name, to, { ifExists: true });
  }

  const controlsFor = (name: string, role: Role) => (
    <div className="row">
      <Select
        aria-label={`Role of ${prefix}${name}`}
        value={role}
        options={Object.keys(roles) as Role[]}
        onChange={(to) => setChange({ name, from: role, to })}
      />
      <ActionDialog
        title={`Remove ${prefix}${name}?`}
        submitLabel="Remove"
        isDestructive
        write={() => remove(name)}
        trigger={(open) => <IconButton icon="trash" label={`Remove ${prefix}${name}`} onClick={open} />}
      >
        <p>{removalEffect}</p>
        {warningFor(name)}
      </ActionDialog>
    </div>
  );
  return (
    <Card
      title={title}
      actions={
        <>
          {actions}
          {isEditable && <AddHolder {...props} />}
        </>
      }
    >
      <SearchedList noun={kind} place={title} list={list} empty={empty}>
        {(holder) => (
          <li key={nameOf(holder)}>
            <span className="grow">
              {nameOf(holder)} {'userId' in holder && holder.userId === me.userId && <span className="badge">you</span>}
            </span>
            {isEditable ? controlsFor(nameOf(holder), holder.role) : <span className="badge">{holder.role}</span>}
          </li>
        )}
      </SearchedList>
      {change && (
        <FormDialog
          title={`Change the role of ${prefix}${change.name}?`}
          submitLabel="Change role"
          initial={{ role: change.to }}
          write={({ role }) => changeRole(change.name, change.from, role)}
          onClose={() => setChange(null)}
        >
          {({ role }, edit) => (
            <>
              <RoleField roles={roles} role={role} onChange={(role) => edit({ role })} />
              <p>
                {role === change.from
                  ? `That is the role that ${prefix}${change.name} has.`
                  : `This changes ${prefix}${change.name} from ${change.from} to ${role}, at once.`}
              </p>
              {role !== change.from && warningFor(change.name)}
            </>
          )}
        </FormDialog>
      )}
    </Card>
  );
}

function RoleField<Role extends string>(props: {
  roles: Record<Role, string>;
  role: Role;
  onChange: (role: Role) => void;
}) {
  const { roles, role, onChange } = props;
  return (
    <Field label="Role" hint={roles[role]}>
      <Select value={role} options={Object.keys(roles) as Role[]} onChange={onChange} />
    </Field>
  );
}

function AddHolder<Role extends string>({ kind, roles, hint, set }: RoleListProps<Role>) {
  const { label, placeholder } = KINDS[kind];
  return (
    <ActionDialog
      title={`Add a ${kind}`}
      submitLabel="Add"
      initial={{ name: '', role: Object.keys(roles)[0] as Role }}
      write={({ name, role }) => set(name.trim(), role, { ifExists: false })}
      trigger={(open) => <PlusButton className="primary" text={`Add ${kind}`} onClick={open} />}
    >
      {({ name, role }, edit) => (
        <>
          <Field label={label} hint={hint}>
            <Input
              required
              pattern=".*\S.*"
              placeholder={placeholder}
              value={name}
              onChange={(name) => edit({ name })}
            />
          </Field>
          <RoleField roles={roles} role={role} onChange={(role) => edit({ role })} />
        </>
      )}
    </ActionDialog>
  );
}
