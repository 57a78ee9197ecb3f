import { beforeAll, expect, it } from 'vitest';
import { ok } from '../support/http.js';
import { createOrg } from '../support/org.js';
import { startServer } from '../support/server.js';
import { inBrowser, openAs } from './tab.js';

const STAFF = { types: { STAFF: 'block' }, patterns: [{ type: 'STAFF', pattern: 'E-\\d{6}' }] };
const project = (...terms: string[]) => [{ type: 'PROJECT', terms }];

inBrowser('masking', () => {
  let operator;
  beforeAll(async () => void ({ operator } = await startServer()));

  async function openPolicy(policy: object, refusals: number[] = []) {
    const { admin } = await createOrg(operator);
    const put = (policy: object) => ok(admin.put('/api/dlp/policy', policy));
    await put(policy);
    const tab = await openAs(admin, '/admin/masking', { refusals });
    const saved = () => ok(admin.get('/api/dlp/policy'));
    async function save() {
      await tab.button('Save policy').click();
      await tab.sees(/^Saved$/);
      return saved();
    }
    return { ...tab, admin, put, saved, save };
  }

  it('changes the policy, and tries it', async () => {
    const { field, button, sees, save, expectAccessible } = await openPolicy({}, [400]);
    await field('Text to mask').fill('E-123456 at ana@example.com');
    await sees('E-123456 at [EMAIL_1]', field('Masked text'));
    await field('EMAIL').selectOption('allow');
    await button('Add pattern').click();
    await field('Type of pattern 1').fill('staff');
    await field('Text of pattern 1').fill('E-(\\d{6}');
    await field('Restore inside URLs').fill('nothing');
    await button('Save policy').click();
    await sees(/^Pattern 1: /);
    await sees(/^Restore inside URLs 1: /);
    await field('Text of pattern 1').fill('E-\\d{6}');
    await field('Restore inside URLs').fill('staff, ip');
    const { types, restoreInUrls } = await save();
    await sees('[STAFF_1] at ana@example.com', field('Masked text'));
    expect([types.PERSON, restoreInUrls]).toEqual([undefined, ['STAFF', 'IP']]);
    await expectAccessible();
  });

  it('keeps a renamed type blocked, and the caret where it is', async () => {
    const policy = { ...STAFF, types: { STAFF: 'block', PROJECT: 'allow' }, terms: project('Heron') };
    const { page, admin, field, save } = await openPolicy(policy);
    await field('Type of pattern 1').press('Home');
    await page.keyboard.type('our_');
    // On its way, this name is empty and then a built-in type's.
    await field('Type of term list 1').clear();
    await page.keyboard.type('ip_name');
    expect((await save()).types).toMatchObject({ OUR_STAFF: 'block', IP_NAME: 'allow', IP: 'mask' });
    expect((await admin.invoke('E-123456')).body.code).toBe('dlp_blocked');
  });

  it('asks before masking is switched off, and then says that it is off', async () => {
    const { field, button, dialog, sees, confirm, saved } = await openPolicy({});
    await field('Masking is on').click();
    await field('Masking will be off').waitFor();
    await button('Save policy').click();
    await sees('reaches the LLM as it was typed', dialog);
    await confirm('Cancel');
    expect((await saved()).enabled).toBe(true);
    await button('Save policy').click();
    await confirm('Switch masking off');
    await field('Masking is off').waitFor();
    expect((await saved()).enabled).toBe(false);
  });

  it('saves once on a double click', async () => {
    const { field, button, dialog, sees } = await openPolicy({});
    await field('IP').selectOption('block');
    await button('Save policy').dblclick();
    await sees(/^Saved$/);
    expect(await dialog.count()).toBe(0);
  });

  it("combines a policy with another admin's save, even one that it has read meanwhile", async () => {
    const tab = await openPolicy({ regions: ['US'], terms: project('Bluebird', 'Heron') }, [412]);
    const { field, button, dialog, sees, confirm, put, saved, save } = tab;
    await field('Text of term list 1').fill('Bluebird\nHeron\nMine');
    await field('Phone regions').fill('US, de');
    await field('IP').selectOption('allow');
    const types = { CARD: 'block', IP: 'block' };
    const theirs = await put({ types, regions: ['US', 'FR'], terms: project('Bluebird', 'Theirs') });
    await tab.returnToTab();
    await button('Save policy').click();
    await sees('You both changed: IP.', dialog);
    await tab.expectAccessible();
    await field('Keep theirs').check();
    await confirm('Combine and review');
    expect(await saved()).toEqual(theirs);
    const merged = await save();
    expect(merged).toMatchObject({ types, regions: ['US', 'FR', 'DE'], terms: project('Bluebird', 'Theirs', 'Mine') });
    expect(merged.types.PERSON).toBeUndefined();
  });

  it('asks about a type that one admin renamed while another changed it', async () => {
    const { field, button, sees, confirm, put, save } = await openPolicy({ ...STAFF, types: {} }, [412]);
    await field('Type of pattern 1').fill('EMPLOYEE');
    await put(STAFF);
    await button('Save policy').click();
    await sees('You both changed: STAFF.');
    await field('Keep theirs').check();
    await confirm('Combine and review');
    expect((await save()).types).toMatchObject({ STAFF: 'block', EMPLOYEE: 'mask' });
  });

  it('unmasks a text, says which masks it could not, and records the reason', async () => {
    const { admin } = await createOrg(operator);
    const { maskedMessage, sealed } = await ok(admin.invoke('Ask ana@example.com'));
    const { field, button, link, sees } = await openAs(admin, '/admin/unmask');
    await field('Sealed originals').fill(sealed);
    await field('Reason').fill('A complaint');
    async function unmask(text: string) {
      await field('Masked text').fill(text);
      await button('Unmask and record').click();
    }
    await unmask('Ask [EMAIL_7]');
    await sees('Nothing was unmasked. The sealed originals do not hold [EMAIL_7].');
    await unmask('Ask nobody');
    await sees('Nothing was unmasked. The text has no mask');
    await unmask(`${maskedMessage} or [PHONE_1]`);
    await sees('Ask ana@example.com or [PHONE_1]');
    await sees(/^The sealed originals do not hold \[PHONE_1\]\./);
    await link('Audit').click();
    await sees('unmasked text of root: A complaint');
  });
});
