import { useState } from 'react';
import type { CreatedWebhook, WebhookFormat } from '#client';
import { EVENT_TYPES } from '../audit/describe.js';
import { useSession } from '../session/session.js';
import { ActionDialog } from '../ui/dialog.js';
import { Checkbox, Field, Input, Select } from '../ui/form.js';
import { PlusButton } from '../ui/icon.js';
import { Copyable } from '../ui/text.js';
import { SecretDialog } from './secret-dialog.js';

export const FORMAT_TITLES: Record<WebhookFormat, string> = { cloudevents: 'CloudEvents', slack: 'Slack message' };

const BLANK = { name: '', url: '', format: 'cloudevents' as WebhookFormat, isForAll: true, types: [] as string[] };

export function NewWebhook() {
  const { api } = useSession();
  const [created, setCreated] = useState<CreatedWebhook | null>(null);
  async function create({ name, url, format, isForAll, types }: typeof BLANK) {
    if (!isForAll && types.length === 0) throw new Error('Choose at least one event.');
    const webhook = { name: name.trim(), url: url.trim(), format, types: isForAll ? undefined : types };
    setCreated(await api.webhooks.create(webhook));
  }
  return (
    <>
      <ActionDialog
        title="New webhook"
        submitLabel="Create webhook"
        initial={BLANK}
        write={create}
        trigger={(open) => <PlusButton className="primary" text="New webhook" onClick={open} />}
      >
        {({ name, url, format, isForAll, types }, change) => (
          <>
            <Field label="Name">
              <Input required placeholder="What it is for" value={name} onChange={(name) => change({ name })} />
            </Field>
            <Field label="Address" hint="The operator must have allowed its host. It is never shown again.">
              <Input required type="url" placeholder="https://" value={url} onChange={(url) => change({ url })} />
            </Field>
            <Field label="Format">
              <Select
                value={format}
                options={Object.entries(FORMAT_TITLES) as [WebhookFormat, string][]}
                onChange={(format) => change({ format })}
              />
            </Field>
            <Checkbox
              label={format === 'slack' ? 'Send every event but uploads' : 'Send every event'}
              checked={isForAll}
              onChange={(isForAll) => change({ isForAll })}
            />
            {!isForAll && (
              <fieldset className="event-types" aria-label="Events to send">
                {EVENT_TYPES.toSorted().map((type) => (
                  <Checkbox
                    key={type}
                    label={type}
                    checked={types.includes(type)}
                    onChange={(isOn) => change({ types: isOn ? [...types, type] : types.filter((it) => it !== type) })}
                  />
                ))}
              </fieldset>
            )}
          </>
        )}
      </ActionDialog>
      {created && (
        <SecretDialog noun="webhook" secret={created.secret} undoVerb="Delete" onClose={() => setCreated(null)}>
          {(secret) => (
            <>
              <Copyable text={secret} label="Copy the secret" />
              <p className="small muted">
                With this secret and a Standard Webhooks library, the receiver can check that a delivery is from
                Skillog. Slack does not need it.
              </p>
            </>
          )}
        </SecretDialog>
      )}
    </>
  );
}
