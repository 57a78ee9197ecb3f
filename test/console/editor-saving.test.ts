import type { Route } from 'playwright-core';
import { beforeAll, expect, it } from 'vitest';
import { ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { startServer } from '../support/server.js';
import { expectTexts, inBrowser, openAs, type Tab, WAIT } from './tab.js';
import { GENERAL, promptOf } from './teams.js';

const text = { type: 'string' };
const schemaOf = (properties: object) => ({ type: 'object', properties, required: ['input'] });

inBrowser('saving in the editor', () => {
  let operator, admin, author, colleague;
  beforeAll(async () => {
    ({ operator } = await startServer());
    const org = await createOrg(operator);
    admin = org.admin;
    author = await org.addMember('author');
    colleague = await org.addMember('colleague');
  });
  const shared = (slug, fields = {}) => createSkill(author, slug, { ...GENERAL, template: 'old {{input}}', ...fields });
  const saved = (id) => ok(admin.get(`/api/skills/${id}`));
  const linesOf = ({ page }: Tab) => page.locator('.cm-line');

  /** Lists the writes of skills that a tab sends from now on. */
  function writesOf({ page }: Tab) {
    const writes: string[] = [];
    page.on('request', (request) => {
      if (request.method() !== 'GET' && request.url().includes('/api/skills')) writes.push(request.method());
    });
    return writes;
  }

  async function combine(tab: Tab, picks: Record<string, string> = {}) {
    await tab.button('Save').click();
    await tab.button('Combine and review').waitFor();
    await expectTexts(tab.dialog.locator('legend'), Object.keys(picks));
    for (const [name, kept] of Object.entries(picks)) {
      await tab.field(`Keep ${kept}`, tab.dialog.getByRole('group', { name, exact: true })).check();
    }
    await tab.expectAccessible();
    await tab.confirm('Combine and review');
    await tab.button('Save').click();
    await tab.sees('Saved as version 3');
  }

  it("keeps two people's changes to different parameters, keywords and defaults", async () => {
    const { id } = await shared('apart', {
      template: '{{input}} {{tone}} {{size}}',
      inputSchema: schemaOf({ input: text, tone: text, size: text }),
      defaultParams: { tone: 'dry', size: 'short' },
    });
    const tab = await openAs(author, `/skills/${id}`, { refusals: [412] });
    await tab.field('Description of tone').fill('mine');
    await tab.field('Default of tone').fill('warm');
    const theirs = { input: { ...text, description: 'theirs' }, tone: { ...text, maxLength: 9 }, size: text };
    const defaultParams = { tone: 'dry', size: 'long' };
    await ok(colleague.patch(`/api/skills/${id}`, { inputSchema: schemaOf(theirs), defaultParams }));
    await combine(tab);
    const skill = await saved(id);
    expect(skill.inputSchema).toEqual(schemaOf({ ...theirs, tone: { ...theirs.tone, description: 'mine' } }));
    expect(skill.defaultParams).toEqual({ tone: 'warm', size: 'long' });
  });

  it('lets the user keep theirs, mine or both of each clash', async () => {
    const { id } = await shared('clashes', { template: 'a\n{{input}}\nz', defaultParams: { input: 'old' } });
    const tab = await openAs(author, `/skills/${id}`, { refusals: [412] });
    await tab.writeTemplate('my a\n{{input}}\nmy z');
    await tab.field('Name').fill('Mine');
    await tab.field('Default of input').fill('mine');
    const patch = { template: 'their a\n{{input}}\ntheir z', name: 'Theirs', defaultParams: { input: 'theirs' } };
    await ok(colleague.patch(`/api/skills/${id}`, patch));
    await combine(tab, {
      'template at line 1': 'both',
      'template at line 3': 'theirs',
      name: 'mine',
      'default of input': 'theirs',
    });
    expect(await saved(id)).toMatchObject({ ...patch, template: 'their a\nmy a\n{{input}}\ntheir z', name: 'Mine' });
  });

  it('saves nothing on Enter, nor a skill without a template', async () => {
    const tab = await openAs(author, '/skills/new');
    const writes = writesOf(tab);
    await tab.field('Slug').fill('enter');
    await tab.field('Slug').press('Enter');
    await tab.button('Create skill').click();
    await tab.sees('Write the template first');
    await tab.writeTemplate('Say {{input}}');
    for (const label of ['Slug', 'Name', 'Tags', 'Description of input', 'input is required', 'Slash call', 'Note']) {
      await tab.field(label).press('Enter');
    }
    await tab.sees('Say ‹input›', tab.field('Compiled prompt'));
    await expectTexts(tab.page.getByRole('alert'), []);
    expect(writes).toEqual([]);
  });

  it('creates and saves once on a double click', async () => {
    const tab = await openAs(author, '/skills/new');
    const writes = writesOf(tab);
    await tab.field('Slug').fill('twice');
    await tab.writeTemplate('one {{input}}');
    await tab.button('Create skill').dblclick();
    await tab.heading('/twice').waitFor();
    await tab.writeTemplate('two {{input}}');
    await tab.button('Save').dblclick();
    await tab.sees('Saved as version 2');
    expect(writes).toEqual(['POST', 'PATCH']);
  });

  it('keeps what is typed during a slow create', async () => {
    const tab = await openAs(author, '/skills/new');
    let release;
    const released = new Promise((resolve) => (release = resolve));
    await tab.page.route('**/api/skills', (route) => released.then(() => route.continue()));
    await tab.field('Slug').fill('slow');
    await tab.writeTemplate('Say {{input}}');
    await tab.button('Create skill').click();
    await tab.field('Template').press('End');
    await tab.page.keyboard.type(' twice');
    release();
    await tab.sees('/slow was created. What you have typed since is not saved yet.');
    await tab.page.keyboard.type(' over');
    await tab.button('Save').click();
    await tab.heading('/slow').waitFor();
    expect(await promptOf(author, '/slow it')).toBe('Say it twice over');
  });

  it.each([
    ['an editor', () => author],
    ['an admin', () => admin],
  ])('lets %s restore and save a skill that was deleted meanwhile', async (who, user) => {
    const { id, slug } = await shared(`gone-${who.slice(3)}`);
    const tab = await openAs(user(), `/skills/${id}`, { refusals: [404] });
    await tab.writeTemplate('new {{input}}');
    await ok(colleague.delete(`/api/skills/${id}`));
    await tab.returnToTab();
    await tab.button('Save').click();
    await tab.button('Restore and save').click();
    await tab.sees('Saved as version 3');
    expect(await promptOf(colleague, `/${slug} x`)).toBe('new x');
  });

  it('saves the draft of a deleted skill as a new one, if its slug has been taken', async () => {
    const { id } = await shared('taken', { frontMatter: { license: 'MIT' } });
    const tab = await openAs(author, `/skills/${id}`, { refusals: [404, 409] });
    await tab.writeTemplate('new {{input}}');
    await ok(colleague.delete(`/api/skills/${id}`));
    await shared('taken');
    await tab.button('Save').click();
    await tab.button('Restore and save').click();
    await tab.sees('/taken cannot be restored.');
    await tab.button('Make it a new skill').click();
    await tab.button('Create skill').click();
    await tab.sees('There is already a workspace skill /taken');
    await tab.field('Slug').fill('rescued');
    await tab.button('Create skill').click();
    await tab.heading('/rescued').waitFor();
    await tab.sees('MIT');
    expect(await promptOf(colleague, '/rescued x')).toBe('new x');
  });

  it("does not undo a colleague's version with Ctrl+Z", async () => {
    const { id } = await shared('undo');
    const tab = await openAs(author, `/skills/${id}`);
    await tab.writeTemplate('mine {{input}}');
    for (const label of ['Name', 'Description']) await tab.field(label).pressSequentially('mine');
    await tab.button('Save').click();
    await tab.sees('Saved as version 2');
    const theirs = { template: 'theirs {{input}}', name: 'theirs', description: 'theirs' };
    await ok(colleague.patch(`/api/skills/${id}`, theirs));
    await tab.returnToTab();
    await tab.sees('Saved as version 3');
    for (const label of ['Description', 'Name', 'Template']) await tab.field(label).press('ControlOrMeta+z');
    await tab.field('Template').press('End');
    await tab.page.keyboard.type('!');
    await expectTexts(linesOf(tab), ['theirs {{input}}!']);
    await tab.page.keyboard.press('ControlOrMeta+z');
    await tab.sees('Saved as version 3');
  });

  it.each([
    ['markers', '<tool_call>'],
    ['secrets', `ghp_${'Zq8vLm2xKp9w'}${'Tn4bYc7dRf1g'}${'Hs5jWe3uAi6o'}`],
  ])('lists forty %s briefly, leads to each line, and forgets what is mended', async (kind, fault) => {
    const { id } = await shared(kind);
    const tab = await openAs(author, `/skills/${id}`, { refusals: [400] });
    const { page, button, sees } = tab;
    await tab.writeTemplate(['{{input}}', ...Array.from({ length: 40 }, (_, n) => `${n} ${fault}`)].join('\n'));
    await button('Save').click();
    await sees('There are 40 errors to mend.');
    const errors = tab.field('The errors').getByRole('button');
    expect(await errors.count()).toBe(5);
    expect(await page.locator('main').innerText()).not.toMatch(/allowSecrets|--allow|inputSchema/);
    await tab.expectAccessible();
    await button('Show all 40', page.getByRole('alert')).click();
    await button(/^Template, line 30: /, page.getByRole('alert')).click();
    for (const key of ['Shift+End', 'Delete']) await page.keyboard.press(key);
    await page.keyboard.type('mended');
    await expectTexts(linesOf(tab).filter({ hasText: 'mended' }), ['mended']);
    await sees('There are 39 errors to mend.');
    expect(await button(/^Template, line 30: /, page.getByRole('alert')).count()).toBe(0);
    await tab.writeTemplate('fine {{input}}');
    await expectTexts(page.getByRole('alert'), []);
  });

  it("leads from a default's fault to its field", async () => {
    const { id } = await shared('field');
    const tab = await openAs(author, `/skills/${id}`, { refusals: [400] });
    await tab.field('Default of input').fill('many');
    await tab.field('Type of input').selectOption('integer');
    await tab.button('Default of input: must be an integer').click();
    expect(await tab.page.locator(':focus').getAttribute('aria-label')).toBe('Default of input');
  });

  it("asks before a team's skill becomes personal, and not before it is shared again", async () => {
    const { id } = await shared('team');
    const tab = await openAs(author, `/skills/${id}`);
    await tab.field('Scope').selectOption('personal');
    await tab.button('Save').click();
    await tab.sees('The other members of general can no longer see or call /team.', tab.dialog);
    await tab.confirm('Cancel');
    expect(await promptOf(colleague, '/team x')).toBe('old x');
    await tab.button('Save').click();
    await tab.confirm('Move and save');
    await tab.sees('Saved as version 2');
    await tab.field('Scope').selectOption('workspace:general');
    await tab.button('Save').click();
    await tab.sees('Saved as version 3');
  });

  it('names who loses a global skill that is handed over or narrowed', async () => {
    const { admin } = await createOrg(operator);
    await ok(admin.put('/api/workspaces/general', { publishes: true }));
    const { id } = await createSkill(admin, 'wide', { scope: 'global', maintainer: 'general' });
    const tab = await openAs(admin, `/skills/${id}`);
    await tab.button('Hand over').click();
    await tab.sees('The editors of general can no longer edit it.', tab.dialog);
    await tab.confirm('Cancel');
    await tab.field('Scope').selectOption('workspace:general');
    await tab.button('Save').click();
    await tab.sees('/wide can no longer be called outside general', tab.dialog);
  });

  it("shows each skill's scope when the quota is full, says how many must go, and lets an admin pick any", async () => {
    const { id: org, admin, addMember } = await createOrg(operator);
    const member = await addMember('member');
    for (const place of [{}, GENERAL]) await createSkill(admin, 'same', place);
    await createSkill(member, 'private');
    await createSkill(member, 'team', GENERAL);
    await ok(operator.patch(`/api/orgs/${org}`, { tier: 'community' }));
    const tab = await openAs(admin, '/skills/new', { refusals: [402] });
    const { dialog, button, sees } = tab;
    await tab.field('Slug').fill('fresh');
    await tab.writeTemplate('Say {{input}}');
    await button('Create skill').click();
    await sees('2 skills must go', dialog);
    const scopes = async () => (await dialog.locator('.badge').allTextContents()).sort();
    await expect
      .poll(scopes, WAIT)
      .toEqual(['personal', 'personal · member', 'workspace · general', 'workspace · general']);
    await button('Delete: /same, for everyone in general').click();
    await sees('Delete /same for everyone in general?', dialog);
    await tab.expectAccessible();
    await button('Cancel', dialog).click();
    await button('Delete: /same').click();
    await sees('1 skill must go', dialog);
    await button('Delete and continue: /private, for member').click();
    await button('Delete and continue').click();
    await tab.heading('/fresh').waitFor();
    expect((await ok(member.invoke('/same x'))).kind).toBe('skill');
  });

  it('deletes nothing on a double click in the quota dialog, and goes on if a skill is gone already', async () => {
    const { admin, addMember } = await createOrg(operator, 'community');
    const member = await addMember('member');
    const { id } = await createSkill(member, 'own');
    for (const slug of ['team', 'crew']) await createSkill(member, slug, GENERAL);
    const tab = await openAs(member, '/skills/new', { refusals: [402, 404] });
    await tab.field('Slug').fill('fresh');
    await tab.writeTemplate('Say {{input}}');
    await tab.button('Create skill').click();
    await tab.button('Delete and continue: /team, for everyone in general').click();
    // On a phone, the question's button appears under the pointer.
    await tab.button('Delete and continue').dispatchEvent('click', { detail: 2 });
    await tab.button('Cancel').click();
    await ok(admin.delete(`/api/skills/${id}`));
    await tab.button('Delete and continue: /own').click();
    await tab.heading('/fresh').waitFor();
    expect(await promptOf(member, '/team x')).toBe('team: x');
  });

  it('offers no note and no Discard that a save under way would ignore', async () => {
    const { page, field, button, writeTemplate } = await openAs(author, '/skills/new');
    await field('Slug').fill('noted');
    await writeTemplate('Say {{input}}');
    const creating = new Promise<Route>((resolve) => void page.route('**/api/skills', resolve, { times: 1 }));
    await button('Create skill').click();
    await expect.poll(() => field('Note').isEditable(), WAIT).toBe(false);
    await (await creating).continue();
    await page.waitForURL(/skills\/(?!new)/);
    await field('Name').fill('Noted');
    await page.route('**/api/skills/*', () => undefined);
    await button('Save').click();
    await expect.poll(() => button('Discard').isDisabled(), WAIT).toBe(true);
  });
});
