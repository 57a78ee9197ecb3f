import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { MAX_FILE_BYTES, MAX_FILES } from '#api';
import { fileEntryOf, SkillogClient } from '#client';
import { latestOf, readSkillFile } from '#formats';
import { createOrg, draft } from '../support/org.js';
import { startServer, tempDir } from '../support/server.js';
import { expectTexts, inBrowser, openAs, type Tab } from './tab.js';

type Texts = Record<string, string | Buffer>;

async function uploadOf(texts: Texts) {
  const contents = Object.values(texts).map((text) => Buffer.from(text));
  const entries = Object.keys(texts).map((path, index) => fileEntryOf(path, contents[index]!, path.endsWith('.sh')));
  return { files: await Promise.all(entries), contents };
}

const item = ({ page }: Tab, path: string) => page.getByRole('tree').getByTitle(path, { exact: true });

/** Presses a button that opens the browser's file dialog, and chooses files or a folder there. */
async function choose({ page, button }: Tab, name: string, chosen: Texts | string) {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(name).click()]);
  const fileOf = ([name, text]: [string, string | Buffer]) => ({ name, mimeType: '', buffer: Buffer.from(text) });
  await chooser.setFiles(typeof chosen === 'string' ? chosen : Object.entries(chosen).map(fileOf));
}

inBrowser('the files of a skill', () => {
  let admin, client: SkillogClient;
  beforeAll(async () => {
    ({ admin } = await createOrg((await startServer()).operator));
    client = new SkillogClient({ url: admin.url, key: admin.key });
  });

  async function create(slug: string, texts: Texts) {
    const { files, contents } = await uploadOf(texts);
    return (await client.skills.create({ ...draft(slug), files }, { contents })).id;
  }

  /** What an install would write beside SKILL.md. The path of an executable file ends in a star. */
  async function stored(id: string) {
    const { files } = await client.skills.get(id);
    const textOf = async (path: string) => Buffer.from(await client.files.read(id, path)).toString();
    const read = files.map(async ({ path, executable }) => [path + (executable ? '*' : ''), await textOf(path)]);
    return Object.fromEntries(await Promise.all(read));
  }

  it('shows any of the most files by keyboard, and downloads what it cannot show', async () => {
    const many = Array.from({ length: MAX_FILES - 3 }, (_, n) => [`many/${n}.md`, `Number ${n % 3}`]);
    const binary = Buffer.from([0x89, 0x50, 0, 0xff]);
    const wide = Buffer.from('\ufeffGrüße\u202e\r\n', 'utf16le');
    const texts = { ...Object.fromEntries(many), 'a #1.png': binary, 'b.txt': wide, 'c.log': 'x'.repeat(2 ** 21) };
    const id = await create('large', texts);
    await client.skills.update(id, { files: [] });
    const tab = await openAs(admin, `/skills/${id}/versions/1`);
    const { page, field, button, sees } = tab;
    const press = async (...keys: string[]) => {
      for (const key of keys) await page.getByRole('tree').press(key);
    };
    await sees('name: large', field('Text of the file'));
    await press('End', 'Enter');
    await sees('Too large to show');
    await press('ArrowUp', 'Enter');
    await expectTexts(field('Text of the file'), ['Grüße‹U+202E›\n']);
    await press('ArrowUp', 'Enter');
    await sees('Not a text file');
    const [download] = await Promise.all([page.waitForEvent('download'), button('Download the file').click()]);
    expect([download.suggestedFilename(), readFileSync(await download.path())]).toEqual(['a #1.png', binary]);
    await press('ArrowUp', 'ArrowRight', 'ArrowRight', 'ArrowDown', 'ArrowDown', 'Enter');
    await expectTexts(field('Text of the file'), ['Number 2\n']);
    await field('Find a file').fill('1234');
    await expectTexts(page.getByRole('treeitem'), ['many', '1234.md']);
    await item(tab, 'many/1234.md').click();
    await tab.expectAccessible();
    expect(page.url()).toContain('file=many%2F1234.md');
  });

  it('edits them without crypto.subtle, keeps the rest of an imported skill, and shows the diff', async () => {
    const text = '---\nname: whole\ndescription:   Kept\nlicense: MIT\n---\nDo it.\n';
    const [imported] = readSkillFile({ segments: ['whole', 'SKILL.md'], depth: 0, text });
    const texts = { 'SKILL.md': text, 'run.sh': 'echo one\n', 'old.md': 'old', 'notes.md': 'notes' };
    const { files, contents } = await uploadOf(texts);
    const fields = { frontMatter: { license: 'MIT' }, tags: ['kept'], original: files[0], files: files.slice(1) };
    const { id } = await client.skills.create(
      { slug: 'whole', ...latestOf(imported).content, ...fields },
      { contents },
    );
    const tab = await openAs(admin, `/skills/${id}?file=run.sh`);
    const { page, field, button, sees } = tab;
    await page.evaluate('delete Crypto.prototype.subtle');

    await choose(tab, 'Replace', { 'other-name': 'echo two\n' });
    await expectTexts(field('Text of the file'), ['echo two\n']);
    await button('Add files').click();
    await field('Into the folder').fill('./bin/');
    await choose(tab, 'Choose files', { go: 'go', empty: '' });
    await field('bin/go').getByLabel('Executable').check();
    await item(tab, 'old.md').click();
    await button('Remove').click();
    await item(tab, 'notes.md').click();
    await button('Rename').click();
    for (const taken of ['run.sh', 'SKILL.md']) {
      await field('Path').fill(taken);
      expect(await button('Rename', tab.dialog).isDisabled()).toBe(true);
    }
    await field('Path').fill('docs/notes.md');
    await tab.confirm('Rename');
    await tab.expectAccessible();
    await button('Save').click();
    await sees('Saved as version 2');
    const expected = { 'bin/empty': '', 'bin/go*': 'go', 'docs/notes.md': 'notes', 'run.sh*': 'echo two\n' };
    expect(await stored(id)).toEqual(expected);
    expect(await client.skills.get(id)).toMatchObject({ ...fields, files: expect.anything() });

    await tab.writeTemplate('Do it well.');
    await button('Save').click();
    await sees('Saved as version 3');
    expect(await stored(id)).toEqual(expected);
    expect(await client.skills.get(id)).toMatchObject({ frontMatter: { license: 'MIT' }, tags: ['kept'] });

    await client.skills.update(id, { tags: ['kept', 'new'], frontMatter: {} });
    await page.goto(`/skills/${id}/versions/4?from=1`);
    await expectTexts(field('Changes to files').locator('.added b'), ['two']);
    await sees('removedold.md', field('Changes to files'));
    await expectTexts(field('Changes to tags').locator('.added'), ['2+new']);
    await expectTexts(field('Changes to front matter').locator('.removed'), ['1-license: MIT']);
    await sees('SKILL.md is no longer the imported file');
  });

  it('creates a skill with a folder, without what does not belong in it', async () => {
    const folder = join(tempDir(), 'mine');
    const kept = { '.gitignore': '.env\r\n*.log\r\n', 'docs/.gitignore': '!a.log', 'docs/a.log': 'a' };
    const left = { 'SKILL.md': '', '.env': '', 'b.log': '', '.git/HEAD': '', big: Buffer.alloc(MAX_FILE_BYTES + 1) };
    for (const [path, text] of Object.entries({ ...kept, ...left })) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    const tab = await openAs(admin, '/skills/new');
    await tab.field('Slug').fill('mine');
    await tab.writeTemplate('Read docs/a.log');
    await tab.button('Add files').click();
    await choose(tab, 'Choose a folder', folder);
    await tab.sees(/^Left out: .*big \(a file may have 10 MiB\).*\.env \(git ignores it\)/);
    writeFileSync(join(folder, 'docs/a.log'), 'changed on disk');
    await tab.button('Create skill').click();
    await tab.heading('/mine').waitFor();
    expect(await stored(tab.page.url().split('/').at(-1)!)).toEqual(kept);
  });

  it('shows a bad path and a secret at their files', async () => {
    const id = await create('faults', { 'a.md': 'a' });
    const tab = await openAs(admin, `/skills/${id}`, { refusals: [400] });
    const secret = `one\nghp_${'Zq8vLm2xKp9w'}${'Tn4bYc7dRf1g'}${'Hs5jWe3uAi6o'}`;
    await tab.button('Add files').click();
    await choose(tab, 'Choose files', { 'nul.txt': 'device', 'token.txt': secret });
    await tab.sees('keeps for a device', tab.field('nul.txt'));
    await tab.button('Remove').click();
    await tab.button('Save').click();
    await tab.sees('1 file cannot be saved: token.txt');
    await tab.button('Show').click();
    await tab.sees('Line 2 holds', tab.field('token.txt'));
    await tab.button('Save with the secret').click();
    await tab.sees('Saved as version 2');
    expect(await stored(id)).toEqual({ 'a.md': 'a', 'token.txt': secret });
  });

  it('combines files and tags with a save that came between', async () => {
    const id = await create('both', { moved: 'moved', theirs: 'before' });
    const tab = await openAs(admin, `/skills/${id}?file=moved`, { refusals: [412] });
    await tab.button('Rename').click();
    await tab.field('Path').fill('here');
    await tab.confirm('Rename');
    await tab.field('Tags').fill('mine');
    await tab.button('Add files').click();
    await choose(tab, 'Choose files', { clash: 'mine' });
    await item(tab, 'clash').waitFor();
    const { files, contents } = await uploadOf({ theirs: 'after', clash: 'theirs' });
    await client.skills.update(id, { files, tags: ['theirs'], frontMatter: { license: 'MIT' } }, { contents });
    await tab.button('Save').click();
    await tab.sees('You both changed: clash.');
    await tab.sees('after', tab.dialog.locator('.added'));
    await tab.field('Keep both').check();
    await tab.confirm('Combine and review');
    await tab.button('Save').click();
    await tab.sees('Saved as version 3');
    expect(await stored(id)).toEqual({ clash: 'mine', 'clash-theirs': 'theirs', here: 'moved', theirs: 'after' });
    expect(await client.skills.get(id)).toMatchObject({ tags: ['theirs', 'mine'], frontMatter: { license: 'MIT' } });
  });
});
