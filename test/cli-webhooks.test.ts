import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { checkoutOf } from './support/checkout.js';
import { createOrg, createSkill } from './support/org.js';
import { addWebhook, answers, LOOPBACK_HOOKS, PATIENTLY, startReceiver } from './support/receiver.js';
import { startServer } from './support/server.js';

const { operator } = await startServer({ args: LOOPBACK_HOOKS });

test('a webhook is made with its secret alone on standard output, tested, listed with its error, and deleted', async () => {
  const [{ admin }, receiver] = [await createOrg(operator), await startReceiver()];
  const { cli } = checkoutOf(admin);
  const made = await cli.ok('webhook', 'create', receiver.url, '--name', 'audit', '--type', 'SkillCreated,LabelSet');
  const [{ id }] = (await cli.json('webhook', 'list')).items;
  await cli.ok('webhook', 'test', id);
  const [{ text, headers }] = receiver.deliveries;
  new Webhook(made.stdout.trim()).verify(text, headers as Record<string, string>);

  receiver.reply = answers(500);
  expect(await cli.refusal('webhook', 'test', id)).toMatch(/not delivered.*500/);
  await createSkill(admin, 'greet');
  await expect
    .poll(async () => (await cli.ok('webhook', 'list')).stdout, PATIENTLY)
    .toMatch(/audit +cloudevents +SkillCreated,LabelSet .* failing: .*500/);
  await cli.ok('webhook', 'delete', id);
  expect(await cli.json('webhook', 'list')).toEqual({ items: [] });
});

test('deleting a webhook says which events it has yet to pass, and asks first on a terminal', async () => {
  const [{ admin }, receiver] = [await createOrg(operator), await startReceiver()];
  const { cli } = checkoutOf(admin);
  const declining = cli.with({ terminal: true, input: 'n\n' });
  const caughtUp = await addWebhook(admin, receiver.url);
  expect((await declining.ok('webhook', 'delete', caughtUp.id)).stderr).not.toContain('warning');

  const { id, seq, until } = await addWebhook(admin, receiver.url);
  await createSkill(admin, 'sent');
  await until({ behind: 0 });
  receiver.reply = answers(404);
  for (const slug of ['one', 'two']) await createSkill(admin, slug);
  expect(await declining.refusal('webhook', 'delete', id)).toMatch(/yet to pass 2 events[^]*Nothing was changed/);
  const { stderr } = await declining.ok('webhook', 'delete', id, '--yes');
  expect(stderr).toContain(`skillog events --after ${seq + 1}\``);
  const { items } = await cli.json('events', '--after', String(seq + 1));
  expect(items).toMatchObject([{ data: { slug: 'one' } }, { data: { slug: 'two' } }, { type: 'WebhookRemoved' }]);
});

test('the URL can come from standard input or the environment, and is never printed', async () => {
  const [{ admin }, receiver] = [await createOrg(operator), await startReceiver()];
  const { cli } = checkoutOf(admin);
  const url = `${receiver.url}/private-path`;
  for (const given of [{ input: `${url}\n` }, { env: { SKILLOG_WEBHOOK_URL: url } }]) {
    const made = await cli.with(given).ok('webhook', 'create', '--format', 'slack', '--json');
    const tested = await cli.ok('webhook', 'test', JSON.parse(made.stdout).id);
    expect(receiver.deliveries.at(-1).path).toBe('/private-path');
    expect(JSON.stringify([made, tested, await cli.ok('webhook', 'list')])).not.toContain('private-path');
  }
  expect(await cli.with({ terminal: true, input: url }).refusal('webhook', 'create')).toContain('Give the URL');
});
