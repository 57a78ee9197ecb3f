import { execFileSync } from 'node:child_process';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, relative } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { parse } from 'yaml';
import { checkoutOf } from './support/checkout.js';
import { listAll, ok } from './support/http.js';
import { createOrg } from './support/org.js';
import { startServer } from './support/server.js';

const { operator } = await startServer();

const TOKEN = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');
const ORIGIN = 'https://example.com/acme/prompts.git';
const SYNC = ['sync', 's', '--scope', 'global'];
const skillMd = (name: string, head = '', body = 'Do it') =>
  `---\nname: ${name}\ndescription: D\n${head}---\n${body}\n`;

type Tree = Record<string, { hex: string; executable: boolean }>;

function treeOf(folder: string): Tree {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((it) => !it.isDirectory());
  const entries = files.map(({ parentPath, name }) => {
    const path = join(parentPath, name);
    return [relative(folder, path), { hex: readFileSync(path, 'hex'), executable: (statSync(path).mode & 0o100) > 0 }];
  });
  return Object.fromEntries(entries);
}

/** A new org, and a folder in which its admin runs the command. */
async function setUp(files: object = {}, options?: object) {
  const { admin } = await createOrg(operator);
  const checkout = checkoutOf(admin, files, options);
  const at = (path: string) => join(checkout.cwd, path);
  const skill = async (slug: string) => (await listAll(admin, `/api/skills?slug=${slug}`))[0];
  return {
    ...checkout,
    admin,
    at,
    skill,
    tree: (path: string) => treeOf(at(path)),
    paths: async (slug: string) => (await skill(slug)).files.map(({ path }) => path),
    patch: async (slug: string, fields: object) => ok(admin.patch(`/api/skills/${(await skill(slug)).id}`, fields)),
    git: (...args: string[]) => execFileSync('git', args, { cwd: checkout.cwd, env: { PATH: process.env.PATH } }),
    install: (slug: string, dir: string) => checkout.cli.ok('install', slug, '--dir', dir, '--yes'),
  };
}

test('any folder installs and exports as it came in, and says what the template says after an edit', async () => {
  const joined = (...pieces: string[]) =>
    fc.array(fc.constantFrom(...pieces), { maxLength: 6 }).map((it) => it.join(''));
  const folders = fc.record({
    head: fc.subarray(['license: MIT\n', '# Note\n', 'disable-model-invocation: true\n', 'x: a: b\n', 'tags: [A]\n']),
    body: joined('$ARGUMENTS', '{{x}}', '\\', ' $1', '\n', '\n---\n', 'é你', '`', '  '),
    saved: fc.constantFrom(
      (text) => Buffer.from(text),
      (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`),
      (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
    ),
    files: fc.dictionary(
      fc
        .tuple(joined('a/', '.b/', 'c d/', '文/'), fc.constantFrom('x.sh', '.env', 'é#%.md', '-', 'n/SKILL.md'))
        .map((it) => it.join('')),
      fc.tuple(fc.uint8Array({ maxLength: 2000 }), fc.boolean()),
      { maxKeys: 5 },
    ),
    edit: joined('Say', ' {{input}}', ' \\{{y}}', ' $1', ' $ARGUMENTS', '\n'),
  });
  const { cli, at, tree, install, patch, results } = await setUp();
  let count = 0;
  await fc.assert(
    fc.asyncProperty(folders, async ({ head, body, saved, files, edit }) => {
      const slug = `s${count++}`;
      const all = { 'SKILL.md': [saved(skillMd(slug, head.join(''), `Go ${body}`)), false], ...files };
      for (const [path, [bytes, executable]] of Object.entries(all)) {
        mkdirSync(dirname(at(`in/${slug}/${path}`)), { recursive: true });
        writeFileSync(at(`in/${slug}/${path}`), bytes, { mode: executable ? 0o755 : 0o644 });
      }
      await cli.ok('import', `in/${slug}/SKILL.md`);
      await install(slug, 'installed');
      await cli.ok('export', 'out', '--slug', slug);
      for (const dir of ['installed', 'out']) expect(tree(`${dir}/${slug}`)).toEqual(tree(`in/${slug}`));

      const inputSchema = { type: 'object', properties: { input: { type: 'string' } } };
      await patch(slug, { template: `New ${edit}.`, inputSchema, defaultParams: {} });
      await install(slug, 'edited');
      const [, frontMatter, text] = /^---\n(.*?)---\n\n(.*)\n$/s.exec(
        readFileSync(at(`edited/${slug}/SKILL.md`), 'utf8'),
      );
      // Claude Code leaves `$1` as it is in a call of one word.
      const asAgentReads = text.replace(/\\(\$)|\$ARGUMENTS/g, (_, literal) => literal ?? 'typed');
      expect(`${asAgentReads}\n`).toBe((await cli.ok('run', `/${slug} typed`)).stdout);
      expect(parse(frontMatter).license).toBe(head.includes('license: MIT\n') ? 'MIT' : undefined);
      await cli.ok('export', 'out', '--slug', slug);
      expect((await results('import', `out/${slug}/SKILL.md`)).statuses).toEqual([`${slug} unchanged`]);
    }),
    { numRuns: 10 },
  );
});

describe('import', () => {
  test('sends only what changed, and a dry run lists it', async () => {
    const files = { 'a/SKILL.md': skillMd('a'), 'a/keep': 'Keep', 'a/edit': 'One', 'a/gone': 'Gone' };
    const { cli, write, remove, results, paths, at } = await setUp(files);
    await cli.ok('import', 'a');
    const requests = vi.spyOn(globalThis, 'fetch');
    onTestFinished(() => requests.mockRestore());
    const writes = () => requests.mock.calls.flatMap(([, init]) => init?.body ?? []);
    expect((await results('import', 'a')).statuses).toEqual(['a unchanged']);
    write('a/edit', 'Two');
    remove('a/gone');
    chmodSync(at('a/keep'), 0o755);
    expect((await cli.ok('import', 'a', '--dry-run')).stderr).toContain('\n  ~ edit\n  - gone\n  ~ keep\n');
    expect(writes()).toEqual([]);
    await cli.ok('import', 'a');
    expect(
      await Promise.all(
        writes()[0]
          .getAll('file')
          .map((it) => it.text()),
      ),
    ).toEqual(['Two']);
    expect(await paths('a')).toEqual(['edit', 'keep']);
  });

  test('follows a link inside the folder, and leaves out a cycle and a FIFO', async () => {
    const { results, paths, at } = await setUp({ 'a/SKILL.md': skillMd('a'), 'a/d/x': 'X', 'a/.git/config': '' });
    for (const [target, link] of [
      ['d/x', 'file'],
      ['d', 'folder'],
      ['..', 'd/up'],
      ['.git/config', 'config'],
    ]) {
      symlinkSync(target, at(`a/${link}`));
    }
    execFileSync('mkfifo', [at('a/pipe')]);
    const { items } = await results('import', 'a');
    expect(await paths('a')).toEqual(['d/x', 'file', 'folder/x']);
    expect(items[0].warnings.map(({ message }) => message.split(': ')[1])).toEqual([
      '.git, config',
      'd/up, folder/up',
      'pipe',
    ]);
  });

  test.each([
    ['points outside', (at) => symlinkSync('../ab', at('a/link'))],
    ['leads to no file', (at) => symlinkSync('link', at('a/link'))],
    ['same as', (at) => writeFileSync(at('a/X'), '')],
    ['10 MiB', (at) => truncateSync(at('a/x'), 2 ** 33)],
    ['over 2000 files', (at) => Array.from({ length: 2000 }, (_, n) => writeFileSync(at(`a/${n}`), ''))],
    ['["x"], line 2: holds', (at) => writeFileSync(at('a/x'), `\n${TOKEN}`)],
  ])('and lint refuse a folder with "%s"', async (cause, spoil) => {
    const { cli, at, results } = await setUp({ 'a/SKILL.md': skillMd('a'), 'a/x': '', 'ab/SKILL.md': skillMd('ab') });
    spoil(at);
    expect((await results('import', 'a')).items).toMatchObject([{ reason: expect.stringContaining(cause) }]);
    expect(await cli.run('lint', 'a')).toMatchObject({ code: 1, stdout: expect.stringContaining(cause) });
    expect((await cli.run('import', 'a', '--allow-secrets')).code).toBe(cause.includes('holds') ? 0 : 1);
  });

  test('warns of a likely password in a file, in an import and in lint', async () => {
    const password = `${Date.now().toString(36)}Zq7`;
    const { cli } = await setUp({ 'a/SKILL.md': 'Text', 'a/.env': `HOST=db\nDB_PASSWORD=${password}\n` });
    for (const command of ['lint', 'import']) {
      const { stdout, stderr } = await cli.run(command, 'a');
      expect(stdout + stderr).toContain('warning: files[".env"], line 2: This looks like a password');
      expect(stdout + stderr).not.toContain(password);
    }
  });

  test.each([
    ['with git', process.env.PATH, ['build/tracked', 'keep.log', 'tracked.log'], 'build/x, own, private, x.log'],
    ['without git', '', ['keep.log', 'private'], 'build, own, tracked.log, x.log'],
  ])('leaves out what git ignores, %s', async (_, PATH, kept, leftOut) => {
    const names = ['x.log', 'keep.log', 'tracked.log', 'build/x', 'build/tracked', 'own', 'private', 'node_modules/x'];
    const files = Object.fromEntries(['a', 'vendor/b'].flatMap((dir) => names.map((it) => [`${dir}/${it}`, 'X'])));
    const { cli, cwd, git, write, paths } = await setUp(files, { origin: ORIGIN });
    write('.gitignore', '\uFEFF*.log\r\nbuild/\r\nvendor\r\n');
    write('.git/info/exclude', 'private');
    for (const dir of ['a', 'vendor/b']) write(`${dir}/SKILL.md`, 'Text');
    for (const dir of ['a', 'vendor/b']) write(`${dir}/.gitignore`, '!keep.log\n/own');
    git('add', '--force', 'a/tracked.log', 'a/build/tracked');
    mkdirSync(join(cwd, 'a/empty/too'), { recursive: true });
    const { stderr } = await cli.with({ env: { PATH } }).ok('import', '.');
    expect(stderr).toContain(`  warning: Left out, because git ignores them: ${leftOut}\n`);
    expect(await paths('a')).toEqual(['.gitignore', ...kept]);
    expect(await paths('b')).toEqual(['.gitignore', ...names.filter((it) => !/own|node/.test(it)).sort()]);
  });

  test.each(['a repository', 'a broken repository', 'no repository'])(
    'keeps a folder that a nearer .gitignore takes back, in %s',
    async (place) => {
      const rules = { '.gitignore': 'build/\n*.log', 's/a/.gitignore': '!build/' };
      const files = { ...rules, 's/a/SKILL.md': 'Text', 's/a/build/d/x.js': 'X', 's/a/build/x.log': 'X' };
      const { cli, write, paths } = await setUp(files, place === 'no repository' ? undefined : { origin: ORIGIN });
      if (place === 'a broken repository') write('.git/index', 'Not an index');
      await cli.ok('import', '.');
      expect(await paths('a')).toEqual(['.gitignore', 'build/d/x.js']);
    },
  );

  test("asks a repository inside a skill's folder, and runs no program that a config names", async () => {
    const files = { 'a/SKILL.md': 'Text', 'a/inner/.gitignore': '*.log', 'a/inner/x.log': 'X', 'a/inner/y.log': 'Y' };
    const { cli, git, at, paths } = await setUp(files, { origin: ORIGIN });
    git('init', '--quiet', 'a/inner');
    git('-C', 'a/inner', 'add', '--force', 'y.log');
    for (const root of ['.', 'a/inner']) git('-C', root, 'config', 'core.fsmonitor', `touch ${at('ran')} #`);
    await cli.with({ env: { PATH: process.env.PATH } }).ok('import', 'a');
    expect(await paths('a')).toEqual(['inner/.gitignore', 'inner/y.log']);
    expect(existsSync(at('ran'))).toBe(false);
  });

  test('leaves out only the litter whose name cannot be stored', async () => {
    const litter = { 'a/.DS_Store': 'X', 'a/Icon\r': '', 'a/SKILL.md:Zone.Identifier': 'X' };
    const { results, paths } = await setUp({ 'a/SKILL.md': skillMd('a'), ...litter });
    const { items } = await results('import', 'a');
    const message = expect.stringContaining('Icon\r, SKILL.md:Zone.Identifier');
    expect(items[0].warnings).toEqual([{ code: 'files_left_out', message, line: 1 }]);
    expect(await paths('a')).toEqual(['.DS_Store']);
  });

  test('reads .gitignore outside a repository, and a SKILL.md at the root of one', async () => {
    const loose = await setUp({ '.gitignore': '.env', 'a/SKILL.md': 'Text', 'a/.env': 'X', 'a/x': 'X' });
    const root = await setUp({ 'SKILL.md': skillMd('a'), '.gitignore': '.env', '.env': 'X' }, { origin: ORIGIN });
    for (const { cli } of [loose, root]) await cli.ok('import', '.');
    expect([await loose.paths('a'), await root.paths('a')]).toEqual([['x'], ['.gitignore']]);
  });

  test('on Windows keeps the executable bits that the server has', async () => {
    const { cli, at, write, skill } = await setUp({ 'a/SKILL.md': 'Text', 'a/run': 'One' });
    chmodSync(at('a/run'), 0o755);
    await cli.ok('import', 'a');
    chmodSync(at('a/run'), 0o644);
    write('a/run', 'Three');
    const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
    await cli.ok('import', 'a').finally(() => platform.mockRestore());
    expect((await skill('a')).files).toMatchObject([{ size: 5, executable: true }]);
  });

  test('applies changes to the tags of a file, and keeps those set on the server', async () => {
    const { cli, write, skill, results } = await setUp({
      'a/SKILL.md': skillMd('a', 'tags: [one]\n'),
      'a/x\u200by': '',
    });
    await cli.ok('import', 'a');
    await cli.ok('edit', 'a', '--tag', 'Ours,spare', '--tag', 'more');
    await cli.ok('edit', 'a', '--unset-tag', 'spare');
    expect((await results('import', 'a')).statuses).toEqual(['a unchanged']);
    write('a/SKILL.md', skillMd('a', 'license: "\\e[2J"\n'));
    await cli.ok('import', 'a');
    expect((await skill('a')).tags).toEqual(['ours', 'more']);
    expect((await cli.ok('show', 'a')).stdout).toMatch(/Tags +ours, more\n.*license +\\u001b\[2J\n.*x.y +0 +no/s);
  });

  test('of a file with two values for a key keeps the one that is shown', async () => {
    const { results, install, read } = await setUp({ 'a/SKILL.md': skillMd('a', 'x: hidden\nx: shown\n') });
    expect((await results('import', 'a')).items[0].warnings).toMatchObject([
      { code: 'rewritten', message: expect.stringMatching(/because a key .* has two values/) },
    ]);
    await install('a', 'out');
    expect(read('out/a/SKILL.md')).toContain('D\nx: shown\n');
  });
});

describe('export', () => {
  test('gives folders that another org imports and installs as they are', async () => {
    const first = await setUp({
      'one/skills/test/SKILL.md': skillMd('test'),
      'two/skills/test/skill.md': skillMd('test'),
      'a/SKILL.md': skillMd('a', 'license: MIT\ndisable-model-invocation: true\n'),
      'a/inner/SKILL.md': skillMd('inner'),
      'a/x.log': 'X',
    });
    await first.cli.ok('import', '.');
    await first.cli.ok(
      'edit',
      'a',
      '--template',
      '{{input}} in {{tone}}',
      '--default',
      'tone=x',
      '--schema',
      '{"properties": {"input": {}, "tone": {}}}',
    );
    const second = await setUp({ '.gitignore': '*.log' });
    await first.cli.ok('export', second.at('out'));
    expect(second.read('out/a/SKILL.md')).toMatch(
      /^[^{]*license: MIT\ndisable-model-invocation: true\n.*\n\$ARGUMENTS in \$\{tone\}\n/s,
    );
    expect(second.tree('out/two-test')).toEqual(first.tree('two/skills/test'));
    const slugs = ['a', 'inner', 'one-test', 'two-test'];
    expect((await second.results('import', '.')).statuses).toEqual(slugs.map((it) => `${it} created`));
    await second.cli.ok('install', '--all', '--dir', 'installed', '--yes');
    for (const slug of slugs) expect(second.tree(`installed/${slug}`)).toEqual(second.tree(`out/${slug}`));
    for (const field of ['template', 'inputSchema', 'defaultParams', 'frontMatter', 'files']) {
      expect((await second.skill('a'))[field]).toEqual((await first.skill('a'))[field]);
    }
  });

  test('writes the live version, but the latest into the folder that syncs it', async () => {
    const { cli, admin, write, read, skill, results } = await setUp({ 's/a/SKILL.md': 'One', 's/b/SKILL.md': 'B' });
    await cli.ok(...SYNC);
    for (const label of ['live', 'old'])
      await ok(admin.put(`/api/skills/${(await skill('a')).id}/labels/${label}`, { version: 1 }));
    write('s/a/SKILL.md', 'Two');
    await cli.ok(...SYNC);
    const exported = async (dir, ...flags) => (await cli.ok('export', dir, ...flags)) && read(`${dir}/a/SKILL.md`);
    expect([await exported('out'), await exported('out', '--latest'), await exported('s')]).toEqual([
      'One',
      'Two',
      'Two',
    ]);
    const { statuses, items } = await results('export', 'out', '--label', 'old');
    expect(statuses).toEqual(['a updated']);
    expect(items[0].warnings).toMatchObject([{ code: 'draft_left_out', line: 1 }]);
    expect((await results('export', 'new', '--latest')).items[0].warnings).toMatchObject([{ code: 'labels_left_out' }]);
    expect(await cli.refusal('export', 'out', '--label', 'old', '--slug', 'b')).toContain('no label');
  });

  test("again removes only what the server holds, and keeps the user's edits", async () => {
    const files = { 'a/SKILL.md': 'Text', 'a/d/gone': 'X', 'a/edited': 'X', 'a/turns': 'X', 'a/stays': 'One' };
    const { cli, write, read, remove, results, at } = await setUp(files);
    await cli.ok('import', 'a');
    await cli.ok('export', 'out');
    for (const path of ['a/d', 'a/edited', 'a/turns']) remove(path);
    for (const path of ['a/turns/x', 'a/stays']) write(path, 'Two');
    await cli.ok('import', 'a');
    for (const path of ['edited', 'mine', 'stays']) write(`out/a/${path}`, 'Mine');
    expect(await cli.refusal('export', 'out')).toContain('["stays"] has content that the server lacks');
    expect(read('out/a/d/gone')).toBe('X');
    const { items } = await results('export', 'out', '--overwrite');
    expect(items[0].warnings).toMatchObject([{ message: expect.stringContaining('stay: edited, mine') }]);
    expect(readdirSync(at('out/a')).sort()).toEqual(['SKILL.md', 'edited', 'mine', 'stays', 'turns']);
    expect(['stays', 'turns/x'].map((path) => read(`out/a/${path}`))).toEqual(['Two', 'Two']);
  });

  test.each(['a', 'a/d', 'a/d/x'])('writes nothing through the link %s', async (link) => {
    const { cli, at, tree } = await setUp({ 'a/SKILL.md': 'Text', 'a/d/x': 'New', 'other/x': 'Old' });
    await cli.ok('import', 'a');
    mkdirSync(dirname(at(`out/${link}`)), { recursive: true });
    symlinkSync(at(link.endsWith('x') ? 'other/x' : 'other'), at(`out/${link}`));
    const before = tree('other');
    expect(await cli.refusal('export', 'out', '--overwrite')).toContain('is a link');
    expect(tree('other')).toEqual(before);
  });

  test('of an original can be edited and synced, unless the server has changed since', async () => {
    const { cli, write, read, patch, paths, results } = await setUp({
      'a/SKILL.md': skillMd('a'),
      'a/x': 'X',
      'a/y': 'Y',
    });
    await cli.ok('import', 'a', '--scope', 'global');
    await cli.ok('export', 's');
    write('s/a/x', 'Edited');
    expect((await results(...SYNC)).statuses).toEqual(['a updated']);

    await patch('a', { files: [] });
    write('s/a/SKILL.md', skillMd('a', '', 'Edited'));
    expect(await cli.refusal(...SYNC)).toContain('edited on the server (version 3');
    write('s/a/SKILL.md', skillMd('a'));
    await patch('a', { description: 'New' });
    await cli.ok('export', 's');
    await cli.ok(...SYNC, '--check');
    write('s/a/SKILL.md', read('s/a/SKILL.md').replace('New', 'Newer'));
    await cli.ok(...SYNC);
    expect(await paths('a')).toEqual([]);
  });
});
