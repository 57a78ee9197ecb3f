import { beforeAll, expect, it } from 'vitest';
import { ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { type RunningServer, startServer } from '../support/server.js';
import { inBrowser, openAs, WAIT } from './tab.js';

inBrowser('the admin view', () => {
  let server: RunningServer;
  beforeAll(async () => void (server = await startServer()));

  it('brings a member in, with a workspace and a key, and takes each away again', async () => {
    const { admin } = await createOrg(server.operator);
    const { field, button, link, dialog, confirm, heading, expectAccessible } = await openAs(admin, '/admin');
    const userId = 'new/one@example.com';
    async function add(role: string) {
      await button('Add member').click();
      await field('User id').fill(userId);
      await field('Role').selectOption(role);
      await confirm('Add');
    }
    await add('member');
    await link('Workspaces').click();
    await button('New workspace').click();
    await field('Id').fill('support');
    await confirm('Create');
    await heading('Members of support').waitFor();
    await add('viewer');

    await link('Keys').click();
    await button('New key').click();
    await field('Name').fill('Laptop');
    await field('For the member').fill(userId);
    await expectAccessible();
    await confirm('Create key');
    const member = admin.as(await dialog.locator('pre').innerText());
    await confirm('Close');
    const workspaces = async () => (await ok(member.get('/api/me'))).workspaces;
    expect(await workspaces()).toMatchObject([{ id: 'support', role: 'viewer' }]);

    await link('Workspaces').click();
    await link(/^support/).click();
    await field(`Role of ${userId}`).selectOption('editor');
    await confirm('Change role');
    await expect.poll(workspaces, WAIT).toMatchObject([{ role: 'editor' }]);
    await link('Keys').click();
    await button('Revoke Laptop').click();
    await confirm('Revoke key');
    expect((await member.get('/api/me')).status).toBe(401);
    await link('Members').click();
    await button(`Remove ${userId}`).click();
    await confirm('Remove');
    expect((await ok(admin.get('/api/members'))).items).toMatchObject([{ userId: 'root' }]);
  });

  it('does not demote someone who is added twice', async () => {
    const { admin } = await createOrg(server.operator);
    await ok(admin.put('/api/members/ana', { role: 'admin' }));
    const { field, button, dialog, sees } = await openAs(admin, '/admin/members', { refusals: [412] });
    await button('Add member').click();
    await field('User id').fill('ana');
    await button('Add', dialog).click();
    await sees('ana exists already', dialog);
    expect((await ok(admin.get('/api/members'))).items).toContainEqual(
      expect.objectContaining({ userId: 'ana', role: 'admin' }),
    );
  });

  it('moves a skill that a member took back to its workspace', async () => {
    const { admin, addMember } = await createOrg(server.operator);
    const ana = await addMember('ana');
    const { id } = await createSkill(ana, 'ours', { scope: 'workspace', workspaceId: 'general' });
    await ok(ana.patch(`/api/skills/${id}`, { scope: 'personal' }));
    const { button, confirm } = await openAs(admin, `/skills/${id}`);
    await button('Move back').click();
    await confirm('Move back');
    expect(await ok(admin.get(`/api/skills/${id}`))).toMatchObject({ workspaceId: 'general' });
  });

  it('shows a catalog’s address once, and ends it', async () => {
    const { admin } = await createOrg(server.operator);
    await createSkill(admin, 'shared', { scope: 'global' });
    const { page, field, button, dialog, confirm, sees, expectAccessible } = await openAs(admin, '/admin/catalogs');
    await button('New catalog').click();
    await field('Name').fill('Laptops');
    await confirm('Create catalog');
    await sees('Anyone who has the address', dialog);
    await expectAccessible();
    const [url, command] = await dialog.locator('pre').allTextContents();
    expect(command).toBe(`DISABLE_TELEMETRY=1 npx skills add ${url}`);
    const index = () => admin.as(undefined).at(url!).get('/.well-known/agent-skills/index.json');
    expect((await ok(index())).skills).toMatchObject([{ name: 'shared' }]);
    await button('Close').click();
    await button('End Laptops').click();
    expect(await page.content()).not.toContain(url);
    await confirm('End catalog');
    await sees('No catalogs');
    expect((await index()).status).toBe(404);
  });

  it('shows a subscription’s status, and forks what it brought', async () => {
    const publisher = await createOrg(server.operator);
    const { id, admin } = await createOrg(server.operator);
    for (const slug of ['shared', 'taken']) await createSkill(publisher.admin, slug, { scope: 'global' });
    await createSkill(admin, 'taken', { scope: 'global' });
    const { button, link, sees, expectAccessible } = await openAs(admin, '/admin/subscriptions');
    await sees('No subscriptions');
    const { key } = await publisher.keyFor({ readOnly: true });
    await ok(server.operator.post(`/api/orgs/${id}/subscriptions`, { url: server.url, key }));
    await sees('following');
    await sees('/taken');
    await expectAccessible();
    await link('Marketplace skills').click();
    await link('/shared').click();
    await button('Fork to edit').click();
    await link('Editor').waitFor();
    await sees('Shadows the global one');
  });
});
