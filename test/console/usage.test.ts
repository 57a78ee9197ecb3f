import { beforeAll, expect, it, vi } from 'vitest';
import { ok } from '../support/http.js';
import { createSkill } from '../support/org.js';
import { startServer } from '../support/server.js';
import { usageAt } from '../support/usage.js';
import { expectTexts, inBrowser, openAs, WAIT } from './tab.js';
import { orgUnderRule } from './teams.js';

inBrowser('usage', () => {
  let org;
  beforeAll(async () => {
    org = await orgUnderRule((await startServer()).operator, 0);
    for (const text of ['a', 'b']) await ok(org.viewer.invoke(`/greet ${text}`));
    await org.edit({ template: 'Howdy {{input}}' });
    await ok(org.viewer.invoke('/greet c'));
    await vi.waitUntil(async () => (await ok(org.writer.get(`/api/skills/${org.skillId}/usage`))).calls === 3, WAIT);
  });
  const SUMMARY = /It was called 3 times, last on .* include: general/;

  it('is drawn by day, and counted by version and workspace', async () => {
    const { page, expectAccessible } = await openAs(org.writer, `/skills/${org.skillId}`);
    await page.getByRole('img', { name: /^3 calls in the last 30 days/ }).waitFor();
    const rowsOf = (name: string) => page.getByRole('table', { name }).getByRole('row');
    await expectTexts(rowsOf('By version'), ['v12', 'v21']);
    await expectTexts(rowsOf('By workspace'), ['general3']);
    await page.getByText('Calls by day').click();
    await rowsOf('Days in UTC').first().waitFor();
    await expectAccessible();
  });

  it('counts the calls in workspaces that the reader cannot see as one row', async () => {
    const { id } = await createSkill(org.admin, 'shared', { scope: 'global' });
    await ok(org.viewer.invoke('/shared a'));
    await usageAt(org.admin, id, 1);
    const { page } = await openAs(await org.addMember('outsider', {}), `/skills/${id}`);
    await expectTexts(page.getByRole('table', { name: 'By workspace' }).getByRole('row'), ['Others1']);
  });

  it('is shown before a delete, and before a breaking change is saved, labelled or approved', async () => {
    const { writer, approver, skillId, request } = org;
    await ok(writer.put(`/api/skills/${skillId}/labels/live`, { version: 2 }));
    const { page, button, link, dialog, confirm, sees, writeTemplate } = await openAs(writer, `/skills/${skillId}`);
    await button('Delete skill').click();
    await sees(SUMMARY, dialog);
    await confirm('Cancel');

    const saveBar = page.locator('.save-bar');
    await writeTemplate('Hi {{input}}');
    await sees('Unsaved changes');
    expect(await saveBar.getByText('may break').count()).toBe(0);
    await writeTemplate('Hi {{input}} from {{sender}}');
    await sees(SUMMARY, saveBar);
    await button('Save').click();
    await sees('Saved as version 3');

    await link(/^v3/).click();
    await button('Add label').click();
    await sees('The parameter sender must now be given', dialog);
    await sees(SUMMARY, dialog);

    const other = await openAs(approver, `/reviews/${(await request(3)).id}`);
    await other.button('Approve').click();
    await other.sees(SUMMARY, other.dialog);
  });
});
