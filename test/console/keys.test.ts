import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { ok } from '../support/http.js';
import { createOrg } from '../support/org.js';
import { LOOPBACK_HOOKS, startReceiver } from '../support/receiver.js';
import { startServer } from '../support/server.js';
import { startTokenIssuer } from '../support/token-issuer.js';
import { expectTexts, inBrowser, openAs, WAIT } from './tab.js';

const DAY_MS = 86_400_000;
const inMs = (ms: number) => new Date(Date.now() + ms).toISOString();

inBrowser('keys and other secrets', () => {
  let operator;
  beforeAll(async () => void ({ operator } = await startServer({ args: LOOPBACK_HOOKS })));

  const named = async (http, list: string, name: string) =>
    (await ok(http.get(`/api/${list}`))).items.filter((item) => item.name === name);

  it.each(['key', 'webhook', 'catalog'])(
    'makes one %s, and keeps it shown, on two Enters or a double click',
    async (noun) => {
      const { admin } = await createOrg(operator);
      const { page, field, button, heading, dialog, confirm } = await openAs(admin, `/admin/${noun}s`);
      const { url } = await startReceiver();
      const ways = {
        enter: () => Promise.all([page.keyboard.press('Enter'), page.keyboard.press('Enter')]),
        click: () => button(`Create ${noun}`).dblclick(),
        'late enter': async () => {
          await page.keyboard.press('Enter');
          await heading(`Your new ${noun}`).waitFor();
          await page.keyboard.press('Enter');
        },
      };
      for (const [name, submitTwice] of Object.entries(ways)) {
        await button(`New ${noun}`).click();
        if (noun === 'webhook') await field('Address').fill(url);
        await field('Name').fill(name);
        await submitTwice();
        await page.locator('.rows').getByText(name, { exact: true }).waitFor();
        expect(await dialog.locator('pre').first().innerText()).not.toBe('');
        expect(await named(admin, `${noun}s`, name)).toHaveLength(1);
        await confirm('Close');
        await expectTexts(page.locator(':focus'), [`New ${noun}`]);
      }
    },
  );

  it('opens a fresh form after Cancel', async () => {
    const { admin } = await createOrg(operator);
    const { field, button, dialog, confirm } = await openAs(admin, '/admin/keys');
    await button('New key').click();
    await field('Name').fill('Chat');
    await field('Expires').selectOption('7');
    await dialog.getByRole('checkbox').first().check();
    await confirm('Cancel');
    await button('New key').click();
    const values = await Promise.all(['Name', 'For the member', 'Expires'].map((label) => field(label).inputValue()));
    expect(values).toEqual(['', 'root', '']);
  });

  it('shows a failure that comes after the dialog was dismissed', async () => {
    const { admin } = await createOrg(operator);
    const { page, field, button, dialog, sees } = await openAs(admin, '/admin/keys', { refusals: [404] });
    await button('New key').click();
    await field('Name').fill('Laptop');
    await field('For the member').fill('nobody');
    const held = new Promise<{ continue: () => Promise<void> }>((hold) => void page.route('**/api/keys', hold));
    await button('Create key').click();
    const request = await held;
    await page.keyboard.press('Escape');
    await dialog.waitFor({ state: 'detached' });
    await request.continue();
    await sees('That user is not a member', dialog);
  });

  it('warns before the only key is revoked, and signs out with the one in use', async () => {
    const ana = await (await createOrg(operator)).addMember('ana');
    const { page, button, dialog, sees, confirm, untilLoaded } = await openAs(ana, '/admin/keys', { refusals: [401] });
    const revokeOwn = () => button(/^Revoke/, page.getByRole('listitem').filter({ hasText: 'signed in' })).click();
    await revokeOwn();
    await sees('This is your only key. Make another first, or you will have to ask an admin', dialog);
    await confirm('Cancel');
    await ok(ana.post('/api/keys', { name: 'Spare' }));
    await revokeOwn();
    await sees('You are signed in with this key, and will be signed out.', dialog);
    await untilLoaded();
    expect(await dialog.innerText()).not.toContain('only key');
    await confirm('Revoke key');
    await button('Sign in').waitFor();
  });

  it('offers a login no key until it is a member, and then one for 90 days', async () => {
    const issuer = await startTokenIssuer();
    onTestFinished(() => void issuer.http.close());
    const server = await startServer({ args: ['--oidc-issuer', `acme=${issuer.url}`, '--oidc-audience', 'skillog'] });
    const { admin } = await createOrg(server.operator, 'enterprise', 'acme');
    await ok(admin.put('/api/groups/staff', { role: 'member' }));
    const login = admin.as(await issuer.sign({ sub: 'ana' }));
    const { field, button, dialog, sees, confirm, returnToTab } = await openAs(login, '/admin/keys');
    await sees('only members have keys');
    expect(await button('New key').count()).toBe(0);
    await ok(admin.put('/api/members/ana', { role: 'member' }));
    await returnToTab();
    await button('New key').click();
    await field('Name').fill('Laptop');
    await confirm('Create key');
    await sees('It expires on', dialog);
    const [{ expiresAt }] = await named(admin, 'keys', 'Laptop');
    expect(Math.round((Date.parse(expiresAt) - Date.now()) / DAY_MS)).toBe(90);
  });

  it('makes keys that expire, and shows their expiry and last use', async () => {
    const { admin, keyFor } = await createOrg(operator);
    const brief = await keyFor({ name: 'Brief', expiresAt: inMs(3000) });
    await expect.poll(async () => (await brief.get('/api/me')).status, WAIT).toBe(401);
    const limit = inMs(40 * DAY_MS);
    const tab = await openAs(await keyFor({ name: 'Limited', expiresAt: limit }), '/admin/keys', {
      timezoneId: 'Asia/Tokyo',
    });
    const { page, field, button, sees, confirm } = tab;
    const row = (name: string) => page.getByRole('listitem').filter({ hasText: name });
    await sees(/^expired$/, row('Brief'));
    await sees(/^Expires on .* · last used on /, row('Limited'));

    async function create(name: string, choose: () => Promise<unknown>) {
      await button('New key').click();
      await field('Name').fill(name);
      await choose();
      await confirm('Create key');
      await confirm('Close');
      return (await named(admin, 'keys', name))[0].expiresAt;
    }
    const choices = [expect.stringMatching(/^As late as allowed/), 'In 7 days', 'In 30 days', 'On a day that I choose'];
    expect(await create('Default', () => expectTexts(field('Expires').locator('option'), choices))).toBe(limit);
    await sees('no use recorded', row('Default'));
    const inAWeek = await create('Week', () => field('Expires').selectOption('7'));
    expect(Math.round((Date.parse(inAWeek) - Date.now()) / DAY_MS)).toBe(7);
    const day = inMs(10 * DAY_MS).slice(0, 10);
    const onADay = await create('Day', async () => {
      await field('Expires').selectOption('day');
      await field('Last day').fill(day);
      await tab.expectAccessible();
    });
    expect(onADay).toBe(`${day}T14:59:59.000Z`);
  });
});
