import { Webhook } from 'standardwebhooks';
import { expect, test } from 'vitest';
import { checkoutOf } from './support/checkout.js';
import { createOrg, createSkill } from './support/org.js';
import { answers, LOOPBACK_HOOKS, PATIENTLY, startReceiver } from './support/receiver.js';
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
