import type { Command } from 'commander';
import type { Webhook, WebhookFormat } from '#client';
import { clientCommand, commandGroup, repeated, WEBHOOK_FORMATS } from '../arguments/declare.js';
import { readSecret } from '../files/read-text.js';
import type { CommonOptions } from '../session/session.js';
import { io } from '../terminal/io.js';
import { printList } from '../terminal/list.js';
import { count, Failure, printJson, printSecret, report, say } from '../terminal/output.js';
import { askToGoOn, type ConfirmOptions } from '../usage/confirm.js';

interface CreateOptions extends CommonOptions {
  type?: string[];
  format?: WebhookFormat;
  name?: string;
}

export function webhookCommand(): Command {
  const commands = [create(), list(), test(), remove()];
  return commandGroup('webhook', "Have the org's events sent to a URL; for admins", 'skillog webhook list', commands);
}

const create = () =>
  clientCommand('create', 'Create a webhook, and print the secret that signs its deliveries, once')
    .example('skillog webhook create https://audit.example.com/skillog --name audit')
    .example('skillog webhook create --format slack --type ReviewRequested,ReviewApproved < slack-url.txt')
    .argument('[url]', 'where to send the events; otherwise SKILLOG_WEBHOOK_URL, or standard input')
    .option('--type <types>', 'only events of these types; comma-separated', repeated)
    .choice('--format <format>', 'slack sends a readable line; otherwise cloudevents', WEBHOOK_FORMATS)
    .option('--name <text>', 'what it is for, since the URL is never shown again')
    .asMember(async ({ client }, given: string | undefined, options: CreateOptions) => {
      const url = await readSecret(given ?? io.env.SKILLOG_WEBHOOK_URL);
      if (url === '') throw new Failure('Give the URL: as the argument, in SKILLOG_WEBHOOK_URL, or on standard input.');
      const types = options.type?.flatMap((names) => names.split(/[\s,]+/)).filter(Boolean);
      const webhook = await client.webhooks.create({ url, types, format: options.format, name: options.name });
      printSecret(options, webhook, {
        key: webhook.secret,
        noun: 'secret',
        done: `Created the webhook ${webhook.id}.`,
        remedy: `Run \`skillog webhook delete ${webhook.id}\`, then create another.`,
      });
    });

const list = () =>
  clientCommand('list', "List the org's webhooks with their status")
    .example('skillog webhook list')
    .asMember(({ client }, options: CommonOptions) =>
      printList(options, client.webhooks.list(), {
        columns: {
          ID: ({ id }) => id,
          NAME: ({ name }) => name,
          FORMAT: ({ format }) => format,
          TYPES: ({ types, format }) => types?.join(',') ?? (format === 'slack' ? 'all but uploads' : 'all'),
          BEHIND: ({ behind }) => String(behind ?? 'unknown'),
          'LAST DELIVERY': ({ lastDeliveredAt, behind }) => lastDeliveredAt ?? (behind === null ? 'unknown' : 'never'),
          STATE: ({ state, lastError }) => (lastError === null ? state : `${state}: ${lastError}`),
        },
        whenEmpty: 'There are no webhooks. `skillog webhook create --help` shows how to make one.',
      }),
    );

const ID = 'its id, from `skillog webhook list`';

const test = () =>
  clientCommand('test', 'Send a test delivery, and fail unless the receiver takes it')
    .example('skillog webhook test ID')
    .argument('<id>', ID)
    .asMember(async ({ client }, id: string, options: CommonOptions) => {
      const result = await client.webhooks.test(id);
      if (result.delivered) {
        report(options, result, `The receiver took the delivery, with the status ${result.status ?? ''}.`);
        return;
      }
      if (options.json) printJson(result);
      throw new Failure(`The test was not delivered: ${result.error ?? ''}`);
    });

const remove = () =>
  clientCommand('delete', 'Delete a webhook')
    .example('skillog webhook delete ID')
    .argument('<id>', ID)
    .option('-y, --yes', 'do not ask, even if events still wait for it')
    .asMember(async ({ client }, id: string, options: ConfirmOptions) => {
      const webhook = await client.webhooks.get(id);
      const { position, behind } = webhook;
      if (behind !== 0) {
        say(...describeLoss(webhook));
        await askToGoOn(options);
      }
      await client.webhooks.delete(id);
      report(options, { id, position, behind }, `Deleted the webhook ${id}.`);
    });

function describeLoss({ position, behind }: Webhook): string[] {
  const waiting = behind === null ? 'an unknown number of events' : count(behind, 'event');
  const after = position ?? 'SEQ';
  return [
    `warning: This webhook has yet to pass ${waiting}. A webhook that replaces it gets only later ones.`,
    `To read them: \`skillog events --after ${after}\`, or GET /api/events?after=${after}`,
    ...(position === null ? ['SEQ is the last `seq` that the receiver got.'] : []),
  ];
}
