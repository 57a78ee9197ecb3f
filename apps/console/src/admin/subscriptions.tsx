import { useQuery } from '@tanstack/react-query';
import { Link } from 'wouter';
import type { Subscription } from '#client';
import { useSession } from '../session/session.js';
import { Card, Empty, Notice } from '../ui/layout.js';
import { inConsoleWords } from '../ui/messages.js';
import { QueryResult } from '../ui/queries.js';
import { pluralize, Time } from '../ui/text.js';

const REFRESH_MS = 5000;
const TONES = { following: 'success', syncing: 'info', failing: 'danger' };

export function Subscriptions() {
  const { api } = useSession();
  const query = useQuery({
    queryKey: ['subscriptions'],
    queryFn: () => api.subscriptions.listOwn().all(),
    refetchInterval: REFRESH_MS,
  });
  return (
    <Card title="Subscriptions" actions={<Link to="/skills?origin=marketplace">Marketplace skills</Link>}>
      <QueryResult query={query}>
        {(subscriptions) =>
          subscriptions.length === 0 ? (
            <Empty icon="global" title="No subscriptions">
              A subscription follows the global skills of another Skillog. The server’s operator can add one.
            </Empty>
          ) : (
            <ul className="rows">
              {subscriptions.map((subscription) => (
                <Status key={subscription.id} {...subscription} />
              ))}
            </ul>
          )
        }
      </QueryResult>
    </Card>
  );
}

function Status({ url, org, slugs, skills, state, lag, lastSyncAt, lastError, clashes, refused }: Subscription) {
  return (
    <li>
      <div className="grow stack tight">
        <div className="row spread">
          <strong>
            {org} at {url}
          </strong>
          <span className={`badge ${TONES[state]}`}>{state}</span>
        </div>
        <p className="small muted">
          {pluralize(skills, 'skill')} · follows {slugs?.join(', ') ?? 'all global skills'} ·{' '}
          {lastSyncAt ? (
            <>
              last synced <Time value={lastSyncAt} />
            </>
          ) : (
            'never synced'
          )}
          {lag > 0 && ` · ${pluralize(Math.ceil(lag), 'second')} behind`}
        </p>
        {lastError && <Notice tone="danger">{inConsoleWords(lastError)}</Notice>}
        {[...clashes, ...refused].map(({ slug, reason }, index) => (
          <Notice key={index} tone="warning">
            <strong>/{slug}</strong> {inConsoleWords(reason)}
          </Notice>
        ))}
      </div>
    </li>
  );
}
