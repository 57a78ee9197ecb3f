import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { applyPatch } from 'diff';
import { expect, onTestFinished, test } from 'vitest';
import { cliOf } from './support/cli.js';
import { ok } from './support/http.js';
import { createOrg, createSkill } from './support/org.js';
import { OPERATOR_KEY, startServer, tempDir } from './support/server.js';

const { url, operator } = await startServer();

/** A new org whose global /greet has two versions, and the command as its admin runs it. */
async function inNewOrg() {
  const org = await createOrg(operator);
  const cli = cliOf({ cwd: tempDir(), env: { SKILLOG_URL: url, SKILLOG_KEY: org.admin.key } });
  const { id } = await createSkill(org.admin, 'greet', { template: 'Hi\n{{input}}\n', scope: 'global' });
  const path = `/api/skills/${id}`;
  await ok(org.admin.patch(path, { template: 'Hello\n{{input}}\n', note: 'Warmer\u001b[2J' }));
  return { ...org, cli, path, skillId: id };
}

test('history, diff, show --version and rollback', async () => {
  const { cli, admin, path } = await inNewOrg();
  expect((await cli.ok('history', 'greet')).stdout).toMatch(/\n1 .*root +created\n2 .*template +Warmer\\u001b\[2J\n$/);
  expect(applyPatch('Hi\n{{input}}\n', (await cli.ok('diff', 'greet')).stdout)).toBe('Hello\n{{input}}\n');
  expect((await cli.ok('show', 'greet', '--version', '1', '--template')).stdout).toBe('Hi\n{{input}}\n');

  await ok(admin.patch(path, { inputSchema: { type: 'object', properties: { input: { type: 'integer' } } } }));
  expect(await cli.ok('diff', 'greet', 'v2', '3')).toMatchObject({
    stdout: expect.stringMatching(/^inputSchema: .* -> .*integer/),
    stderr: expect.stringMatching(/can break callers:\n.*input/),
  });
  expect(await cli.json('rollback', 'greet', '1')).toMatchObject({ version: 4, template: 'Hi\n{{input}}\n' });
  expect(await cli.refusal('rollback', 'greet', '1.5')).toContain('A version is a number');
});

test('labels show in list and show, and edit tells of a draft', async () => {
  const { cli } = await inNewOrg();
  expect((await cli.ok('label', 'set', 'greet', 'LIVE')).stderr).toContain('/greet calls version 2.');
  const edit = await cli.ok('edit', 'greet', '--template', 'Yo {{input}}');
  expect(edit.stderr).toMatch(/draft.*version 2.*skillog label set greet live 3/s);
  expect((await cli.ok('edit', 'greet', '--disabled')).stderr).not.toContain('draft');
  expect((await cli.ok('list', 'greet')).stdout).toContain('4, live=2, disabled');
  expect((await cli.ok('show', 'greet')).stdout).toMatch(/Labels +live=2/);
  expect(await cli.json('label', 'list', 'greet')).toEqual({ items: [{ label: 'live', version: 2 }] });
  expect((await cli.ok('label', 'remove', 'greet', 'live')).stderr).toContain('latest version again, which is 4');
});

test('a deleted skill is found by its slug, unless several had it', async () => {
  const { cli, admin, path, skillId } = await inNewOrg();
  const seq = Number((await admin.delete(path)).headers.get('skillog-seq'));
  expect((await cli.json('list', '--deleted')).items).toMatchObject([{ id: skillId }]);
  expect((await cli.json('list', 'greet', '--as-of', String(seq - 2))).items).toMatchObject([{ version: 1 }]);
  expect((await cli.json('history', 'greet')).items).toHaveLength(2);
  expect((await cli.ok('restore', '/greet')).stderr).toBe('Restored /greet (global), as version 3.\n');
  expect(await cli.refusal('restore', 'greet')).toContain('skillog list --deleted');

  await ok(admin.delete(path));
  const { id } = await createSkill(admin, 'greet', { scope: 'global' });
  await ok(admin.delete(`/api/skills/${id}`));
  expect(await cli.refusal('restore', 'greet')).toMatch(/Several skills/);
  expect(await cli.json('restore', id)).toMatchObject({ id });
});

test("erase needs a reason, names the versions with the same template, and reaches a removed member's skill", async () => {
  const { cli, admin, addMember, path } = await inNewOrg();
  await ok(admin.post(`${path}/rollback`, { version: 1 }));
  expect(await cli.refusal('erase', 'greet', '1')).toContain('--reason');
  expect((await cli.ok('erase', 'greet', '1', '--reason', 'Private')).stderr).toMatch(
    /Erased version 1.*embedded.*stops cleanly.*On Kafka.*in version 3\./s,
  );
  expect((await cli.ok('history', 'greet')).stdout).toMatch(/^1 .*\(erased\)$/m);

  const { id } = await createSkill(await addMember('ana'), 'diary');
  await ok(admin.delete('/api/members/ana'));
  expect(await cli.refusal('erase', 'diary', '1', '--reason', 'Left')).toContain(id);
  expect(await cli.json('erase', id, '1', '--reason', 'Left')).toMatchObject({ versions: [1], sameTemplate: [] });
});

test('events and feed list, filter and follow, and stop when their reader has gone', async () => {
  const { cli, admin } = await inNewOrg();
  const patches = await cli.ok('events', '--skill', 'greet', '--type', 'SkillPatched', '--actor', 'root');
  expect(patches.stdout).toMatch(/^\d+ .* root +SkillPatched +\/greet v2 changed=template\n$/);
  const { items, cursor } = await cli.json('feed');
  expect(items).toHaveLength(2);

  for (const [command, after] of [
    ['feed', cursor],
    ['events', String(items[1].seq + 2)],
  ]) {
    const child = cli.start(command, '--after', after, '--follow', '--json');
    onTestFinished(() => void child.kill());
    const [line, closed] = [once(createInterface(child.stdout), 'line'), once(child, 'close')];
    await createSkill(admin, command);
    expect(JSON.parse((await line)[0])).toMatchObject({ type: 'SkillCreated', data: { slug: command } });
    child.stdout.destroy();
    await createSkill(admin, `${command}-unread`);
    expect(await closed).toEqual([0, null]);
  }
});

test('subscribe reports what arrived, clashed or failed; a followed skill can be forked', async () => {
  const [publisher, { id, cli, admin }] = [await inNewOrg(), await inNewOrg()];
  await createSkill(publisher.admin, 'shared', { scope: 'global' });
  const operatorCli = cli.with({ env: { SKILLOG_OPERATOR_KEY: OPERATOR_KEY } });
  const subscribe = ['subscribe', url, '--org', id];
  expect(await operatorCli.refusal(...subscribe)).toContain('SKILLOG_PUBLISHER_KEY');
  const wrongKey = `skl_${publisher.id}_${'0'.repeat(48)}`;
  expect(await operatorCli.refusal(...subscribe, '--key', wrongKey)).toContain('saved, but it is failing');

  const piping = operatorCli.with({ input: `${publisher.admin.key}\r\n` });
  expect((await piping.ok(...subscribe, '--slug', 'shared', 'greet')).stderr).toMatch(/1 skill has.*\/greet from/s);
  expect((await cli.ok('subscription', 'list')).stdout).toMatch(/ 1 +following\n$/);
  expect((await cli.ok('list', 'shared')).stdout).toContain(`marketplace, from ${url}`);
  expect((await cli.ok('show', 'shared')).stdout).toContain(`${url}, org ${publisher.id}, version 1`);
  expect((await cli.ok('fork', 'shared')).stderr).toContain('skillog edit shared --scope personal');

  await operatorCli.ok('subscription', 'remove', `${url}/`, '--org', id);
  expect((await ok(admin.get('/api/skills?slug=shared'))).items).toMatchObject([{ origin: 'custom' }]);
});
