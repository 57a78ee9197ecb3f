import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join, relative } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, onTestFinished, test } from 'vitest';
import { fileEntryOf, SkillogClient } from '#client';
import { cliOf } from './support/cli.js';
import { ok } from './support/http.js';
import { createOrg, draft } from './support/org.js';
import { startServer, tempDir } from './support/server.js';

const { operator, url } = await startServer();

const LOCK = 'skillog-lock.json';
const RECEIPTS = '.skillog-installed';

/** A path that ends in `*` is executable, as `ls -F` shows it. */
type Files = Record<string, string | Buffer>;

async function upload(files: Files) {
  const contents = Object.values(files).map((bytes) => Buffer.from(bytes));
  const entries = Object.keys(files).map((path, i) =>
    fileEntryOf(path.replace(/\*$/, ''), contents[i], path.endsWith('*')),
  );
  return { files: await Promise.all(entries), contents };
}

function treeOf(folder: string): Files {
  const paths = fs.readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  return Object.fromEntries(
    paths.flatMap((path) => {
      const stats = fs.lstatSync(join(folder, path));
      return stats.isFile()
        ? [[path + (stats.mode & 0o100 ? '*' : ''), fs.readFileSync(join(folder, path), 'latin1')]]
        : [];
    }),
  );
}

/** A new org, and an empty project folder of its admin. */
async function setUp() {
  const org = await createOrg(operator);
  const client = new SkillogClient({ url, key: org.admin.key });
  const [cwd, home] = [fs.realpathSync(tempDir()), fs.realpathSync(tempDir())];
  const at = (...path: string[]) => join(cwd, ...path);
  const cli = cliOf({ cwd, env: { SKILLOG_URL: url, SKILLOG_KEY: org.admin.key, HOME: home } });
  return {
    ...org,
    client,
    cli,
    at,
    home,
    ls: (path = '.') => fs.readdirSync(at(path)).sort(),
    read: (path: string) => fs.readFileSync(at(path), 'utf8'),
    write(path: string, text: string | Buffer) {
      fs.mkdirSync(dirname(at(path)), { recursive: true });
      fs.writeFileSync(at(path), text);
    },
    async create(slug: string, given: Files = {}, fields: object = {}) {
      const { files, contents } = await upload(given);
      return (await client.skills.create(draft(slug, { scope: 'global', files, ...fields }), { contents })).id;
    },
    async edit(id: string, given: Files, fields: object = {}) {
      const { files, contents } = await upload(given);
      await client.skills.update(id, { files, ...fields }, { contents });
    },
    /** Another checkout of the project, which has only the lock file. */
    clone(change = (lock: string): string | Buffer => lock) {
      const other = tempDir();
      fs.writeFileSync(join(other, LOCK), change(fs.readFileSync(at(LOCK), 'utf8')));
      return { cwd: other, cli: cli.with({ cwd: other }) };
    },
  };
}

const statuses = ({ items }) => Object.fromEntries(items.map(({ slug, status }) => [slug, status]));

describe('what is installed', () => {
  test('a skill arrives with its bytes and modes where every agent looks, and leaves without a trace', async () => {
    const { cli, create, at, ls } = await setUp();
    const files = {
      'a b/100% #1.bin': Buffer.from([0, 255, 13, 10]),
      ['__proto__']: 'p',
      empty: '',
      'run.sh*': '',
      'x/文.md': 'é',
    };
    await create('pdf', files);
    await cli.ok('install', '/PDF', '--yes');
    const expected = Object.entries(files).map(([path, bytes]) => [path, Buffer.from(bytes).toString('latin1')]);
    for (const dir of ['.agents', '.claude']) {
      expect(treeOf(at(dir, 'skills/pdf'))).toEqual({
        'SKILL.md': expect.stringContaining('name: pdf'),
        ...Object.fromEntries(expected),
      });
      expect(ls(`${dir}/skills`)).toEqual(['pdf']);
    }
    expect(fs.statSync(at('.claude/skills/pdf/run.sh')).mode & 0o777).toBe(0o755 & ~process.umask());
    expect(fs.statSync(at('.claude/skills/pdf/empty')).mode & 0o777).toBe(0o644 & ~process.umask());
    expect(statuses(await cli.json('install'))).toEqual({ pdf: 'unchanged' });

    const offline = cli.with({ env: { SKILLOG_URL: '', SKILLOG_KEY: '' } });
    await offline.ok('uninstall', 'pdf', '--agent', 'claude');
    expect([ls('.claude/skills'), ls('.agents/skills')]).toEqual([[], ['pdf']]);
    await offline.ok('uninstall', '--all');
    expect(treeOf(at())).toEqual({});
  });

  test('--all gives what a call gets, and --tag and --workspace choose among it', async () => {
    const { cli, client, admin, create, edit, read, ls } = await setUp();
    await admin.put('/api/workspaces/other', {});
    await create('near', { v: 'global' });
    await create('near', { v: 'personal' }, { scope: 'personal', tags: ['go', 'review'] });
    const drafted = await create('drafted', { v: 'live' }, { tags: ['go'] });
    await client.versions.setLabel(drafted, 'live', 1);
    await edit(drafted, { v: 'draft' });
    await create('off', {}, { enabled: false });
    await create('far', {}, { scope: 'workspace', workspaceId: 'other' });

    await cli.ok('install', '--all', '--dir', 'all');
    expect([ls('all'), read('all/near/v'), read('all/drafted/v')]).toEqual([['drafted', 'near'], 'personal', 'live']);
    await cli.ok('install', '--all', '--tag', 'Go', '--tag', 'review', '--dir', 'tagged');
    expect(ls('tagged')).toEqual(['near']);
    await cli.ok('install', 'far', '--workspace', 'other', '--dir', 'far');
    expect(statuses(await cli.json('update', '--dir', 'far'))).toEqual({ far: 'unchanged' });

    expect(await cli.refusal('install', 'near', 'off')).toContain('/off is disabled');
    expect(await cli.refusal('install', 'far')).toContain('--workspace other');
    expect(await cli.refusal('install', 'drafted@constructor')).toContain('It has: live');
    expect(await cli.refusal('install', '--workspace', 'nope')).toContain('no such workspace');
    expect(await cli.refusal('install', '../x')).toContain('is not SLUG');
    expect(await cli.refusal('install', '--tag', 'none')).toContain('no skill with the tag none');
    expect(await cli.refusal('install', 'near', '--all')).toContain('not both');
    expect(await cli.refusal('install', 'near', '--agent', 'toString')).toContain('Choose from');
    expect(ls()).toEqual([RECEIPTS, 'all', 'far', LOCK, 'tagged']);
  });

  test('a followed skill is installed with its files', async () => {
    const [publisher, follower] = [await setUp(), await setUp()];
    await publisher.create('shared', { 'notes.md': 'theirs' });
    await ok(operator.post(`/api/orgs/${follower.id}/subscriptions`, { url, key: publisher.admin.key }));
    await expect.poll(() => follower.client.calls.palette('general').all(), { timeout: 20_000 }).toHaveLength(1);
    await follower.cli.ok('install', '--all', '--dir', 'out');
    expect(follower.read('out/shared/notes.md')).toBe('theirs');
  });

  test('update follows the label that was installed, and drops the files that are gone', async () => {
    const { cli, client, create, edit, at, read } = await setUp();
    const id = await create('pdf', { v: '1', 'old/file': '' });
    await client.versions.setLabel(id, 'beta', 1);
    await cli.ok('install', 'pdf@beta', '--dir', 'out');
    await edit(id, { v: '2' });
    await edit(id, { v: '3' });
    await cli.ok('outdated');
    await cli.ok('install', '--all', '--dir', 'out');
    expect(read('out/pdf/v')).toBe('1');

    await client.versions.setLabel(id, 'beta', 2);
    const { code, stdout } = await cli.run('outdated');
    expect([code, stdout]).toEqual([1, expect.stringMatching(/pdf@beta +1 +2 /)]);
    expect(statuses(await cli.json('update'))).toEqual({ pdf: 'updated' });
    expect([read('out/pdf/v'), fs.existsSync(at('out/pdf/old'))]).toEqual(['2', false]);
    expect(await cli.json('outdated')).toEqual({ items: [] });
  });

  test('every command tells of a skill that a call no longer gets, and none removes it', async () => {
    const { cli, client, create, clone, ls } = await setUp();
    const [gone, off, , tip] = [await create('gone'), await create('off'), await create('hid'), await create('tip')];
    await client.versions.setLabel(tip, 'beta', 1);
    await cli.ok('install', 'gone', 'off', 'hid', 'tip@beta', '--dir', 'out');
    await client.skills.delete(gone);
    await client.skills.update(off, { enabled: false });
    await create('hid', { mine: '' }, { scope: 'personal' });
    await client.versions.removeLabel(tip, 'beta');
    await create('next');

    const told = { gone: 'deleted', hid: 'shadowed', off: 'disabled', tip: 'unlabelled' };
    expect(statuses(JSON.parse((await cli.run('outdated', '--json')).stdout))).toEqual(told);
    expect(statuses(await cli.json('update'))).toEqual(told);
    const words = /gone was deleted[^]*hid is shadowed[^]*off was disabled[^]*tip@beta has lost its label/;
    expect((await cli.ok('install')).stderr).toMatch(words);
    const fresh = clone();
    expect(await fresh.cli.refusal('install')).toMatch(words);
    expect(Object.keys(treeOf(join(fresh.cwd, 'out')))).toEqual(['hid/SKILL.md', 'tip/SKILL.md']);
    expect((await cli.ok('install', 'next', '--dir', 'out')).stderr).toMatch(words);
    expect(ls('out')).toEqual(['gone', 'hid', 'next', 'off', 'tip']);
  });
});

describe('the lock file', () => {
  test('a viewer reproduces it after live has moved, however it was saved', async () => {
    const { cli, create, edit, clone, at, read, admin, addMember } = await setUp();
    const id = await create('pdf', { 'run.sh*': 'one' });
    await create('abc');
    await cli.ok('install', 'pdf', 'abc', '--yes');
    await edit(id, { 'run.sh*': 'two' }, { template: 'New' });
    for (const secret of [admin.key, url, at()]) expect(read(LOCK)).not.toContain(secret);

    const env = { SKILLOG_KEY: (await addMember('viewer', { general: 'viewer' })).key };
    const saved = `\ufeff${read(LOCK).replaceAll('\n', '\r\n')}`;
    const fresh = clone(() => saved);
    await fresh.cli.with({ env }).ok('install', '--yes');
    expect(treeOf(fresh.cwd)).toEqual({ ...treeOf(at()), [LOCK]: Buffer.from(saved).toString('latin1') });

    const other = tempDir();
    await cli.with({ cwd: other }).ok('install', 'abc', '--agent', 'claude-code');
    await cli.with({ cwd: other }).ok('install', 'abc', '--agent', 'codex', '--agent', 'cursor');
    await cli.ok('uninstall', 'pdf');
    expect(treeOf(other)).toEqual(treeOf(at()));
  });

  test('a folder that a pulled lock has left behind is no edit, but one that the user took back is', async () => {
    const { cli, create, edit, clone, read, write } = await setUp();
    const id = await create('pdf', { v: '1' });
    await cli.ok('install', 'pdf', '--dir', 'out');
    await edit(id, { v: '2' });
    const teammate = clone();
    await teammate.cli.ok('update');
    write(LOCK, fs.readFileSync(join(teammate.cwd, LOCK)));
    await cli.ok('install');
    expect(read('out/pdf/v')).toBe('2');

    write('out/pdf/v', '1');
    expect(await cli.refusal('install')).toContain('has local edits: changed v');
    expect(read(`${RECEIPTS}/.gitignore`)).toBe('*\n');
  });

  test('another digest or an erased version fails that skill alone', async () => {
    const { cli, client, create, edit, clone } = await setUp();
    const id = await create('erased', { v: '1' });
    await create('fine');
    await create('forged', { v: 'x' });
    await cli.ok('install', '--all', '--dir', 'out');
    await edit(id, { v: '2' });
    await client.versions.erase(id, { versions: [1], reason: 'Leak' });
    const fresh = clone((lock) => lock.replace(createHash('sha256').update('x').digest('hex'), '0'.repeat(64)));
    expect(await fresh.cli.refusal('install')).toMatch(
      /erased failed: .*erased[^]*forged failed: .*digests.*changed v/,
    );
    expect(fs.readdirSync(join(fresh.cwd, 'out'))).toEqual(['fine']);
    expect(statuses(await fresh.cli.json('update'))).toEqual({
      erased: 'installed',
      fine: 'unchanged',
      forged: 'installed',
    });
  });

  test('a damaged one, or one that leads elsewhere, is refused and changes nothing', async () => {
    const { cli, create, clone } = await setUp();
    await create('pdf');
    await cli.ok('install', 'pdf', '--dir', 'out');
    const outside = tempDir();
    const cases: [string | RegExp, string, string][] = [
      ['"out"', JSON.stringify(outside), 'no plain folder'],
      ['"out"', JSON.stringify(`../${relative(dirname(outside), outside)}`), 'no plain folder'],
      ['"out"', '".GIT/hooks"', 'no plain folder'],
      ['"out"', '"link"', 'leads through a link'],
      ['"out"', '"out", "out"', 'twice'],
      ['"pdf"', '".."', '/skills/0/slug'],
      ['"skills"', '\n<<<<<<< HEAD\n"skills"', 'merge conflict'],
      ['"lockfileVersion": 1', '"lockfileVersion": 2', 'newer Skillog'],
      [/[^]*/, '', 'not JSON'],
      [/[^]*/, 'null', 'wrong value'],
    ];
    for (const [from, to, message] of cases) {
      const fresh = clone((lock) => lock.replace(from, to));
      fs.symlinkSync(outside, join(fresh.cwd, 'link'));
      for (const words of [['install'], ['uninstall', '--all']]) {
        expect(await fresh.cli.refusal(...words, '--force')).toContain(message);
      }
      expect(fs.readdirSync(fresh.cwd).sort()).toEqual(['link', LOCK]);
    }
    expect(fs.readdirSync(outside)).toEqual([]);
  });

  test('even --force leaves a folder alone that only the lock calls a skill', async () => {
    const { cli, create, read, write } = await setUp();
    await create('src');
    await cli.ok('install', 'src', '--dir', 'out');
    write(LOCK, read(LOCK).replace('"out"', '"."'));
    write('src/main.c', 'mine');
    for (const words of [['install'], ['update'], ['uninstall', '--all']]) {
      expect(await cli.refusal(...words, '--force')).toContain('src has no SKILL.md');
    }
    expect(read('src/main.c')).toBe('mine');
  });

  test('a folder outside the project has its own, and so has the home folder', async () => {
    const { cli, create, edit, ls, home } = await setUp();
    const id = await create('pdf', { v: '1' });
    const outside = join(tempDir(), 'new/skills');
    await cli.ok('install', 'pdf', '--dir', outside);
    await cli.ok('install', 'pdf', '--user', '--agent', 'gemini');
    expect([ls(), fs.readdirSync(outside), fs.readdirSync(home)]).toEqual([
      [],
      [RECEIPTS, 'pdf', LOCK],
      ['.agents', RECEIPTS, LOCK],
    ]);
    expect(await cli.refusal('update')).toContain('give that flag again');

    await edit(id, { v: '2' });
    fs.rmSync(join(outside, 'pdf'), { recursive: true });
    await cli.ok('install', '--dir', outside);
    expect(treeOf(outside)['pdf/v']).toBe('1');
    await cli.with({ cwd: tempDir() }).ok('update', '--dir', outside);
    await cli.ok('update', '--dir', '~/.agents/skills');
    expect([treeOf(outside)['pdf/v'], treeOf(home)['.agents/skills/pdf/v']]).toEqual(['2', '2']);
    await cli.ok('outdated', '--user');
  });

  test("it is found from a repository's subfolder, and fills a folder that it did not list", async () => {
    const { cli, create, edit, at, ls, read, write } = await setUp();
    const id = await create('pdf', { v: '1' });
    await cli.ok('install', 'pdf', '--agent', 'claude-code');
    await edit(id, { v: '2' });
    write('sub/file', '');
    expect(await cli.with({ cwd: at('sub') }).refusal('install')).toContain('Nothing is installed');
    write('.git/HEAD', '');
    await cli.with({ cwd: at('sub') }).ok('install', '--dir', 'more');
    expect([read('sub/more/pdf/v'), ls('sub')]).toEqual(['1', ['file', 'more']]);
    expect(JSON.parse(read(LOCK)).skills[0].dirs).toEqual(['.claude/skills', 'sub/more']);
  });
});

describe('after a pull that changes the lock', () => {
  /** Gives the project the lock that a teammate has after running `words`. */
  async function pull({ clone, at }: Awaited<ReturnType<typeof setUp>>, ...words: string[]) {
    const teammate = clone();
    await teammate.cli.ok(...words);
    if (fs.existsSync(join(teammate.cwd, LOCK))) fs.copyFileSync(join(teammate.cwd, LOCK), at(LOCK));
    else fs.rmSync(at(LOCK));
  }

  /** A project that installed `outer` and `bom`, and whose lock has lost `bom`. */
  async function withDropped(...flags: string[]) {
    const project = await setUp();
    await project.create('outer');
    await project.create('bom', { v: '1' });
    await project.cli.ok('install', 'outer', 'bom', ...flags);
    await pull(project, 'uninstall', 'bom');
    return project;
  }

  test.each(['install', 'update', 'uninstall bom'])('%s removes a dropped skill', async (command) => {
    const { cli, ls, read, write } = await withDropped();
    write('.claude/skills/mine/SKILL.md', '');
    const lock = read(LOCK);
    expect(statuses(JSON.parse((await cli.run('outdated', '--json')).stdout))).toEqual({ bom: 'dropped' });
    expect((await cli.ok('install', 'outer')).stderr).toContain('bom is no longer pinned');
    expect((await cli.ok(...command.split(' '))).stderr).toContain('bom is no longer pinned, and was removed');
    expect([ls('.claude/skills'), ls('.agents/skills'), read(LOCK)]).toEqual([['mine', 'outer'], ['outer'], lock]);
    await cli.ok('outdated');
  });

  test('a dropped skill with edits stays until --force, and a flag narrows the removal', async () => {
    const { cli, ls, read, write } = await withDropped();
    write('.claude/skills/bom/v', 'mine');
    expect(await cli.refusal('install', '--yes')).toMatch(/no longer pinned.*changed v\n.*1 skipped because of your/);
    await cli.ok('install', '--agent', 'codex');
    expect([ls('.agents/skills'), read('.claude/skills/bom/v')]).toEqual([['outer'], 'mine']);
    await cli.ok('install', '--force');
    expect(ls('.claude/skills')).toEqual(['outer']);
  });

  test('the last skill goes although the lock went with it, even from a subfolder', async () => {
    const project = await withDropped('--dir', 'out');
    const { cli, at, write } = project;
    await pull(project, 'uninstall', 'outer');
    write('.git/HEAD', '');
    expect(statuses(await cli.with({ cwd: at('out') }).json('install'))).toEqual({ bom: 'removed', outer: 'removed' });
    expect(treeOf(at())).toEqual({ '.git/HEAD': '' });
  });

  test.each<[string, (project: Awaited<ReturnType<typeof setUp>>) => unknown]>([
    [
      'git tracks it',
      ({ at }) => ['init', 'add sub'].map((it) => execFileSync('git', it.split(' '), { cwd: at(), stdio: 'ignore' })),
    ],
    [
      `sub/${LOCK} pins it`,
      ({ read, write }) => write(`sub/${LOCK}`, read(LOCK).replaceAll('sub/out', 'out').replace('outer', 'bom')),
    ],
    [
      'Skillog did not write it',
      async (project) => {
        fs.rmSync(project.at(RECEIPTS), { recursive: true });
        await project.cli.ok('install', 'bom', '--dir', 'sub/out');
        await pull(project, 'uninstall', 'bom');
      },
    ],
  ])('a dropped folder stays if %s', async (reason, arrange) => {
    const project = await withDropped('--dir', 'sub/out');
    const { cli, ls } = project;
    await arrange(project);
    await cli.ok('outdated');
    expect((await cli.ok('install', '--force')).stderr).toContain(`but stays, since ${reason}`);
    expect((await cli.ok('install', '--force')).stderr).not.toContain('bom');
    expect(ls('sub/out')).toEqual(['bom', 'outer']);
  });

  test('a receipt cannot lead out of the project, and a damaged one counts as none', async () => {
    const { cli, at, ls, write } = await withDropped('--dir', 'out');
    const outside = join(tempDir(), 'out');
    fs.renameSync(at('out'), outside);
    fs.symlinkSync(outside, at('out'));
    expect(await cli.refusal('uninstall', 'bom')).toContain('leads through a link');
    for (const name of ls(RECEIPTS)) write(`${RECEIPTS}/${name}`, '{');
    expect(await cli.refusal('uninstall', 'bom')).toContain('pins no skill "bom"');
    expect(ls('out')).toEqual(['bom', 'outer']);
  });

  test("a folder that is behind is outdated, and only the user's changes are called edits", async () => {
    const project = await setUp();
    const { cli, create, edit, write, at } = project;
    const id = await create('pdf', { a: '1', b: '1' });
    await cli.ok('install', 'pdf', '--dir', 'out');
    await edit(id, { a: '2', b: '1', c: '2' });
    await pull(project, 'update');
    const { code, stdout } = await cli.run('outdated', '--json');
    expect([code, JSON.parse(stdout).items]).toMatchObject([1, [{ status: 'behind', version: 1, wanted: 2 }]]);
    write('out/pdf/b', 'mine');
    for (const command of ['install', 'update']) expect(await cli.refusal(command)).toContain('edits: changed b\n');

    // If the folder is committed, the pull changes it too.
    for (const path of ['a', 'c']) write(`out/pdf/${path}`, '2');
    expect(await cli.refusal('install')).toContain('edits: changed b\n');
    expect((await cli.ok('outdated')).stderr).toContain('pdf has local edits.\nEvery pinned version');
    fs.rmSync(at('out'), { recursive: true });
    expect((await cli.ok('outdated')).stderr).toContain('pdf is missing here');
  });
});

describe('what the user is told', () => {
  test('a label is never dropped or guessed', async () => {
    const { cli, client, create } = await setUp();
    const id = await create('bom');
    expect(await cli.refusal('install', 'bom@live')).toContain('run `skillog install bom`');
    await client.versions.setLabel(id, 'beta', 1);
    await cli.ok('install', 'bom');
    for (const command of ['update', 'outdated', 'uninstall']) {
      expect(await cli.refusal(command, 'bom@beta')).toContain('`skillog install bom@beta`');
    }
    await cli.ok('install', 'bom@beta');
    await cli.ok('update', 'bom@beta');
  });

  test('a tag is spelled as an import spells it, and a bad one is refused', async () => {
    const { cli, create } = await setUp();
    await create('bom', {}, { tags: ['code-review', 'go'] });
    await create('other');
    expect(statuses(await cli.json('install', '--tag', 'Code Review, #Go'))).toEqual({ bom: 'installed' });
    for (const tag of ['', 'go,a/b']) expect(await cli.refusal('install', '--tag', tag)).toContain('is not a tag');
  });

  test("a personal skill in a project's lock is warned of", async () => {
    const { cli, create } = await setUp();
    await create('mine', {}, { scope: 'personal' });
    await create('ours');
    expect((await cli.ok('install', '--all')).stderr).toContain('fail for your teammates: mine.');
    expect((await cli.ok('install', '--all', '--user')).stderr).not.toContain('warning');
  });

  test("a first lock in a repository's subfolder is warned of once", async () => {
    const { cli, create, at, ls, write } = await setUp();
    await create('bom');
    for (const path of ['.git/HEAD', 'sub/file']) write(path, '');
    const install = async () => (await cli.with({ cwd: at('sub') }).ok('install', 'bom', '--dir', 'out')).stderr;
    expect(await install()).toContain(`For the whole repository, install in ${at()}.`);
    expect(await install()).not.toContain('warning');
    expect(ls('sub')).toEqual([RECEIPTS, 'file', 'out', LOCK]);
  });
});

test('commands take turns, so none loses the pin of another', async () => {
  const { cli, create, at, ls, read } = await setUp();
  const slugs = ['a', 'b', 'c'];
  for (const slug of slugs) await create(slug);
  const running = at(`.skillog-tmp-${process.pid}-abcdef`);
  fs.mkdirSync(running);
  const children = slugs.map((slug) => cli.start('install', slug, '--dir', 'out'));
  const closed = Promise.all(children.map((child) => once(child, 'close')));
  const said = await Promise.all(children.map((child) => once(child.stderr, 'data')));
  fs.rmSync(running, { recursive: true });
  expect((await closed).map(([code]) => code)).toEqual([0, 0, 0]);
  for (const text of said) expect(String(text)).toContain('Waiting for another command');
  expect([JSON.parse(read(LOCK)).skills.map(({ slug }) => slug), ls()]).toEqual([slugs, [RECEIPTS, 'out', LOCK]]);
});

describe('consent', () => {
  const frontMatter = { 'allowed-tools': 'Bash(git *)\u009b2J', hooks: { Stop: [{ command: 'make clean' }] } };

  test('without a terminal or --yes, only the skills that need none are written', async () => {
    const { cli, create, ls, read } = await setUp();
    await create('plain', { 'notes.md': '' });
    await create('risky', { 'run.py': '' }, { frontMatter, template: 'State: !`git status`' });
    const said = await cli.with({ input: 'y\n' }).refusal('install', '--all', '--dir', 'out');
    for (const part of ['run.py', 'Bash(git *)\\u009b2J', 'make clean', 'git status', '--yes'])
      expect(said).toContain(part);
    expect(ls('out')).toEqual(['plain']);
    expect(read(LOCK)).not.toContain('risky');
    expect((await cli.ok('install', 'risky', '--dir', 'out', '--yes')).stderr).toContain('make clean');
  });

  test('a terminal is asked for each skill, until the answer is "all"', async () => {
    const { cli, create, ls } = await setUp();
    for (const slug of ['a', 'b', 'c', 'd', 'e']) await create(slug, { 'run*': '' });
    await cli.with({ terminal: true, input: '' }).refusal('install', '--all', '--dir', 'out');
    expect(ls()).toEqual([]);
    const said = await cli
      .with({ terminal: true, input: 'n\n Y\r\n\na\n' })
      .refusal('install', '--all', '--dir', 'out');
    expect([ls('out'), said.match(/Install \w in out\?/g)?.length]).toEqual([['b', 'd', 'e'], 4]);
  });

  test('update asks only about what is new or changed', async () => {
    const { cli, create, edit, read } = await setUp();
    const id = await create('pdf', { 'a.sh': '1', 'b.sh': '1' }, { frontMatter });
    await cli.ok('install', 'pdf', '--dir', 'out', '--yes');
    await edit(id, { 'a.sh': '1', 'b.sh': '1', 'c.md': '' }, { template: 'Other words' });
    await cli.ok('update');
    await edit(id, { 'a.sh': '1', 'b.sh': '2' }, { frontMatter: { ...frontMatter, 'allowed-tools': 'Bash' } });
    const { items } = JSON.parse((await cli.run('update', '--json')).stdout);
    expect(items[0]).toMatchObject({ status: 'declined', capabilities: [{ kind: 'tools' }, { path: 'b.sh' }] });
    expect(read('out/pdf/b.sh')).toBe('1');
  });
});

describe('local edits', () => {
  const EDITS: Record<string, (folder: string) => void> = {
    'changed v': (folder) => fs.writeFileSync(join(folder, 'v'), 'x'),
    'added .notes': (folder) => fs.writeFileSync(join(folder, '.notes'), ''),
    'added link': (folder) => fs.symlinkSync('nowhere', join(folder, 'link')),
    'deleted v': (folder) => fs.rmSync(join(folder, 'v')),
    'changed the mode of v': (folder) => fs.chmodSync(join(folder, 'v'), 0o755),
  };

  test.each(Object.keys(EDITS))('%s stays until --force', async (name) => {
    const { cli, create, edit, at, read } = await setUp();
    const id = await create('pdf', { v: '1' });
    await cli.ok('install', 'pdf');
    EDITS[name](at('.claude/skills/pdf'));
    const before = treeOf(at());
    expect((await cli.ok('update', '--yes')).stderr).toContain('keeps its local edits');
    await edit(id, { v: '2' });
    for (const words of [['install'], ['install', 'pdf'], ['update'], ['uninstall', 'pdf']]) {
      expect(await cli.with({ terminal: true, input: 'y\n' }).refusal(...words, '--yes')).toContain(name);
    }
    expect(treeOf(at())).toEqual(before);
    await cli.ok('update', '--force');
    expect([read('.claude/skills/pdf/v'), treeOf(at('.claude'))]).toEqual(['2', treeOf(at('.agents'))]);
  });

  test('"yes to all" does not answer the question about edits, and caches are no edits', async () => {
    const { cli, create, write, read, ls } = await setUp();
    await create('a', { 'run.py': '' });
    await create('b');
    write('out/b/SKILL.md', 'mine');
    const args = ['install', '--all', '--dir', 'out'];
    expect(await cli.with({ terminal: true, input: 'a\n' }).refusal(...args)).toContain('not installed by Skillog');
    expect(read('out/b/SKILL.md')).toBe('mine');
    await cli.with({ terminal: true, input: 'y\n' }).ok(...args);
    for (const path of ['__pycache__/run.cpython-312.pyc', 'Thumbs.db']) write(`out/a/${path}`, '');
    await cli.ok('uninstall', 'a', 'b');
    expect(ls('out')).toEqual([]);
  });

  test('a linked skill is never written through, and linked agent folders work within the project', async () => {
    const { cli, create, write, at, read } = await setUp();
    await create('pdf');
    write('mine/SKILL.md', 'mine');
    for (const dir of ['.agents/skills', '.claude']) fs.mkdirSync(at(dir), { recursive: true });
    fs.symlinkSync('../.agents/skills', at('.claude/skills'));
    fs.symlinkSync('../../mine', at('.agents/skills/pdf'));
    expect(await cli.refusal('install', 'pdf', '--yes')).toContain('is a link');
    await cli.ok('install', 'pdf', '--force');
    expect(read('.claude/skills/pdf/SKILL.md')).toContain('name: pdf');
    await cli.ok('uninstall', 'pdf');
    expect([read('mine/SKILL.md'), treeOf(at('.agents'))]).toEqual(['mine', {}]);
  });
});

describe('a server that answers wrongly', () => {
  /** The URL of a proxy that passes the answers to paths which end in `route` through `change`. */
  async function changing(route: string, change: (body: Buffer) => Buffer | string) {
    const proxy = createServer(async (request, response) => {
      const answer = await fetch(url + request.url, { headers: { authorization: request.headers.authorization } });
      const body = Buffer.from(await answer.arrayBuffer());
      response.writeHead(answer.status, { 'content-type': answer.headers.get('content-type'), connection: 'close' });
      response.end(request.url.split('?')[0].endsWith(route) ? change(body) : body);
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void proxy.close());
    return { env: { SKILLOG_URL: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}` } };
  }

  const replacing = (from: string | RegExp, to: string) => (body: Buffer) => body.toString().replace(from, to);

  test.each([
    ['a slug with a path', '/palette', replacing('"slug":"pdf"', '"slug":"../pdf"'), 'no slug'],
    ['an id that no lock could hold', '/palette', replacing('"id":"', '"id":"/'), 'malformed'],
    ['a path that leaves the folder', '/files', replacing('"v"', '"../v"'), 'not safe'],
    ['other bytes', '/files', replacing(/"sha256":"\w+"/, `"sha256":"${'0'.repeat(64)}"`), 'does not hold SKILL.md'],
    ['half an archive', '/archive', (body: Buffer) => body.subarray(0, body.length / 2), 'damaged'],
    ['an oversized archive', '/archive', () => gzipSync(Buffer.alloc(11 * 2 ** 20)), 'larger than its files'],
  ])('%s changes nothing', async (_, route, change, message) => {
    const { cli, create, edit, at } = await setUp();
    const id = await create('pdf', { v: '1' });
    await cli.ok('install', 'pdf', '--dir', 'out');
    await edit(id, { v: '2' });
    const before = treeOf(at());
    expect(await cli.with(await changing(route, change)).refusal('install', '--all', '--dir', 'out')).toContain(
      message,
    );
    expect(treeOf(at())).toEqual(before);
  });

  test('an edit that is made during the download stays', async () => {
    const { cli, create, edit, read, write } = await setUp();
    const id = await create('pdf', { v: '1' });
    await cli.ok('install', 'pdf', '--dir', 'out');
    await edit(id, { v: '2' });
    const slow = await changing('/archive', (body) => (write('out/pdf/v', 'mine'), body));
    expect(await cli.with(slow).refusal('update')).toContain('changed while');
    expect(read('out/pdf/v')).toBe('mine');
  });
});

test('a kill while files are written leaves no half folder, and the next run clears up', async () => {
  const { cli, create, at, ls } = await setUp();
  await create('big', Object.fromEntries(Array.from({ length: 400 }, (_, i) => [`d${i}/file`, 'same'])));
  fs.mkdirSync(at('out'));
  const child = cli.start('install', 'big', '--dir', 'out');
  const watcher = fs.watch(at('out'), () => child.kill('SIGKILL'));
  await once(child, 'close').finally(() => watcher.close());
  expect(ls('out')).toHaveLength(1);
  if (ls('out').includes('big')) expect(ls('out/big')).toHaveLength(401);
  await cli.ok('install', 'big', '--dir', 'out');
  expect([ls('out'), ls('out/big').length]).toEqual([['big'], 401]);
});
