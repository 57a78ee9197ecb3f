import { useQuery } from '@tanstack/react-query';
import type { Key } from '#client';
import { canWrite, isAdmin } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { ActionDialog } from '../ui/dialog.js';
import { Card, Notice } from '../ui/layout.js';
import { QueryResult } from '../ui/queries.js';
import { Time } from '../ui/text.js';
import { NewKey } from './new-key.js';
import { SearchedList } from './searched-list.js';

const hasExpired = ({ expiresAt }: Key) => expiresAt !== null && Date.parse(expiresAt) <= Date.now();

export function Keys() {
  const { api, me } = useSession();
  return (
    <Card title="Keys" actions={canWrite(me) && (me.isMember || isAdmin(me)) && <NewKey />}>
      {!me.isMember && (
        <Notice tone="info">
          Your login lets you in without being a member, and only members have keys. An admin can add you as one.
        </Notice>
      )}
      <SearchedList
        noun="key"
        list={(options) => api.keys.list(options)}
        empty="A key lets a script, an editor or a chat call skills in your name."
      >
        {(key) => <Row key={key.id} apiKey={key} />}
      </SearchedList>
    </Card>
  );
}

function Row({ apiKey }: { apiKey: Key }) {
  const { id, name, userId, readOnly, guests, createdBy, createdAt, expiresAt, lastUsedAt } = apiKey;
  const { api, me, signOut } = useSession();
  const isExpired = hasExpired(apiKey);
  async function revoke() {
    await api.keys.revoke(id);
    if (id === me.keyId) signOut();
  }
  return (
    <li>
      <div className="grow">
        <div className="row">
          <strong>{name || 'Unnamed'}</strong>
          <span className={userId === null ? 'badge info' : 'badge'} title={userId ?? undefined}>
            <span className="clipped">{userId ?? 'service'}</span>
          </span>
          {readOnly && <span className="badge">read-only</span>}
          {id === me.keyId && <span className="badge success">signed in</span>}
          {isExpired && <span className="badge danger">expired</span>}
        </div>
        <p className="small muted">
          Made by {createdBy} on <Time value={createdAt} />
          {guests.length > 0 && ` · guests in ${guests.join(', ')}`}
        </p>
        <p className="small muted">
          {expiresAt === null ? 'Never expires' : isExpired ? 'Expired on ' : 'Expires on '}
          {expiresAt && <Time value={expiresAt} />}
          {lastUsedAt === undefined ? ' · last use unknown' : lastUsedAt ? ' · last used on ' : ' · no use recorded'}
          {lastUsedAt && <Time value={lastUsedAt} />}
        </p>
      </div>
      {!me.readOnly && (
        <ActionDialog
          title={name ? `Revoke the key “${name}”?` : 'Revoke this key?'}
          submitLabel="Revoke key"
          isDestructive
          write={revoke}
          trigger={(open) => (
            <button aria-label={`Revoke ${name || id}`} onClick={open}>
              Revoke
            </button>
          )}
        >
          <p>
            {isExpired
              ? 'It has expired, so this only takes it off the list.'
              : 'It stops working at once, and for good.'}
          </p>
          {id === me.keyId && <Notice tone="warning">You are signed in with this key, and will be signed out.</Notice>}
          {userId !== null && !isExpired && <LastKeyWarning userId={userId} apiKey={apiKey} />}
        </ActionDialog>
      )}
    </li>
  );
}

/** Warns if a user has no other working key that could make a new one. */
function LastKeyWarning({ userId, apiKey }: { userId: string; apiKey: Key }) {
  const { api, me } = useSession();
  const query = useQuery({
    queryKey: ['keys-of', userId],
    queryFn: () => api.keys.list({ q: userId }).all(),
    gcTime: 0,
  });
  const isOwn = userId === me.userId;
  const keyMaker = isAdmin(me) ? 'another admin or the server’s operator' : 'an admin';
  return (
    <QueryResult query={query}>
      {(keys) => {
        const others = keys.filter((key) => key.userId === userId && key.id !== apiKey.id && !hasExpired(key));
        if (others.some(({ readOnly }) => !readOnly || apiKey.readOnly)) return null;
        return (
          <Notice tone="warning">
            This is {isOwn ? 'your' : `${userId}’s`} only key{others.length > 0 && ' that can write'}.
            {isOwn && me.keyId !== null && ` Make another first, or you will have to ask ${keyMaker} for one.`}
          </Notice>
        );
      }}
    </QueryResult>
  );
}
