import { beforeAll, expect, it } from 'vitest';
import { fileEntryOf, SkillogClient } from '#client';
import { ok } from '../support/http.js';
import { createSkill } from '../support/org.js';
import { startServer } from '../support/server.js';
import { expectTexts, inBrowser, openAs, WAIT } from './tab.js';
import { GENERAL, orgUnderRule, promptOf } from './teams.js';

inBrowser('reviews', () => {
  let operator;
  beforeAll(async () => void ({ operator } = await startServer()));

  it('takes a draft through a second person’s approval to a call that serves it', async () => {
    const { writer, approver, viewer, skillId } = await orgUnderRule(operator);
    const own = await openAs(writer, `/skills/${skillId}`);
    await own.writeTemplate('Howdy {{input}}');
    await own.button('Save').click();
    await own.button('Request review', own.page.locator('.save-bar')).click();
    await own.field('Note', own.dialog).fill('Warmer');
    await own.confirm('Request review');
    await own.link('Open the review').click();
    await own.sees('You asked for this review');
    expect(await own.button('Approve').count()).toBe(0);
    expect(await promptOf(viewer, '/greet x')).toBe('Hello x');

    const { page, link, button, field, confirm, sees } = await openAs(approver);
    await link(/^Reviews ?1 open$/).click();
    await link('/greet v2').click();
    await sees('From version 1, which is live, to version 2.');
    await expectTexts(page.locator('.diff .removed b, .diff .added b'), ['Hello', 'Howdy']);
    await sees('Warmer');
    await button('Approve').click();
    await field('Note').fill('Reads well');
    await confirm('Approve');
    await sees('Version 2 is live.');
    await sees('Reads well');
    expect(await page.getByText('while you had it open').count()).toBe(0);
    await link('Reviews').click();
    await sees('Nothing waits for review');
    await link('Approved').click();
    await link('/greet v2').waitFor();

    const caller = await openAs(viewer, '/playground');
    await caller.field('Message').fill('/greet you');
    await caller.page.keyboard.press('Enter');
    await caller.sees('Howdy you', caller.field('Compiled'));
  });

  it('shows all of the version under review, and nothing of a later draft', async () => {
    const { writer, approver, skillId, edit, request, breakingPatch } = await orgUnderRule(operator);
    const texts = { 'run.py': 'print(1)', tool: '#!/bin/sh\nls', 'guide.md': 'A guide' };
    const contents = Object.values(texts).map((text) => Buffer.from(text));
    const files = await Promise.all(Object.keys(texts).map((path, index) => fileEntryOf(path, contents[index])));
    const client = new SkillogClient({ url: writer.url, key: writer.key });
    await client.skills.update(skillId, { files: files.slice(0, 1) }, { contents: contents.slice(0, 1) });
    await ok(approver.post(`/api/reviews/${(await request(2)).id}/approve`, {}));
    const frontMatter = { 'allowed-tools': 'Bash(rm:*)', hooks: { Stop: ['ls'] } };
    const fields = { name: 'Greeter', description: 'Says hello', tags: ['polite'], template: 'Hi !`date` {{input}}' };
    const patch = { ...fields, ...breakingPatch, frontMatter, files, deprecated: 'A setting' };
    await client.skills.update(skillId, patch, { contents: contents.slice(1) });
    const review = await request(3);
    await edit({ template: 'Later {{input}}' });

    const { page, field, sees } = await openAs(approver, `/reviews/${review.id}`);
    await expectTexts(field('Scripts and tool grants').getByRole('listitem'), [
      'Tool grantSKILL.mdnew or changedallowed-tools: "Bash(rm:*)"',
      'HooksSKILL.mdnew or changedhooks: {"Stop":["ls"]}',
      'Command run on loadingSKILL.mdnew or changeddate',
      'Scripttoolnew or changed',
      'Scriptrun.pyalready live',
    ]);
    const changed = ['template', 'name', 'description', 'parameters', 'tags', 'front matter', '2 files'];
    await expectTexts(page.locator('.diff h3'), changed);
    await sees('This change can break callers: The parameter input must now be given');
    await field('input').fill('all');
    await sees('Hi !`date` all', field('Compiled prompt'));
    await page.getByRole('treeitem', { name: 'run.py' }).click();
    await sees('print(1)', field('Text of the file'));
    expect(await page.getByText('Later').count()).toBe(0);
  });

  it('says that a new skill cannot be called, and shows all of it as added', async () => {
    const { writer } = await orgUnderRule(operator);
    await createSkill(writer, 'fresh', GENERAL);
    const { page, link, button, confirm, sees } = await openAs(writer);
    await sees('cannot be called until approved');
    await link('/fresh').click();
    await sees('This skill cannot be called until approved.');
    expect(await link('Try it').count()).toBe(0);
    await button('Request review').click();
    await confirm('Request review');
    await link('Open the review').click();
    await sees('No version is live, so all of version 1 is shown as added.');
    await sees('fresh: {{input}}', page.locator('.diff .added'));
    expect(await page.locator('.diff .removed').count()).toBe(0);
    await button('Withdraw').click();
    await confirm('Withdraw');
    await sees('Withdrawn by writer');
  });

  it('counts approvals, and takes a rejection with its note', async () => {
    const { admin, approver, propose } = await orgUnderRule(operator, 2);
    const path = `/reviews/${(await propose()).id}`;
    const first = await openAs(approver, path);
    await first.button('Approve').click();
    await first.sees('it needs 1 more approval');
    await first.confirm('Approve');
    await first.heading('1 of 2 approvals').waitFor();
    await first.sees('You have approved this already');
    const { button, field, confirm, sees } = await openAs(admin, path);
    await button('Reject').click();
    await field('Note').fill('Too casual');
    await confirm('Reject');
    await sees('Rejected by root');
    await sees('Too casual');
  });

  it('says so when someone else has closed the review', async () => {
    const { admin, approver, viewer, propose } = await orgUnderRule(operator);
    const { id } = await propose();
    const { page, button, dialog, sees } = await openAs(approver, `/reviews/${id}`, { refusals: [409] });
    await page.route('**/approve', async (route) => {
      await ok(admin.post(`/api/reviews/${id}/reject`, {}));
      await route.continue();
    });
    await button('Approve').click();
    await button('Approve', dialog).click();
    await sees('This review was rejected while you had it open');
    expect(await button('Approve').count()).toBe(0);
    expect(await promptOf(viewer, '/greet x')).toBe('Hello x');
  });

  it('sends one request for two submits, and opens its form fresh', async () => {
    const { writer, skillId, edit } = await orgUnderRule(operator);
    await edit({ template: 'Howdy {{input}}' });
    const { button, field, dialog, link } = await openAs(writer, `/skills/${skillId}`);
    await button('Request review').dblclick();
    await field('Note', dialog).fill('Abandoned');
    await button('Cancel').click();
    await button('Request review').click();
    expect(await field('Note', dialog).inputValue()).toBe('');
    await dialog.locator('form').evaluate((form) => [form.requestSubmit(), form.requestSubmit()]);
    await link('Open the review').waitFor();
    expect((await ok(writer.get('/api/reviews'))).items).toHaveLength(1);
  });

  it('offers only the history actions that the rule allows', async () => {
    const { writer, approver, viewer, skillId, edit, propose } = await orgUnderRule(operator);
    await edit({ template: 'Skipped {{input}}' });
    await ok(approver.post(`/api/reviews/${(await propose()).id}/approve`, {}));
    await edit({ template: 'Draft {{input}}' });
    const { page, link, button, confirm } = await openAs(writer, `/skills/${skillId}/versions/4`);
    const actions = page.locator('.card-head', { hasText: /^Version \d/ }).getByRole('button');
    await expectTexts(actions, ['Request review']);
    await link(/^v3/).click();
    await expectTexts(actions, ['Add label', 'Roll back to this']);
    await link(/^v2/).click();
    await page.getByRole('heading', { name: 'Version 2' }).waitFor();
    await expectTexts(actions, ['Request review']);
    await link(/^v1/).click();
    await page.getByRole('heading', { name: 'Version 1' }).waitFor();
    await button('Roll back to this').click();
    await confirm('Roll back');
    expect(await promptOf(viewer, '/greet x')).toBe('Hello x');
  });

  it('shows an editor the draft, and a viewer only the approved version', async () => {
    const { writer, viewer, propose } = await orgUnderRule(operator);
    await propose();
    const own = await openAs(writer);
    await own.sees('v2 is a draft');
    await own.sees('v2 in review');
    const { page, link, field, sees, untilLoaded } = await openAs(viewer);
    await link('/greet').click();
    await sees('Hello', field('Compiled prompt'));
    await sees('not approved', field('History'));
    await untilLoaded();
    expect(await page.getByText('Howdy').count()).toBe(0);
    expect(await link(/^Reviews|^Open the review/).count()).toBe(0);
  });

  it('sets a rule for a workspace, and lifts it', async () => {
    const { admin } = await orgUnderRule(operator, 0);
    const { button, field, confirm } = await openAs(admin, '/admin/review-rules');
    const rules = async () => (await ok(admin.get('/api/review-rules'))).items.map(({ approvals }) => approvals);
    for (const [place, approvals, expected] of [
      ['the workspace general', '2', [0, 2]],
      ['global skills', '1', [1, 2]],
      ['the workspace general', '0', [1, 0]],
    ] as const) {
      await button(`Change the rule for ${place}`).click();
      await field('A change needs').selectOption(approvals);
      await confirm('Save rule');
      await expect.poll(rules, WAIT).toEqual(expected);
    }
  });
});
