import { execFile } from 'node:child_process';
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, test } from 'vitest';
import { checkoutOf } from './support/checkout.js';
import { cliOf } from './support/cli.js';
import { ok } from './support/http.js';
import { createOrg, createSkill } from './support/org.js';
import { BIN, cleanEnv, startServer, tempDir } from './support/server.js';

const EXAMPLE = fileURLToPath(new URL('../examples/skills-in-git', import.meta.url));
const ORIGIN = 'https://example.com/acme/prompts.git';
const TOKEN = ['ghp', 'a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8'].join('_');

let server;
beforeAll(async () => void (server = await startServer()));

const checkout = (org, files?, options?) => checkoutOf(org.admin, files, options);

const skillsOf = async ({ admin }) => (await ok(admin.get('/api/skills?origin=custom'))).items;
const skillOf = async (org, slug) => (await skillsOf(org)).find((skill) => skill.slug === slug);
const patch = async (org, slug, fields) => ok(org.admin.patch(`/api/skills/${(await skillOf(org, slug)).id}`, fields));
const call = async ({ admin }, message) => (await ok(admin.post('/api/workspaces/general/invoke', { message }))).prompt;

describe('import', () => {
  test('a dry run foretells the run, bad files stop nothing, and the quota is told once', async () => {
    const org = await createOrg(server.operator, 'community');
    const files = {
      'a.md': 'A {{x}} $ARGUMENTS',
      'b.prompt': '{{#if x}}',
      'c.md': TOKEN,
      'd.md': 'D',
      'e.md': 'E',
      'help.md': 'H',
      'x/a.md': 'A',
      'y.md': 'Y',
      'z.md': 'Z',
    };
    const { results } = checkout(org, files);
    const dry = await results('import', '.', '--dry-run');
    expect(await skillsOf(org)).toEqual([]);
    const real = await results('import', '.');
    expect(real.items.map((item) => ({ ...item, id: null }))).toEqual(dry.items);
    expect(real.items.map(({ reason }) => reason)).toEqual(
      [null, /line 1.*#if/, /--allow-secrets/, null, null, /reserved/, /a\.md:1 also wants/, /quota/, /quota/].map(
        (it) => it && expect.stringMatching(it),
      ),
    );
    expect(Object.keys(real.items[0])).toEqual(['path', 'status', 'slug', 'id', 'warnings', 'reason']);
    for (const { code, stderr } of [dry, real]) expect([code, stderr.match(/set-tier/g).length]).toEqual([1, 1]);
    expect(await call(org, '/a some text')).toBe('A {{x}} some text');
  });

  test('an edited file updates its own skill, and no other without --overwrite', async () => {
    const org = await createOrg(server.operator);
    await createSkill(org.admin, 'mine', { workspaceId: 'general', scope: 'workspace' });
    const { results, write } = checkout(org, { 'a.md': 'One', 'b.md': 'One', 'c.md': TOKEN, 'mine.md': 'One' });
    const run = async (...args) => (await results('import', '--workspace', 'general', ...args)).statuses;
    expect(await run('.', '--allow-secrets')).toEqual(['a created', 'b created', 'c created', 'mine refused']);
    await patch(org, 'a', { enabled: false });
    await patch(org, 'b', { description: 'Edited' });
    for (const path of ['a.md', 'b.md']) write(path, 'Two');
    write('0/a.md', 'Another');
    expect(await run('.')).toEqual(['a refused', 'a updated', 'b refused', 'c unchanged', 'mine refused']);
    expect(await skillOf(org, 'a')).toMatchObject({ enabled: false, template: 'Two\n\n{{input}}' });
    expect(await run('b.md', 'mine.md', '--overwrite')).toEqual(['b updated', 'mine updated']);
  });

  test("Langfuse's versions and labels arrive once", async () => {
    const org = await createOrg(server.operator);
    const entry = (version, word, ...labels) => ({
      name: 'critic',
      version,
      type: 'text',
      prompt: `${word} {{film}}`,
      labels,
    });
    const { results, write } = checkout(org, {
      'l.json': [entry(3, 'Rate', 'latest'), entry(1, 'Rate'), entry(2, 'Judge', 'production')],
    });
    expect((await results('import', 'l.json')).statuses).toEqual(['critic created']);
    expect((await results('import', 'l.json')).statuses).toEqual(['critic unchanged']);
    expect(await skillOf(org, 'critic')).toMatchObject({ version: 3, labels: { production: 2, latest: 3 } });
    write('l.json', [
      entry(1, 'Rate'),
      entry(2, 'Judge'),
      entry(3, 'Rate', 'production'),
      entry(4, 'Praise', 'latest'),
    ]);
    expect((await results('import', 'l.json')).statuses).toEqual(['critic updated']);
    expect(await skillOf(org, 'critic')).toMatchObject({ version: 4, labels: { production: 3, latest: 4 } });
    expect(await call(org, '/critic@production Alien')).toBe('Rate Alien');
  });
});

test('export loses nothing, keeps scopes apart, and spares an edited file', async () => {
  const [org, other] = [await createOrg(server.operator), await createOrg(server.operator)];
  const fields = { name: 'Odd', description: '', template: '\r\n---\r\n$ARGUMENTS {{input}} ', enabled: false };
  const { inputSchema } = await createSkill(org.admin, 'odd', fields);
  await createSkill(org.admin, 'twin');
  await createSkill(org.admin, 'twin', { scope: 'global' });
  await createSkill(await org.addMember('ana'), 'private');
  const { cwd, results, read, write } = checkout(org);
  const paths = (await results('export', 'out')).items.map(({ path }) => path);
  expect(paths.sort()).toEqual(['out/_global/twin/SKILL.md', 'out/_personal/twin/SKILL.md', 'out/odd/SKILL.md']);
  await checkout(other).cli.ok('import', join(cwd, 'out/odd'));
  expect(await skillOf(other, 'odd')).toMatchObject({ ...fields, inputSchema });

  await patch(org, 'odd', { name: 'Odder' });
  const edited = `${read(paths[0])}More\n`;
  write(paths[0], edited);
  expect((await results('export', 'out')).statuses.sort()).toEqual(['odd updated', 'twin refused', 'twin unchanged']);
  expect(read(paths[0])).toBe(edited);
});

describe('sync', () => {
  const GLOBAL = ['sync', 's', '--scope', 'global'];

  test('a fresh checkout may update what files wrote, but not what the server did', async () => {
    const org = await createOrg(server.operator);
    await createSkill(org.admin, 'a', { scope: 'global' });
    const first = checkout(org);
    await first.cli.ok('export', 's');
    const edited = (word) =>
      checkout(org, { 's/a/SKILL.md': first.read('s/a/SKILL.md').replace('a: $', `${word}: $`) }, { origin: ORIGIN });

    expect(await edited('two').results(...GLOBAL, '--check')).toMatchObject({ code: 1, statuses: ['a updated'] });
    expect((await edited('two').cli.ok(...GLOBAL)).stderr).toMatch(/^update +\/a .*\n.*adopts.*\n1 updated/);
    await edited('three').cli.ok(...GLOBAL);
    expect(await call(org, '/a x')).toBe('three: x');

    await ok(org.admin.post(`/api/skills/${(await skillOf(org, 'a')).id}/rollback`, { version: 1 }));
    const stale = edited('three');
    expect(await stale.cli.refusal(...GLOBAL)).toMatch(/edited on the server \(version 4, by root/);
    expect(await call(org, '/a x')).toBe('a: x');
    await stale.cli.ok('export', 's');
    await stale.cli.ok(...GLOBAL, '--check');
  });

  test('it deletes only with --prune, and never after a doubtful read', async () => {
    const org = await createOrg(server.operator);
    const { cli, cwd, results, write } = checkout(org, {
      's/a.md': 'A',
      's/b.md': 'B',
      's/c.md': 'C',
      'empty/README.md': '',
      'wrong/x.md': 'X',
    });
    await cli.ok(...GLOBAL);
    const asSource = ['--scope', 'global', '--prune', '--source', (await skillOf(org, 'a')).syncSource];
    expect(await cli.refusal('sync', 'empty', ...asSource)).toContain('no skill files');
    expect(await cli.refusal('sync', 'wrong', ...asSource)).toContain('would delete them all');

    await patch(org, 'c', { description: 'Edited' });
    for (const path of ['s/b.md', 's/c.md']) rmSync(join(cwd, path));
    expect(await results(...GLOBAL)).toMatchObject({ code: 0, statuses: ['b kept', 'c kept', 'a unchanged'] });
    write('s/b.toml', 'prompt = ');
    expect((await results(...GLOBAL, '--prune')).statuses).toEqual(['b kept', 'c kept', 'a unchanged', 'null refused']);
    rmSync(join(cwd, 's/b.toml'));
    expect((await results(...GLOBAL, '--prune')).statuses).toEqual(['b deleted', 'c refused', 'a unchanged']);
    expect((await skillsOf(org)).map(({ slug }) => slug)).toEqual(['a', 'c']);
  });
});

test("lint needs no server, and gives the file's lines", async () => {
  const cwd = tempDir();
  writeFileSync(join(cwd, 'a.md'), `---\ndescription: A\n---\n\nText\n<tool_call>\n${TOKEN}`);
  writeFileSync(join(cwd, 'help.md'), 'Text');
  const { code, stdout } = await cliOf({ cwd }).run('lint', '.');
  expect([code, ...stdout.match(/^\S+ error/gm)]).toEqual([1, 'a.md:6: error', 'a.md:7: error', 'help.md:1: error']);
  expect(stdout).not.toContain(TOKEN);
  await cliOf({ cwd }).ok('lint', 'help.md', '--reserved-commands', 'quit');
});

test('the examples work, and the pages show them as they are', async () => {
  for (const [page, path] of [
    ['importing.md', 'commands/explain.md'],
    ['import-and-git.md', 'skills/reword/SKILL.md'],
    ['import-and-git.md', 'deploy.sh'],
  ]) {
    const shown = readFileSync(new URL(`../docs/${page}`, import.meta.url), 'utf8');
    expect(shown).toContain(readFileSync(join(EXAMPLE, path), 'utf8'));
  }
  const org = await createOrg(server.operator);
  await checkout(org).cli.ok('import', join(EXAMPLE, 'commands'));
  expect(await call(org, '/explain ENOENT')).toMatch(/cause: ENOENT$/);

  const env = {
    ...cleanEnv(),
    SKILLOG_URL: server.url,
    SKILLOG_KEY: org.admin.key,
    COMMIT: 'abc',
    NODE: process.execPath,
    BIN,
  };
  const { cwd, read, write } = checkout(org, {}, { origin: ORIGIN });
  cpSync(EXAMPLE, cwd, { recursive: true });
  const deploy = () =>
    promisify(execFile)('sh', ['-c', 'skillog() { "$NODE" "$BIN" "$@"; }; . ./deploy.sh'], { cwd, env });
  await createSkill(org.admin, 'hand-made', { scope: 'global' });
  await deploy();
  expect(await call(org, '/reword go away')).toBe('Reword this text: go away\n\nMake it sound polite.');
  const { items } = await ok(org.admin.get(`/api/skills/${(await skillOf(org, 'reword')).id}/versions`));
  expect(items[0].note).toMatch(/^Commit abc \[sync \w+\]$/);
  expect(items[0].syncSource).toBe('example.com/acme/prompts:skills');

  await ok(org.admin.put(`/api/skills/${items[0].id}/labels/live`, { version: 1 }));
  write('skills/reword/SKILL.md', read('skills/reword/SKILL.md').replace('polite', 'kind'));
  await deploy();
  expect(await call(org, '/reword go away')).toMatch(/sound kind\.$/);
  expect(await call(org, '/hand-made x')).toBe('hand-made: x');
});
