import { beforeAll, expect, it } from 'vitest';
import { ok } from '../support/http.js';
import { createSkill } from '../support/org.js';
import { startServer } from '../support/server.js';
import { expectTexts, inBrowser, openAs, WAIT } from './tab.js';
import { GENERAL, orgUnderRule, promptOf } from './teams.js';

inBrowser('publishing to other teams', () => {
  let operator;
  beforeAll(async () => void ({ operator } = await startServer()));

  it('lets a workspace publish, and an admin hand its skill to another', async () => {
    const { admin, writer } = await orgUnderRule(operator, 0);
    await ok(admin.put('/api/workspaces/other', { publishes: true }));
    const root = await openAs(admin, '/admin/workspaces/general');
    await root.field('Publishing is off').click();
    await root.sees('everyone in the org can call', root.dialog);
    expect((await ok(writer.get('/api/me'))).workspaces[0].publishes).toBeUndefined();
    await root.confirm('Let it publish');
    await expect.poll(async () => (await ok(writer.get('/api/me'))).workspaces[0].publishes, WAIT).toBe(true);

    const { page, field, button, link, sees, writeTemplate, returnToTab } = await openAs(writer, '/skills/new');
    await field('Slug').fill('shared');
    await field('Description').fill('For everyone');
    await field('Scope').selectOption({ label: 'Global, maintained by general' });
    await writeTemplate('Shared {{input}}');
    await button('Create skill').click();
    await sees('global · by general');
    await link('Editor').waitFor();

    await root.page.goto(page.url());
    await root.button('Hand over').click();
    await root.field('New maintainer').selectOption('other');
    await root.confirm('Hand over');
    await returnToTab();
    await sees('global · by other');
    await link('Overview').waitFor();
    expect(await button('Delete skill').count()).toBe(0);
  });

  it('asks before a move to a stricter rule, and not before a move back', async () => {
    const { admin, approver, viewer, skillId } = await orgUnderRule(operator);
    await ok(admin.put('/api/workspaces/general', { publishes: true }));
    await ok(admin.put('/api/review-rules/global', { approvals: 2 }));
    const { page, field, button, dialog, confirm, sees } = await openAs(approver, `/skills/${skillId}`);
    await expectTexts(field('Scope').locator('option'), ['Workspace: general', 'Global, maintained by general']);
    await field('Scope').selectOption('global:general');
    await button('Save').click();
    await sees(/needs 2 approvals.*cannot be called until it is approved/, dialog);
    await confirm('Cancel');
    expect(await promptOf(viewer, '/greet x')).toBe('Hello x');
    await button('Save').click();
    await confirm('Move and save');
    await sees('This skill cannot be called until approved.');
    expect(await promptOf(viewer, '/greet x')).toBeUndefined();
    await field('Scope').selectOption('workspace:general');
    await button('Save').click();
    await sees('workspace · general', page.locator('.page-head'));
  });

  it('deprecates a skill without making a draft, warns its callers, and takes that back', async () => {
    const { writer, viewer, skillId } = await orgUnderRule(operator);
    const { page, field, button, confirm, sees } = await openAs(writer, `/skills/${skillId}`);
    await button('Deprecate').click();
    await field('Message').fill('Use /welcome');
    await confirm('Deprecate');
    await sees('Deprecated: Use /welcome');
    await page.waitForLoadState('networkidle');
    expect(await button('Request review').count()).toBe(0);

    const caller = await openAs(viewer);
    await caller.sees('deprecated');
    await caller.link('Playground').click();
    await caller.field('Message').fill('/greet you');
    await caller.page.keyboard.press('Enter');
    await caller.sees('Use /welcome', caller.page.locator('.turn .notice'));

    await button('Remove deprecation').click();
    await confirm('Remove deprecation');
    expect((await ok(viewer.invoke('/greet x'))).warnings).toEqual([]);
  });

  it('holds a followed skill for an admin', async () => {
    const [publisher, { id, admin, viewer }] = [await orgUnderRule(operator), await orgUnderRule(operator)];
    await createSkill(publisher.admin, 'upstream', { scope: 'global' });
    await ok(admin.put('/api/review-rules/global', { approvals: 1 }));
    const { key } = await publisher.keyFor({ readOnly: true });
    await ok(operator.post(`/api/orgs/${id}/subscriptions`, { url: admin.url, key }));
    await expect.poll(async () => (await ok(admin.get('/api/reviews'))).items, WAIT).toHaveLength(1);
    const { link, button, confirm, sees } = await openAs(admin, '/reviews');
    await sees('Requested by a subscription');
    await link('/upstream v1').click();
    await sees('upstream: {{input}}');
    await button('Approve').click();
    await confirm('Approve');
    expect(await promptOf(viewer, '/upstream x')).toBe('upstream: x');
  });

  it('makes a member an auditor, who reads the audit and personal skills', async () => {
    const { admin, writer, viewer } = await orgUnderRule(operator);
    await createSkill(writer, 'private');
    await ok(writer.delete(`/api/skills/${(await createSkill(writer, 'gone', GENERAL)).id}`));
    const root = await openAs(admin, '/admin/members');
    await root.field('Role of viewer').selectOption('auditor');
    await root.confirm('Change role');
    await expect.poll(async () => (await ok(viewer.get('/api/me'))).role, WAIT).toBe('auditor');
    const { page, link, sees } = await openAs(viewer, '/', { refusals: [404] });
    await link('/private').click();
    await link('Overview').waitFor();
    await link('Audit').click();
    await page.getByText('created /gone').click();
    await link('Open the skill').click();
    await sees('gone: {{input}}');
  });
});
