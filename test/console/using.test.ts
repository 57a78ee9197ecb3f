import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { type Http, ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { startServer } from '../support/server.js';
import { startTokenIssuer } from '../support/token-issuer.js';
import { inBrowser, openAs, type Tab } from './tab.js';
import { GENERAL, orgUnderRule } from './teams.js';

const permissions = ['clipboard-read', 'clipboard-write'];

async function copy({ page, button }: Tab, title: string) {
  const copier = (await button(`Copy the ${title} snippet`).elementHandle())!;
  await copier.click();
  await page.waitForFunction((element) => element.title === 'Copied', copier);
  return page.evaluate<string>('navigator.clipboard.readText()');
}

/** Runs the copied curl and SDK snippets, after `fillIn`, and gives the context entry that each gets. */
async function runSnippets(tab: Tab, { key }: Http, fillIn = (snippet: string) => snippet) {
  const [curl, sdk] = [await copy(tab, 'curl'), await copy(tab, 'SDK')];
  expect(curl + sdk + (await copy(tab, 'MCP'))).not.toContain(key);
  const run = async (program: string, ...args: string[]) =>
    (await promisify(execFile)(program, args, { env: { PATH: process.env.PATH, SKILLOG_KEY: key } })).stdout;
  return [
    JSON.parse(await run('sh', '-c', fillIn(curl))).context?.content,
    await run(process.execPath, '--input-type=module', '--eval', `${fillIn(sdk)}\nconsole.log(context.content);`),
  ];
}

const requiring = (properties: object) => ({
  template: Object.keys(properties)
    .map((name) => `{{${name}}}`)
    .join(' '),
  inputSchema: { type: 'object', properties, required: Object.keys(properties) },
});

inBrowser('Try it and the snippets', () => {
  let operator: Http;
  beforeAll(async () => void ({ operator } = await startServer()));

  async function expectWhyNot(user: Http, id: string, why: string, instead: string) {
    const tab = await openAs(user, `/skills/${id}/use`);
    await tab.sees(`${why}, so you cannot try it`);
    await tab.sees(`${why}, so there are no snippets: with your key a call runs ${instead}.`);
    expect(await tab.button('Try it').isDisabled()).toBe(true);
    expect(await tab.button(/snippet$/).count()).toBe(0);
    await tab.expectAccessible();
  }

  it('say why not for a shadowed skill, a disabled one, and someone else’s', async () => {
    const { admin, addMember } = await createOrg(operator);
    const shadowed = await createSkill(admin, 'reply', { scope: 'global' });
    const disabled = await createSkill(admin, 'reply', { ...GENERAL, enabled: false });
    const others = await createSkill(await addMember('colleague'), 'reply');
    await createSkill(admin, 'reply');
    const instead = 'the personal /reply instead';
    await expectWhyNot(admin, shadowed.id, 'This skill is shadowed', instead);
    await expectWhyNot(admin, disabled.id, 'This skill is disabled', instead);
    await expectWhyNot(admin, others.id, 'This skill is personal to colleague', instead);
  });

  it('say why not for a skill that is unapproved or deleted, and for a user in no workspace', async () => {
    const { admin, writer, addMember, skillId } = await orgUnderRule(operator);
    const fresh = await createSkill(writer, 'fresh', GENERAL);
    await expectWhyNot(writer, fresh.id, 'This skill is not approved yet', 'nothing');

    await ok(admin.delete(`/api/skills/${skillId}`));
    const { id } = await createSkill(admin, 'greet', { scope: 'global' });
    const deleted = await openAs(admin, `/skills/${skillId}/use`, { refusals: [404] });
    await deleted.sees('This skill is deleted, so there are no snippets');
    const outsider = await openAs(await addMember('outsider', {}), `/skills/${id}/use`);
    await outsider.sees('You are in no workspace that has this skill, so you cannot try it.');
    await outsider.heading('You are in no workspace that has this skill').waitFor();
  });

  it('choose a workspace in which this skill runs, and say so where it does not', async () => {
    const { admin } = await createOrg(operator);
    await ok(admin.put('/api/workspaces/sales', {}));
    const { id } = await createSkill(admin, 'reply', { scope: 'global', template: 'For all: {{input}}' });
    await createSkill(admin, 'reply', GENERAL);
    const tab = await openAs(admin, `/skills/${id}/use`, { permissions });
    const { page, field, link, sees } = tab;
    for (const entry of await runSnippets(tab, admin)) expect(entry).toContain('For all:');
    await field('Workspace').selectOption('general');
    await sees('a call runs the workspace /reply instead');

    await link('Try it').click();
    await field('Message').waitFor();
    await page.keyboard.type('hello');
    await field('Workspace').selectOption('general');
    await sees('This skill is shadowed, so this command runs the workspace /reply instead.');
    await field('Workspace').selectOption('sales');
    await field('Message').press('Enter');
    await sees('For all: hello', field('Compiled'));
    await page.goto(`/skills/${id}/use?workspace=sale`);
    await tab.heading('Nothing here').waitFor();
  });

  it('say that a draft does not run, and notice a change since the page was read', async () => {
    const { writer, edit, skillId } = await orgUnderRule(operator);
    await edit({ template: 'Howdy {{input}}' });
    const { page, link, sees } = await openAs(writer, `/skills/${skillId}/use`);
    await sees('The snippets call version 1');
    await link('Try it').click();
    await sees('This runs version 1, which is live. Version 2 is a draft');
    await page.goBack();
    await link('Try it').waitFor();
    await createSkill(writer, 'greet');
    await link('Try it').click();
    await sees('This skill is shadowed, so this command runs the personal /greet instead.');
  });

  it('run with formats and bounds, and say where the key comes from', async () => {
    const { admin } = await createOrg(operator);
    const properties = {
      day: { type: 'string', format: 'date' },
      to: { type: 'string', format: 'email' },
      share: { type: 'number', exclusiveMinimum: 0, exclusiveMaximum: 1 },
      below: { type: 'integer', maximum: -5 },
      even: { type: ['integer', 'null'], exclusiveMinimum: 10, multipleOf: 2 },
      long: { type: 'string', minLength: 20 },
      short: { type: 'string', maxLength: 3 },
    };
    const { id } = await createSkill(admin, 'plan', requiring(properties));
    const tab = await openAs(admin, `/skills/${id}/use`, { permissions });
    await tab.sees('run as they are');
    for (const entry of await runSnippets(tab, admin)) expect(entry).toContain('[EMAIL_1]');
    expect(await tab.page.getByText('skillog login').count()).toBe(0);
    await tab.link('Make a key').click();
    await tab.button('New key').waitFor();
  });

  it('offer skillog login for an install, and no key, to a login that is no member', async () => {
    const issuer = await startTokenIssuer();
    onTestFinished(() => void issuer.http.close());
    const args = ['--oidc-issuer', issuer.url, '--oidc-audience', 'skillog', '--oidc-client-id', 'console'];
    const { admin, id: org } = await createOrg((await startServer({ args })).operator);
    const { id } = await createSkill(admin, 'reply', GENERAL);
    const login = admin.as(await issuer.sign({ org, sub: 'user', roles: ['skillog:general:viewer'] }));
    const { sees, link } = await openAs(login, `/skills/${id}/use`);
    await sees('you can sign in with skillog login');
    await sees('Only members have keys');
    expect(await link('Make a key').count()).toBe(0);
  });

  it('say which value to fill in for a pattern, and then run', async () => {
    const { admin } = await createOrg(operator);
    const properties = { note: { type: 'string' }, ticket: { type: 'string', pattern: '^[A-Z]+-\\d+$' } };
    const { id } = await createSkill(admin, 'close', requiring(properties));
    const tab = await openAs(admin, `/skills/${id}/use`, { permissions, refusals: [400] });
    await tab.sees('Fill in these values');
    await tab.sees('ticket: must match the pattern ^[A-Z]+-\\d+$');
    const entries = await runSnippets(tab, admin, (snippet) => snippet.replace('‹ticket›', 'AB-1'));
    for (const entry of entries) expect(entry).toContain('‹note› AB-1');
  });
});
