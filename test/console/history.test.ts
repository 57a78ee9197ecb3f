import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { beforeAll, expect, it } from 'vitest';
import { ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { startServer } from '../support/server.js';
import { expectTexts, inBrowser, openAs, WAIT } from './tab.js';

inBrowser('history beside a skill', () => {
  let admin;
  beforeAll(async () => void ({ admin } = await createOrg((await startServer()).operator)));

  async function threeVersions(slug: string) {
    const { id } = await createSkill(admin, slug, { template: 'one {{input}}' });
    for (const word of ['two', 'three']) await ok(admin.patch(`/api/skills/${id}`, { template: `${word} {{input}}` }));
    return id;
  }
  const promptOf = async (message: string) => (await ok(admin.invoke(message))).prompt;

  it('compares any two versions, and has both in the URL', async () => {
    const id = await threeVersions('diff');
    const { page, link, expectAccessible } = await openAs(admin, `/skills/${id}`);
    const changedWords = page.locator('.diff b');
    await link(/^v3/).click();
    await expectTexts(changedWords, ['two', 'three']);
    await page.getByLabel('Compare with').selectOption('1');
    expect(page.url()).toBe(`${admin.url}/skills/${id}/versions/3?from=1`);
    await page.reload();
    await expectTexts(changedWords, ['one', 'three']);
    await expectAccessible();
  });

  it('warns of a change that can break callers', async () => {
    const { id, inputSchema } = await createSkill(admin, 'breaks');
    await ok(admin.patch(`/api/skills/${id}`, { inputSchema: { ...inputSchema, required: ['input'] } }));
    const { sees } = await openAs(admin, `/skills/${id}/versions/2`);
    await sees(/This change can break callers: .*input/);
  });

  it('sets and removes a label, and rolls back', async () => {
    const id = await threeVersions('moves');
    const { button, confirm, sees, heading } = await openAs(admin, `/skills/${id}/versions/2`);
    await button('Add label').click();
    await confirm('Set label');
    await sees('Calls get version 2');
    expect(await promptOf('/moves x')).toBe('two x');
    await button('Remove the label live').click();
    await confirm('Remove label');
    expect(await promptOf('/moves x')).toBe('three x');
    await button('Roll back to this').click();
    await confirm('Roll back');
    await heading('Version 4').waitFor();
    expect(await promptOf('/moves x')).toBe('two x');
  });

  it('fills a snippet for the version that it calls, not for a draft', async () => {
    const taking = (name: string) => ({
      template: `{{${name}}}`,
      inputSchema: { type: 'object', properties: { [name]: { type: 'string' } }, required: [name] },
    });
    const { id } = await createSkill(admin, 'drafted', taking('older'));
    await ok(admin.put(`/api/skills/${id}/labels/live`, { version: 1 }));
    await ok(admin.patch(`/api/skills/${id}`, taking('newer')));
    await ok(admin.put(`/api/skills/${id}/labels/beta`, { version: 2 }));
    const { field, sees } = await openAs(admin, `/skills/${id}/use`);
    await sees('"params":{"older":"‹older›"}}');
    await field('Label').selectOption('beta');
    await sees('"params":{"newer":"‹newer›"},"label":"beta"}');
  });

  it('copies every line on plain HTTP, where a page has no clipboard', async () => {
    const { id } = await createSkill(admin, 'plain', { template: 'one\n{{input}}' });
    const permissions = ['clipboard-read', 'clipboard-write'];
    const { page, button } = await openAs(admin, `/skills/${id}/versions/1`, { permissions });
    await page.evaluate(`void Object.defineProperty(window, 'isSecureContext', { value: false })`);
    await button('Copy the template').click();
    await expect.poll(() => page.evaluate('navigator.clipboard.readText()'), WAIT).toBe('one\n{{input}}');
  });

  it('gives snippets that work as they are copied', async () => {
    const inputSchema = { type: 'object', properties: { input: { examples: ["it's $HOME"] } }, required: ['input'] };
    const { id } = await createSkill(admin, 'snip', { inputSchema });
    const permissions = ['clipboard-read', 'clipboard-write'];
    const { page, button } = await openAs(admin, `/skills/${id}/use`, { permissions });
    async function copy(title: string) {
      const copier = (await button(`Copy the ${title} snippet`).elementHandle())!;
      await copier.click();
      await page.waitForFunction((element) => element.title === 'Copied', copier);
      return page.evaluate<string>('navigator.clipboard.readText()');
    }
    const run = async (program: string, ...args: string[]) =>
      (await promisify(execFile)(program, args, { env: { PATH: process.env.PATH, SKILLOG_KEY: admin.key } })).stdout;

    expect(JSON.parse(await run('sh', '-c', await copy('curl'))).prompt).toBe("snip: it's $HOME");
    const script = `${await copy('SDK')}\nconsole.log(context.content);`;
    expect(await run(process.execPath, '--input-type=module', '--eval', script)).toContain("snip: it's $HOME");
    expect(JSON.parse(await copy('MCP')).mcpServers.skillog.url).toBe(`${admin.url}/api/workspaces/general/mcp`);
  });
});
