import { canWrite } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { ActionDialog } from '../ui/dialog.js';
import { Card, Empty } from '../ui/layout.js';
import { Paged } from '../ui/queries.js';
import { Time } from '../ui/text.js';
import { NewKey } from './new-key.js';

export function Keys() {
  const { api, me } = useSession();
  return (
    <Card title="Keys" actions={canWrite(me) && <NewKey />}>
      <Paged
        name={['keys']}
        list={(page) => api.keys.list(page)}
        empty={
          <Empty icon="personal" title="No keys">
            A key lets a script, an editor or a chat call skills in your name.
          </Empty>
        }
      >
        {(keys) => (
          <ul className="rows">
            {keys.map(({ id, name, userId, readOnly, guests, createdBy, createdAt }) => (
              <li key={id}>
                <div className="grow">
                  <div className="row">
                    <strong>{name || 'Unnamed'}</strong>
                    <span className={userId === null ? 'badge info' : 'badge'}>{userId ?? 'service'}</span>
                    {readOnly && <span className="badge">read-only</span>}
                  </div>
                  <p className="small muted">
                    Made by {createdBy} on <Time value={createdAt} />
                    {guests.length > 0 && ` · guests in ${guests.join(', ')}`}
                  </p>
                </div>
                {!me.readOnly && (
                  <ActionDialog
                    title={`Revoke ${name || 'this key'}?`}
                    submitLabel="Revoke key"
                    isDestructive
                    write={() => api.keys.revoke(id)}
                    trigger={(open) => (
                      <button aria-label={`Revoke ${name || id}`} onClick={open}>
                        Revoke
                      </button>
                    )}
                  >
                    <p>
                      It stops working at once, and for good.
                      {userId === me.userId && ' If you signed in with it, you will need another.'}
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
