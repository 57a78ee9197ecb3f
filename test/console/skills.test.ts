import { beforeAll, expect, it } from 'vitest';
import { ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { type RunningServer, startServer } from '../support/server.js';
import { expectTexts, inBrowser, openAs, WAIT } from './tab.js';

inBrowser('the list of skills', () => {
  let server: RunningServer;
  beforeAll(async () => void (server = await startServer()));

  it('searches and filters, and keeps both in the URL', async () => {
    const { admin } = await createOrg(server.operator);
    await createSkill(admin, 'digest', { scope: 'global', description: 'Shortens a report' });
    await createSkill(admin, 'draft', { scope: 'workspace', workspaceId: 'general' });
    await createSkill(admin, 'note');
    const { page, field, button, sees } = await openAs(admin, '/skills?origin=custom');
    const slugs = page.locator('.skill-row .slug');
    await expectTexts(slugs, ['/digest', '/draft', '/note']);
    await field('Scope').selectOption('workspace');
    await expectTexts(slugs, ['/draft']);
    await field('Search skills').fill('100%25 %41');
    await sees('No skill matches');
    expect(await field('Search skills').inputValue()).toBe('100%25 %41');
    await field('Search skills').fill('REPORT');
    await sees('No skill matches');
    await field('Scope').selectOption('');
    await page.reload();
    await expectTexts(slugs, ['/digest']);
    await field('Origin').selectOption('marketplace');
    await button('Clear the filters').click();
    await sees('builtin', page.locator('.skill-row'));
  });

  it('edits tags, filters by one, and keeps the order of a search', async () => {
    const { admin } = await createOrg(server.operator);
    await createSkill(admin, 'audit', { description: 'Much like a review', tags: ['go'] });
    const { id } = await createSkill(admin, 'review');
    const { page, field, button, link, sees } = await openAs(admin, `/skills/${id}`, { refusals: [400] });
    await field('Tags').pressSequentially('#Go, C++ a/b');
    await sees(/^a\/b: must have/);
    await field('Tags').fill('#Go, C++ go');
    await button('Save').click();
    await sees('Saved as version 2');
    const slugs = page.locator('.skill-row .slug');
    await link('#c++').click();
    await expectTexts(slugs, ['/review']);
    await link('#go').click();
    await expectTexts(slugs, ['/audit', '/review']);
    await button('Stop filtering by the tag go').click();
    await field('Search skills').fill('review');
    await expectTexts(slugs, ['/review', '/audit']);
    await link('Playground').click();
    await field('Message').fill('/review');
    await expectTexts(page.getByRole('option').locator('.slug'), ['/review', '/audit']);
  });

  it('gives the install command, and says when it would not install this skill', async () => {
    const { admin } = await createOrg(server.operator);
    const { id } = await createSkill(admin, 'reply', { scope: 'global' });
    await ok(admin.put(`/api/skills/${id}/labels/stable`, { version: 1 }));
    const { field, sees, returnToTab } = await openAs(admin, `/skills/${id}/use`);
    await sees(/^skillog install reply --workspace general$/);
    await field('Label').selectOption('stable');
    await sees(/^skillog install reply@stable --workspace general$/);
    await field('Enable /reply').click();
    await sees('This skill is disabled, so with your key the command installs nothing.');
    await ok(admin.patch(`/api/skills/${id}`, { enabled: true }));
    await createSkill(admin, 'reply');
    await returnToTab();
    await sees('This skill is shadowed, so with your key the command installs the personal /reply instead.');
  });

  it('says which skill shadows which, and follows the enable switch', async () => {
    const { admin } = await createOrg(server.operator);
    await createSkill(admin, 'reply', { scope: 'global', template: 'global {{input}}' });
    await createSkill(admin, 'reply', { template: 'mine {{input}}' });
    const { page, sees, expectAccessible } = await openAs(admin, '/skills?q=reply');
    await sees('Shadowed by your personal one');
    await expectAccessible();
    // The switch moves a moment after the click, which `uncheck` does not wait for.
    await page.getByRole('listitem').filter({ hasText: 'Shadows the global one' }).getByRole('switch').click();
    await expectTexts(page.locator('.shadow-note'), []);
    expect((await ok(admin.invoke('/reply x'))).prompt).toBe('global x');
  });

  it('turns a full quota into a dialog that makes room and goes on', async () => {
    const { admin, addMember } = await createOrg(server.operator, 'community');
    const author = await addMember('author');
    await createSkill(admin, 'theirs');
    await createSkill(author, 'old');
    await createSkill(author, 'older');
    const tab = await openAs(author, '/', { refusals: [402] });
    const { dialog, field, writeTemplate, button, sees } = tab;
    await sees('3 of 3 custom skills · community');
    await tab.link('New skill').click();
    await field('Slug').fill('fresh');
    await writeTemplate('Say {{input}}');
    await button('Create skill').click();
    await sees('The community tier allows 3 custom skills', dialog);
    await expectTexts(dialog.locator('.slug'), ['/old', '/older']);
    await tab.expectAccessible();
    await button('Delete and continue: /older').click();
    await tab.heading('/fresh').waitFor();
    expect((await ok(author.invoke('/fresh hi'))).prompt).toBe('Say hi');
  });

  it('deletes a skill after asking, and restores it', async () => {
    const { admin } = await createOrg(server.operator);
    const { id } = await createSkill(admin, 'gone');
    const { page, field, button, heading, confirm } = await openAs(admin, `/skills/${id}`);
    await button('Delete skill').click();
    await confirm('Delete');
    await heading('Skills').waitFor();
    expect((await admin.get(`/api/skills/${id}`)).status).toBe(404);
    await field('Deleted').click();
    await button('Restore /gone').click();
    await expect.poll(() => page.url(), WAIT).toContain(id);
    expect((await ok(admin.invoke('/gone x'))).prompt).toBe('gone: x');
  });

  it('shows that it is loading, then a failure with a way to try again', async () => {
    const { admin } = await createOrg(server.operator);
    await createSkill(admin, 'back');
    const { page, button, link, expectAccessible } = await openAs(admin, '/playground', { refusals: [502] });
    let fail!: () => void;
    const failing = new Promise<void>((resolve) => (fail = resolve));
    await page.route('**/api/skills?*', (route) => failing.then(() => route.fulfill({ status: 502 })));
    await link('Skills').click();
    await page.getByRole('status', { name: 'Loading' }).waitFor();
    fail();
    await page.getByRole('alert').waitFor();
    await expectAccessible();
    await page.unrouteAll();
    await button('Try again').click();
    await link('/back').waitFor();
  });
});
