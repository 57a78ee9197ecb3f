import { beforeAll, expect, it } from 'vitest';
import { ok } from '../support/http.js';
import { startIdentityProvider, startServerWith } from '../support/identity-provider.js';
import { createOrg } from '../support/org.js';
import { startServer } from '../support/server.js';
import { inBrowser, openAs, WAIT } from './tab.js';

inBrowser('members, groups and workspaces', () => {
  let operator;
  beforeAll(async () => void ({ operator } = await startServer()));

  it('asks before an arrow key changes a role', async () => {
    const { admin, addMember } = await createOrg(operator);
    const ana = await addMember('ana');
    const { page, field, dialog, sees, confirm, expectAccessible } = await openAs(admin, '/admin/members');
    await field('Role of ana').press('ArrowDown');
    await sees('This changes ana from member to auditor', dialog);
    await sees('reads all skills and their history', dialog);
    await expectAccessible();
    await page.keyboard.press('Escape');
    expect(await field('Role of ana').inputValue()).toBe('member');
    expect((await ok(ana.get('/api/me'))).role).toBe('member');
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('ArrowDown');
    await sees('This changes ana from member to admin', dialog);
    await confirm('Change role');
    expect((await ok(ana.get('/api/me'))).role).toBe('admin');
  });

  it('warns an admin who demotes themselves', async () => {
    const { admin } = await createOrg(operator);
    await ok(admin.put('/api/members/ana', { role: 'admin' }));
    const { field, heading, dialog, sees, confirm } = await openAs(admin, '/admin/members', { refusals: [403, 404] });
    await field('Role of root').selectOption('member');
    await sees('You will no longer be an admin', dialog);
    await confirm('Change role');
    await heading('Settings').waitFor();
  });

  it('signs out an admin who removes themselves', async () => {
    const { admin } = await createOrg(operator);
    await ok(admin.put('/api/members/ana', { role: 'admin' }));
    const { button, confirm } = await openAs(admin, '/admin/members', { refusals: [401] });
    await button('Remove root').click();
    await confirm('Remove');
    await button('Sign in').waitFor();
  });

  it('leaves a workspace with an owner who removes themselves', async () => {
    const ana = await (await createOrg(operator)).addMember('ana', { general: 'owner' });
    const { button, dialog, sees, confirm } = await openAs(ana, '/admin/workspaces/general', { refusals: [404] });
    await button('Remove ana').click();
    await sees('You will no longer manage general', dialog);
    await confirm('Remove');
    await sees('No workspaces');
  });

  it('does not overwrite a role that a colleague has just changed', async () => {
    const { admin, addMember } = await createOrg(operator);
    const ana = await addMember('ana');
    const { field, button, dialog, sees, confirm } = await openAs(admin, '/admin/members');
    await field('Role of ana').selectOption('admin');
    await ok(admin.put('/api/members/ana', { role: 'auditor' }));
    await button('Change role').click();
    await sees('Someone has made ana auditor', dialog);
    expect((await ok(ana.get('/api/me'))).role).toBe('auditor');
    await confirm('Cancel');
    await expect.poll(() => field('Role of ana').inputValue(), WAIT).toBe('auditor');
  });

  it('does not lower a review rule that a colleague has just raised', async () => {
    const { admin } = await createOrg(operator);
    const { field, button, dialog, sees } = await openAs(admin, '/admin/review-rules');
    await button('Change the rule for global skills').click();
    await field('A change needs').selectOption('1');
    await ok(admin.put('/api/review-rules/global', { approvals: 3 }));
    await button('Save rule').click();
    await sees('Someone has set this rule to “3 approvals”', dialog);
    expect((await ok(admin.get('/api/review-rules/global'))).approvals).toBe(3);
  });

  it('opens a fresh form after an admin was added', async () => {
    const { admin } = await createOrg(operator);
    const { field, button, confirm } = await openAs(admin, '/admin/members');
    await button('Add member').click();
    await field('User id').fill('ana');
    await field('Role').selectOption('admin');
    await confirm('Add');
    await button('Add member').click();
    expect([await field('User id').inputValue(), await field('Role').inputValue()]).toEqual(['', 'member']);
  });

  it.each([
    ['/admin/members', '/api/members'],
    ['/admin/workspaces/general', '/api/workspaces/general/members'],
  ])('does not add a removed member again from a stale %s', async (view, list) => {
    const { admin, addMember } = await createOrg(operator);
    await addMember('ana');
    const { field, button, dialog, sees } = await openAs(admin, view, { refusals: [412] });
    await field('Role of ana').waitFor();
    await ok(admin.delete(`${list}/ana`));
    await field('Role of ana').selectOption({ index: 2 });
    await button('Change role').click();
    await field('Role of ana').waitFor({ state: 'detached' });
    await sees('does not exist, and may have been removed. Nothing was changed.', dialog);
    expect(JSON.stringify(await ok(admin.get(list)))).not.toContain('"ana"');
  });

  it('says that a member is gone already, and then drops the row', async () => {
    const { admin, addMember } = await createOrg(operator);
    await addMember('ana');
    const { field, button, dialog, sees, confirm } = await openAs(admin, '/admin/members', { refusals: [404] });
    await button('Remove ana').click();
    await ok(admin.delete('/api/members/ana'));
    await button('Remove', dialog).click();
    await sees(/^That user is not a member\. An admin can add them\.$/, dialog);
    await confirm('Cancel');
    await field('Role of ana').waitFor({ state: 'detached' });
  });

  it('does not rename a workspace that a colleague has just created', async () => {
    const { admin } = await createOrg(operator);
    const { field, button, link, dialog, sees, confirm } = await openAs(admin, '/admin/workspaces', {
      refusals: [412],
    });
    await button('New workspace').click();
    await ok(admin.put('/api/workspaces/legal', { name: 'Theirs' }));
    await field('Id').fill('legal');
    await field('Name').fill('Mine');
    await button('Create', dialog).click();
    await sees('legal exists already', dialog);
    await confirm('Cancel');
    await link(/^Theirs/).waitFor();
  });

  it('finds nothing at a mistyped address', async () => {
    const { admin } = await createOrg(operator);
    const { page, heading } = await openAs(admin);
    for (const path of [
      '/admin/workspaces/genral',
      '/admin/member',
      '/admin/keys/general',
      '/skills?workspace=genral',
    ]) {
      await page.goto(path);
      await heading('Nothing here').waitFor();
    }
  });

  it('gives groups roles in the org and in a workspace, if the server takes logins', async () => {
    const { admin, addMember } = await createOrg(
      (await startServerWith(await startIdentityProvider())).operator,
      'enterprise',
      'acme',
    );
    const root = await openAs(admin, '/admin/members');
    async function add({ button, field, dialog }: typeof root, group: string, role: string) {
      await button('Add group').click();
      await field('Group').fill(group);
      await field('Role').selectOption(role);
      await button('Add', dialog).click();
    }
    await add(root, '/eng/docs', 'auditor');
    await root.field('Role of the group /eng/docs').selectOption('member');
    await root.confirm('Change role');
    await root.expectAccessible();
    expect((await ok(admin.get('/api/groups'))).items).toEqual([{ group: '/eng/docs', role: 'member' }]);

    const owner = await openAs(await addMember('ana', { general: 'owner' }), '/admin/workspaces', { refusals: [403] });
    await add(owner, 'strangers', 'viewer');
    await owner.sees(/An admin can allow that\.$/, owner.dialog);
    await owner.confirm('Cancel');
    await add(owner, '/eng/docs', 'editor');
    await owner.button('Remove the group /eng/docs').click();
    expect((await ok(admin.get('/api/workspaces/general/groups'))).items).toMatchObject([{ role: 'editor' }]);
    await owner.confirm('Remove');
    await owner.sees('No groups yet');
  });
});
