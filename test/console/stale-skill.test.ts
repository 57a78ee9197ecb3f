import { beforeAll, expect, it } from 'vitest';
import { ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { type RunningServer, startServer } from '../support/server.js';
import { inBrowser, openAs, type Tab } from './tab.js';
import { GENERAL } from './teams.js';

inBrowser('an action on a stale skill page', () => {
  let server: RunningServer;
  beforeAll(async () => void (server = await startServer()));

  /** The page of version 1 of a deprecated skill with three versions, of which 1 is `beta` and 2 is `live`. */
  async function openSkill() {
    const { admin, addMember } = await createOrg(server.operator);
    const ana = await addMember('ana');
    const { id } = await createSkill(admin, 'greet', { ...GENERAL, template: 'one {{input}}', deprecated: 'Old' });
    const path = `/api/skills/${id}`;
    for (const word of ['two', 'three']) await ok(admin.patch(path, { template: `${word} {{input}}` }));
    await ok(admin.put(`${path}/labels/beta`, { version: 1 }));
    await ok(admin.put(`${path}/labels/live`, { version: 2 }));
    const tab = await openAs(admin, `/skills/${id}/versions/1`, { refusals: [404, 409, 412] });
    await tab.button('Roll back to this').waitFor();
    await tab.sees('Calls get version 2');
    const head = async () => (await ok(admin.get('/api/audit/head'))).seq;
    return { ...tab, ana, path, head };
  }

  async function attempt({ button, dialog }: Tab, trigger: string, submit: string) {
    await button(trigger).first().click();
    await button(submit, dialog).click();
  }

  it('is a conflict after a colleague’s save, whichever action it is', async () => {
    const tab = await openSkill();
    const { ana, path, head, sees, dialog, button, link } = tab;
    const actions = [
      ['Roll back to this', 'Roll back'],
      ['Add label', 'Set label'],
      ['Remove the label beta', 'Remove label'],
      ['Edit deprecation', 'Save message'],
      ['Remove deprecation', 'Remove deprecation'],
      ['Request review', 'Request review'],
      ['Delete skill', 'Delete'],
    ] as const;
    for (const [trigger, submit] of actions) {
      const { version } = await ok(ana.patch(path, { description: trigger }));
      const before = await head();
      await attempt(tab, trigger, submit);
      await sees(`ana saved version ${version}. Nothing was done`, dialog);
      expect(await head(), trigger).toBe(before);
      await button('Cancel').click();
      await link(new RegExp(`^v${version} latest`)).waitFor();
    }
    await button('Roll back to this').click();
    await tab.confirm('Roll back');
    await sees('Rolled back: version 11');
  });

  it('is a conflict after a label has moved, which makes no version', async () => {
    const tab = await openSkill();
    const { ana, path, sees, dialog, button } = tab;
    await ok(ana.put(`${path}/labels/beta`, { version: 3 }));
    await attempt(tab, 'Remove the label beta', 'Remove label');
    await sees('the label beta now names version 3', dialog);
    await button('Cancel').click();
    await button('Remove the label beta').waitFor({ state: 'detached' });
    await ok(ana.delete(`${path}/labels/live`));
    await attempt(tab, 'Add label', 'Set label');
    await sees('the label live was removed', dialog);
    expect((await ok(ana.get(path))).labels).toEqual({ beta: 3 });
  });

  it('is a conflict if the page is read again behind the open dialog', async () => {
    const { ana, path, sees, dialog, button, returnToTab } = await openSkill();
    await button('Roll back to this').click();
    await ok(ana.patch(path, { template: 'four {{input}}' }));
    await returnToTab();
    await sees('Version 4 is a draft');
    await button('Roll back', dialog).click();
    await sees('ana saved version 4', dialog);
  });

  it('is a conflict if a label moves while the request is on its way', async () => {
    const tab = await openSkill();
    const { ana, path, page, sees, dialog } = tab;
    await page.route('**/rollback*', async (route) => {
      await ok(ana.put(`${path}/labels/live`, { version: 3 }));
      await route.continue();
    });
    await attempt(tab, 'Roll back to this', 'Roll back');
    await sees('labels have changed', dialog);
    expect(await ok(ana.get(path))).toMatchObject({ version: 3, labels: { live: 3 } });
  });

  it('restores no other version than the one that the list shows', async () => {
    const { ana, path, page, button, sees, dialog } = await openSkill();
    await ok(ana.delete(path));
    await page.goto('/skills?deleted=true');
    await button('Restore /greet').waitFor();
    await ok(ana.post(`${path}/restore`));
    await ok(ana.delete(path));
    await button('Restore /greet').click();
    await sees('has changed', dialog);
    await button('Close').click();
    await sees('custom · v4');
    await ok(ana.post(`${path}/restore`));
    await button('Restore /greet').click();
    await sees('not deleted', dialog);
  });
});
