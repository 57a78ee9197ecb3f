import { beforeAll, expect, it } from 'vitest';
import { ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { startServer } from '../support/server.js';
import { expectTexts, inBrowser, openAs, WAIT } from './tab.js';

const numbered = (prefix: string, length: number) =>
  Array.from({ length }, (_, n) => prefix + String(n).padStart(3, '0'));

inBrowser('long lists', () => {
  let operator;
  beforeAll(async () => void ({ operator } = await startServer({ args: ['--rate-limit', '0'] })));

  /** With the admin, these members fill one page, and `user049` is alone on the second. */
  async function orgOf51() {
    const org = await createOrg(operator);
    await Promise.all(numbered('user', 50).map((id) => ok(org.admin.put(`/api/members/${id}`, { role: 'member' }))));
    return org;
  }

  it('keeps the page in the address, for Back, a reload and a link', async () => {
    const { admin } = await createOrg(operator);
    await Promise.all(numbered('s', 101).map((slug) => createSkill(admin, slug)));
    const { page, field, button, link, sees } = await openAs(admin, '/skills?origin=custom');
    await button('Next').click();
    await link('/s050').click();
    await link('Editor').waitFor();
    await page.goBack();
    await sees('Page 2');
    await button('Next').click();
    await sees('Page 3');
    await page.reload();
    await link('/s100').waitFor();
    await button('Previous').click();
    await link('/s099').waitFor();
    await field('Scope').selectOption('personal');
    await sees('Page 1');
    await page.goto('/skills?origin=custom&skills-page=9');
    await page.waitForURL('**/skills?origin=custom&skills-page=3');
    await link('/s100').waitFor();
  });

  it('steps back from a page that was emptied, and keeps the focus in the list', async () => {
    const { admin } = await orgOf51();
    const { page, field, button, confirm } = await openAs(admin, '/admin/members');
    const hasFocus = (selector: string) =>
      expect.poll(() => page.locator(`${selector}:focus-within`).count(), WAIT).toBe(1);
    await button('Next').press('Enter');
    await field('Role of user049').waitFor();
    await hasFocus('.pager');
    await button('Remove user049').click();
    await confirm('Remove');
    await field('Role of user000').waitFor();
    expect(new URL(page.url()).search).toBe('');
    await hasFocus('.card');
  });

  it('pages two lists of one view apart', async () => {
    const { admin } = await orgOf51();
    await Promise.all(numbered('team', 51).map((id) => ok(admin.put(`/api/groups/${id}`, { role: 'member' }))));
    const { page, field, button } = await openAs(admin, '/admin/members');
    await field('Role of the group team000').waitFor();
    await button('Next').last().click();
    await field('Role of the group team050').waitFor();
    await expectTexts(page.locator('.pager span'), ['Page 1', 'Page 2']);
  });

  it('searches members and keys, on every page', async () => {
    const { admin, keyFor } = await orgOf51();
    await keyFor({ name: 'Laptop', userId: 'user007' });
    await keyFor({ name: 'Build server' });
    const { page, field, link, sees } = await openAs(admin, '/admin/members');
    await field('Search members').fill('ER049');
    await expectTexts(page.locator('.rows .grow'), ['user049 ']);
    await field('Search members').fill('nobody');
    await sees('No member matches');
    await link('Keys').click();
    await field('Search keys').fill('build');
    await expectTexts(page.locator('.rows strong'), ['Build server']);
    await field('Search keys').fill('user007');
    await expectTexts(page.locator('.rows strong'), ['Laptop']);
  });

  it('goes back from a search to the page that came before it', async () => {
    const { admin } = await orgOf51();
    const { page, field, button } = await openAs(admin, '/admin/members');
    await field('Search members').fill('user007');
    await expectTexts(page.locator('.rows .grow'), ['user007 ']);
    await field('Search members').fill('');
    await button('Next').click();
    await field('Role of user049').waitFor();
    await button('Previous').click();
    await field('Search members').fill('user007');
    await expectTexts(page.locator('.rows .grow'), ['user007 ']);
    await page.goBack();
    await expectTexts(page.locator('.rows .grow'), ['user049 ']);
  });
});
