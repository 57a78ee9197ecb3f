import type { Webhook } from '#client';
import { canAdminister } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { ActionDialog } from '../ui/dialog.js';
import { IconButton } from '../ui/icon.js';
import { Card, Empty, Notice } from '../ui/layout.js';
import { inConsoleWords } from '../ui/messages.js';
import { ErrorNotice, Paged, useWrite } from '../ui/queries.js';
import { pluralize, Time } from '../ui/text.js';
import { FORMAT_TITLES, NewWebhook } from './new-webhook.js';

const REFRESH_MS = 5000;

export function Webhooks() {
  const { api, me } = useSession();
  const empty = (
    <Empty icon="global" title="No webhooks">
      A webhook sends the org’s events to another service, such as a chat channel that should hear of new reviews.
    </Empty>
  );
  return (
    <Card title="Webhooks" actions={canAdminister(me) && <NewWebhook />}>
      <Paged name={['webhooks']} list={(page) => api.webhooks.list(page)} refreshMs={REFRESH_MS} empty={empty}>
        {(webhooks) => (
          <ul className="rows" aria-label="Webhooks">
            {webhooks.map((webhook) => (
              <Row key={webhook.id} {...webhook} />
            ))}
          </ul>
        )}
      </Paged>
    </Card>
  );
}

function Row(webhook: Webhook) {
  const { id, name, types, format, state, position, behind, lastDeliveredAt, lastError, createdBy, createdAt } =
    webhook;
  const { api, me } = useSession();
  const test = useWrite(() => api.webhooks.test(id));
  return (
    <li>
      <div className="grow stack tight">
        <div className="row">
          <div className="grow row">
            <strong>{name || 'Unnamed'}</strong>
            <span className={state === 'ok' ? 'badge success' : 'badge danger'}>{state}</span>
            <span className="badge">{FORMAT_TITLES[format]}</span>
          </div>
          {canAdminister(me) && (
            <>
              <button aria-label={`Test ${name || id}`} disabled={test.isPending} onClick={() => test.mutate()}>
                Test
              </button>
              <ActionDialog
                title={`Delete ${name || 'this webhook'}?`}
                submitLabel="Delete webhook"
                isDestructive
                write={() => api.webhooks.delete(id)}
                trigger={(open) => <IconButton icon="trash" label={`Delete ${name || id}`} onClick={open} />}
              >
                <p>It gets no more events.</p>
                {behind !== 0 && (
                  <Notice tone="warning">
                    It has yet to pass {behind === null ? 'an unknown number of events' : pluralize(behind, 'event')}. A
                    webhook that replaces it gets only later ones. The audit log has them
                    {position !== null && `, from #${position + 1} on`}.
                  </Notice>
                )}
              </ActionDialog>
            </>
          )}
        </div>
        <div className="small muted">
          <p>
            {types?.join(', ') ?? (format === 'slack' ? 'All events but uploads' : 'All events')} ·{' '}
            {lastDeliveredAt ? (
              <>
                last delivery on <Time value={lastDeliveredAt} />
              </>
            ) : behind === null ? (
              'progress unknown'
            ) : (
              'nothing delivered yet'
            )}
            {behind !== null && behind > 0 && ` · ${pluralize(behind, 'event')} behind`}
          </p>
          <p>
            Made by {createdBy} on <Time value={createdAt} />
          </p>
        </div>
        {lastError && (
          <Notice tone="danger">
            <strong>Last error:</strong> {inConsoleWords(lastError)}
          </Notice>
        )}
        <ErrorNotice error={test.error} />
        {test.data && (
          <Notice tone={test.data.delivered ? 'success' : 'warning'}>
            {test.data.delivered
              ? 'The test was delivered.'
              : `The test was not delivered: ${inConsoleWords(test.data.error ?? '')}`}
          </Notice>
        )}
      </div>
    </li>
  );
}
