import { Webhook } from 'standardwebhooks';
import { beforeAll, expect, it } from 'vitest';
import { ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { addWebhook, answers, LOOPBACK_HOOKS, startReceiver } from '../support/receiver.js';
import { startServer } from '../support/server.js';
import { expectTexts, inBrowser, openAs } from './tab.js';

inBrowser('webhooks', () => {
  let operator;
  beforeAll(async () => void ({ operator } = await startServer({ args: LOOPBACK_HOOKS })));

  it('shows a new one’s secret once, even after a second Enter, then tests and deletes it', async () => {
    const [{ admin }, receiver] = [await createOrg(operator), await startReceiver()];
    const { page, button, field, dialog, confirm, sees, expectAccessible } = await openAs(admin, '/admin/webhooks');
    await button('New webhook').click();
    await field('Name').fill('Chat');
    await field('Send every event').click();
    await field('SkillCreated').click();
    await expectAccessible();
    await field('Address').fill(receiver.url);
    await page.keyboard.press('Enter');
    await sees('Your new webhook');
    await page.keyboard.press('Enter');
    const secret = await dialog.locator('pre').innerText();
    await confirm('Close');
    expect((await ok(admin.get('/api/webhooks'))).items).toMatchObject([{ types: ['SkillCreated'] }]);

    await button('Test Chat').dblclick();
    await sees('The test was delivered.');
    expect(receiver.deliveries).toHaveLength(1);
    const [{ text, headers }] = receiver.deliveries;
    new Webhook(secret).verify(text, headers as Record<string, string>);
    expect(await page.content()).not.toContain(secret);

    await button('Delete Chat').click();
    await confirm('Delete webhook');
    await sees('No webhooks');
  });

  it('shows a failing receiver’s last error, and what a delete would leave unsent', async () => {
    const [{ admin }, receiver] = [await createOrg(operator), await startReceiver(answers(500))];
    const { seq } = await addWebhook(admin, receiver.url, { name: 'Broken' });
    const { button, sees } = await openAs(admin, '/admin/webhooks');
    await createSkill(admin, 'any');
    await sees('failing');
    await sees(/Last error: .*500/);
    await button('Test Broken').click();
    await sees(/The test was not delivered: .*500/);
    await button('Delete Broken').click();
    await sees(new RegExp(`yet to pass 1 event.* from #${seq + 1} on`));
  });

  it('says in its own words that a host is not allowed', async () => {
    const [{ admin }, { port }] = [await createOrg(operator), await startReceiver()];
    const { button, field, dialog } = await openAs(admin, '/admin/webhooks', { refusals: [400] });
    await button('New webhook').click();
    await field('Name').fill('Elsewhere');
    await field('Address').fill(`http://localhost:${port}`);
    await button('Create webhook').click();
    await expectTexts(dialog.getByRole('alert'), [
      'The address must have a host that the operator lists in the server’s allowed hosts.',
    ]);
  });
});
