import { beforeAll, expect, it } from 'vitest';
import { ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { startServer } from '../support/server.js';
import { expectTexts, inBrowser, openAs, WAIT } from './tab.js';

inBrowser('the editor', () => {
  let admin, colleague;
  beforeAll(async () => {
    const org = await createOrg((await startServer()).operator);
    admin = org.admin;
    colleague = await org.addMember('colleague');
  });
  const shared = (slug, template) => createSkill(admin, slug, { scope: 'workspace', workspaceId: 'general', template });
  const saved = (id) => ok(admin.get(`/api/skills/${id}`));

  it('derives parameters from the template, previews them, and saves', async () => {
    const { page, field, button, sees, heading, expectAccessible } = await openAs(admin, '/skills/new');
    await field('Slug').pressSequentially('Sum Up');
    await field('Scope').selectOption('global');
    await field('Template').pressSequentially('In {{count}} words, \\{{not}} more: {{input}}');
    await expectTexts(page.locator('.placeholder'), ['{{count}}', '{{input}}']);
    await expectTexts(page.getByRole('rowheader'), ['input ', 'count ']);
    await field('Type of count').selectOption('integer');
    await field('Default of count').fill('20');
    await field('input').fill('a long report');
    await sees('In 20 words, {{not}} more: a long report', field('Compiled prompt'));
    await expectAccessible();
    await button('Create skill').click();
    await heading('/sum-up').waitFor();
    expect((await ok(colleague.invoke('/sum-up this count=5'))).prompt).toBe('In 5 words, {{not}} more: this');
  });

  it('gives the text after a command to {{input}}, wherever that stands', async () => {
    const { field, writeTemplate, button, heading } = await openAs(admin, '/skills/new');
    await field('Slug').fill('say');
    await writeTemplate('In {{language}}: {{input}}');
    await field('Default of language').fill('English');
    await field('input is required').uncheck();
    await button('Create skill').click();
    await heading('/say').waitFor();
    expect((await ok(admin.invoke('/say hello'))).prompt).toBe('In English: hello');
  });

  it('keeps the CRLF of a template', async () => {
    const { id } = await shared('crlf', 'one\r\n{{input}}');
    const { field, button, sees } = await openAs(admin, `/skills/${id}`);
    await field('Template').pressSequentially('zero\n');
    await button('Save').click();
    await sees('Saved as version 2');
    expect((await saved(id)).template).toBe('zero\r\none\r\n{{input}}');
  });

  it('makes the test form from a raw schema, and names a fault in either', async () => {
    const { id } = await shared('raw', 'Be {{input}}');
    const { page, field, button, sees } = await openAs(admin, `/skills/${id}`, { refusals: [400] });
    await button('JSON Schema').click();
    await field('JSON Schema').fill('{"type": ');
    await page.getByRole('alert').waitFor();
    expect(await button('Save').isDisabled()).toBe(true);
    const properties = { input: { enum: ['brief', 'kind'] }, size: { type: 'integer', maximum: 3 } };
    await field('JSON Schema').fill(JSON.stringify({ type: 'object', properties }));
    await field('input').selectOption('kind');
    await sees('Be kind', field('Compiled prompt'));
    await field('size').fill('9');
    await sees(/^size: .*3/, page.getByRole('main'));
    await button('Save').click();
    await sees('Saved as version 2');
    expect((await saved(id)).inputSchema.properties).toEqual(properties);
  });

  it('shows errors and advice under their line', async () => {
    const { id } = await shared('lines', 'One {{input}}');
    const { page, writeTemplate, expectAccessible } = await openAs(admin, `/skills/${id}`, { refusals: [400] });
    const lineAbove = (tone) => page.locator(`.cm-line:has(+ .remark.${tone})`);
    await writeTemplate('One {{input}}\nTwo <tool_call>\nThree');
    await expectTexts(lineAbove('danger'), ['Two <tool_call>']);
    await expectAccessible();
    await writeTemplate('One {{input}}\nTwo\nThree <tools>');
    await expectTexts(lineAbove('warning'), ['Three <tools>']);
  });

  it('shows the other change after a conflicting save, and keeps both', async () => {
    const middle = '\n';
    const { id } = await shared('both', `first${middle}{{input}} last`);
    const tab = await openAs(admin, `/skills/${id}`, { refusals: [412] });
    await tab.writeTemplate(`mine${middle}{{input}} last`);
    await ok(colleague.patch(`/api/skills/${id}`, { template: `first${middle}{{input}} theirs`, name: 'Their name' }));
    await tab.button('Save').click();
    await tab.sees('colleague saved version 2', tab.dialog);
    await tab.sees('{{input}} theirs', tab.dialog.locator('.added'));
    await tab.expectAccessible();
    await tab.confirm('Combine and review');
    await tab.field('Note').fill('Both of us');
    await tab.button('Save').click();
    await tab.sees('Saved as version 3');
    expect(await saved(id)).toMatchObject({ template: `mine${middle}{{input}} theirs`, name: 'Their name' });
  });

  it('keeps the draft where both changed the same line, and says so', async () => {
    const { id } = await shared('clash', 'old {{input}}');
    const tab = await openAs(admin, `/skills/${id}`, { refusals: [412] });
    await tab.writeTemplate('mine {{input}}');
    await ok(colleague.patch(`/api/skills/${id}`, { template: 'theirs {{input}}' }));
    await tab.button('Save').click();
    await tab.sees('You both changed: template');
    await tab.confirm('Back to my draft');
    expect(await tab.field('Template').innerText()).toBe('mine {{input}}');
    expect((await saved(id)).template).toBe('theirs {{input}}');
  });

  it('combines a draft whose first version has been erased', async () => {
    const { id } = await shared('erased', 'private\n{{input}}');
    const tab = await openAs(admin, `/skills/${id}`, { refusals: [410, 412] });
    await tab.writeTemplate('private\n{{input}} mine');
    await ok(colleague.patch(`/api/skills/${id}`, { template: 'public\n{{input}}' }));
    await ok(admin.post(`/api/skills/${id}/erase`, { versions: [1], reason: 'A mistake' }));
    await tab.button('Save').click();
    await tab.confirm('Combine and review');
    await expectTexts(tab.page.locator('.cm-line'), ['public', '{{input}} mine']);
  });

  it('does not let a half-typed schema overwrite one that was saved meanwhile', async () => {
    const { id, inputSchema } = await shared('half', '{{input}}');
    const tab = await openAs(admin, `/skills/${id}`, { refusals: [412] });
    await tab.button('JSON Schema').click();
    await tab.field('JSON Schema').fill('{');
    await ok(colleague.patch(`/api/skills/${id}`, { inputSchema: { ...inputSchema, title: 'theirs' } }));
    await tab.returnToTab();
    await tab.link(/^v2/).waitFor();
    await tab.field('JSON Schema').fill(JSON.stringify({ ...inputSchema, title: 'mine' }));
    await tab.button('Save').click();
    await tab.sees('You both changed: title of the parameters');
  });

  it('keeps guarding a draft whose skill was deleted and restored', async () => {
    const { id } = await shared('revived', 'old {{input}}');
    const { page, field, writeTemplate, button, link, sees, returnToTab } = await openAs(admin, `/skills/${id}`, {
      refusals: [404],
    });
    await writeTemplate('new {{input}}');
    await ok(colleague.delete(`/api/skills/${id}`));
    await returnToTab();
    await button('Restore').click();
    await sees('Unsaved changes');
    await Promise.all([page.waitForEvent('dialog').then((question) => question.dismiss()), link('Playground').click()]);
    expect(await field('Template').innerText()).toBe('new {{input}}');
  });

  it('takes a new key for one that has ended, and keeps the draft', async () => {
    const { id } = await shared('ended', 'old {{input}}');
    const ending = await ok(admin.post('/api/keys', {}));
    const tab = await openAs(admin.as(ending.key), `/skills/${id}`, { refusals: [401] });
    const { page, field, writeTemplate, button, dialog, sees } = tab;
    await writeTemplate('new {{input}}');
    await sees(/^new /, field('Compiled prompt'));
    await ok(admin.delete(`/api/keys/${ending.id}`));
    await button('Save').click();
    await button('Sign in again').click();
    await field('Key').fill(colleague.key);
    await button('Sign in', dialog).click();
    await sees('This key is for colleague', dialog);
    await tab.expectAccessible();
    await field('Key').fill(admin.key);
    await tab.confirm('Sign in');
    await expectTexts(page.getByRole('alert'), []);
    await button('Save').click();
    await sees('Saved as version 2');
    expect((await saved(id)).template).toBe('new {{input}}');
    await page.reload();
    await sees('Saved as version 2');
  });

  it('asks before a link, the back button or a reload loses unsaved work', async () => {
    await shared('unsaved', 'old {{input}}');
    const { page, field, writeTemplate, link, heading, sees } = await openAs(admin, '/skills?q=unsaved');
    await link('/unsaved').click();
    await writeTemplate('new {{input}}');
    await sees('Unsaved changes');
    const asked: string[] = [];
    let answer = 'dismiss';
    page.on('dialog', (dialog) => void dialog[answer]().then(() => asked.push(dialog.type())));
    await link('Playground').click();
    await page.evaluate('history.back()');
    await expect.poll(() => asked.length, WAIT).toBe(2);
    await page.evaluate('location.reload()');
    await expect.poll(() => asked, WAIT).toEqual(['confirm', 'confirm', 'beforeunload']);
    expect(await field('Template').innerText()).toBe('new {{input}}');
    answer = 'accept';
    await link('Playground').click();
    await heading('Playground').waitFor();
  });

  it('saves a secret only when told to', async () => {
    const { id } = await shared('secret', 'old {{input}}');
    const { writeTemplate, button, sees } = await openAs(admin, `/skills/${id}`, { refusals: [400] });
    await writeTemplate(`Use ghp_${'Zq8vLm2xKp9w'}${'Tn4bYc7dRf1g'}${'Hs5jWe3uAi6o'} for {{input}}`);
    await button('Save').click();
    await button('Save with the secret').click();
    await sees('Saved as version 2');
  });
});
