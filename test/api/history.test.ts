import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { applyPatch } from 'diff';
import { describe, expect, test, vi } from 'vitest';
import { Http, listAll, ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { faultPaths, refused } from '../support/problem.js';
import { startServer, tempDir } from '../support/server.js';

const cwd = tempDir();
const { operator } = await startServer({ args: ['--rate-limit', '0', '--call-log', join(cwd, 'calls.jsonl')] });

/** A new org whose global /greet has the templates `v1 {{input}}` to `v3 {{input}}`. */
async function withThreeVersions(tier?) {
  const org = await createOrg(operator, tier);
  const { id } = await createSkill(org.admin, 'greet', { template: 'v1 {{input}}', scope: 'global' });
  const path = `/api/skills/${id}`;
  for (const n of [2, 3]) await ok(org.admin.patch(path, { template: `v${n} {{input}}`, note: `Note ${n}` }));
  const label = (name, version) => ok(org.admin.put(`${path}/labels/${name}`, { version }));
  const prompt = async (command) => (await ok(org.admin.invoke(`${command} x`))).prompt;
  return { ...org, skillId: id, path, label, prompt };
}

const numbers = (versions) => versions.map(({ version }) => version);

describe('versions', () => {
  test('are whole, with actor, time and note, and are paged in either order', async () => {
    const { admin, path, label } = await withThreeVersions();
    await label('beta', 2);
    const { items } = await ok(admin.get(`${path}/versions`));
    expect(items).toMatchObject([
      { version: 1, slug: 'greet', template: 'v1 {{input}}', actor: 'root', note: null, scope: 'global' },
      { version: 2, template: 'v2 {{input}}', note: 'Note 2', changed: ['template'], labels: { beta: 2 } },
      { ...(await ok(admin.get(path))), labels: {}, time: items[2].updatedAt },
    ]);
    expect(await ok(admin.get(`${path}/versions/2`))).toEqual(items[1]);

    for (const [order, expected] of [
      ['asc', [[1, 2], [3]]],
      ['desc', [[3, 2], [1]]],
    ]) {
      const first = await ok(admin.get(`${path}/versions?limit=2&order=${order}`));
      const second = await ok(admin.get(`${path}/versions?limit=2&order=${order}&cursor=${first.next}`));
      expect([numbers(first.items), numbers(second.items), second.next]).toEqual([...expected, null]);
    }
    await refused(admin.get(`${path}/versions/4`), 404, 'not_found');
    expect(await faultPaths(admin.get(`${path}/versions/two`))).toEqual(['n']);
  });

  test('of a deleted skill are for admins only', async () => {
    const { admin, addMember, path } = await withThreeVersions();
    const member = await addMember('ana');
    await ok(admin.delete(path));
    for (const route of ['versions', 'versions/1', 'diff']) {
      await ok(admin.get(`${path}/${route}`));
      await refused(member.get(`${path}/${route}`), 404, 'not_found');
    }
  });

  test('can be tested', async () => {
    const { admin, path } = await withThreeVersions();
    expect((await ok(admin.post(`${path}/test`, { params: { input: 'x' }, version: 1 }))).prompt).toBe('v1 x');
    await refused(admin.post(`${path}/test`, { version: 4 }), 404, 'not_found');
  });
});

describe('diff', () => {
  test('names the fields, shows the template, and tells a breaking change from a safe one', async () => {
    const { admin, path } = await withThreeVersions();
    expect(await ok(admin.get(`${path}/diff?from=1&to=3`))).toMatchObject({
      changed: ['template'],
      diff: expect.stringMatching(/^-v1 {{input}}$[^]*^\+v3 {{input}}$/m),
      breaking: false,
    });
    const properties = { input: { type: 'string' }, tone: { type: 'string' } };
    await ok(admin.patch(path, { inputSchema: { type: 'object', properties, required: ['input', 'tone'] } }));
    expect(await ok(admin.get(`${path}/diff`))).toMatchObject({
      ...{ from: 3, to: 4, changed: ['inputSchema'], diff: '', breaking: true },
      reasons: expect.arrayContaining([expect.stringContaining('tone')]),
    });
    expect(await ok(admin.get(`${path}/diff?from=2&to=2`))).toMatchObject({ changed: [], breaking: false });
    await refused(admin.get(`${path}/diff?from=9`), 404, 'not_found');
    expect(await faultPaths(admin.get(`${path}/diff?from=-1&to=x`))).toEqual(['from', 'to']);
  });

  const lines = (count, lineOf) => Array.from({ length: count }, (_, i) => lineOf(i)).join('\n');
  test.each([
    ['every line changed', lines(40_000, (i) => `old ${i}`), `${lines(40_000, (i) => `new ${i}`)}\n`],
    ['lines reversed', lines(40_000, String), lines(40_000, (i) => 39_999 - i)],
    ['blank lines', `${'\n'.repeat(1000)}x\n`.repeat(500), `${'\n'.repeat(999)}x\n`.repeat(500)],
  ])('of the largest templates applies as a patch: %s', async (_, before, after) => {
    const { admin } = await createOrg(operator);
    const { id } = await createSkill(admin, 'big', { template: before });
    await ok(admin.patch(`/api/skills/${id}`, { template: after }));
    expect(applyPatch(before, (await ok(admin.get(`/api/skills/${id}/diff`))).diff) === after).toBe(true);
  });
});

describe('rollback', () => {
  test('makes a new version with the old content, and moves live but no other label', async () => {
    const { admin, path, label, prompt } = await withThreeVersions();
    await label('live', 2);
    await label('beta', 3);
    await refused(admin.with({ 'if-match': '"2"' }).post(`${path}/rollback`, { version: 1 }), 412, 'version_conflict');
    const once = admin.with({ 'idempotency-key': 'once' });
    const skill = await ok(once.post(`${path}/rollback`, { version: 1 }));
    expect(skill).toMatchObject({ version: 4, template: 'v1 {{input}}', labels: { live: 4, beta: 3 } });
    expect(await ok(once.post(`${path}/rollback`, { version: 1 }))).toEqual(skill);
    expect(await prompt('/greet')).toBe('v1 x');
    expect(numbers(await listAll(admin, `${path}/versions`))).toEqual([1, 2, 3, 4]);
    expect(await faultPaths(admin.post(`${path}/rollback`, { version: '1' }))).toEqual(['version']);
  });

  test('finds a version that was written a moment before, among other writes', async () => {
    const { admin, path } = await withThreeVersions();
    const edits = Array.from({ length: 10 }, async (_, i) => {
      const { version } = await ok(admin.patch(path, { template: `edit ${i}` }));
      return (await ok(admin.post(`${path}/rollback`, { version }))).template;
    });
    expect(await Promise.all(edits)).toEqual(Array.from({ length: 10 }, (_, i) => `edit ${i}`));
  });
});

describe('restore', () => {
  test('brings back the id, the labels and so the drafts, at a version never used before', async () => {
    const { admin, path, skillId, label, prompt } = await withThreeVersions();
    await label('live', 1);
    await ok(admin.delete(path));
    expect(await listAll(admin, '/api/skills?deleted=true')).toMatchObject([{ id: skillId, version: 3 }]);
    expect(await ok(admin.post(`${path}/restore`))).toMatchObject({ id: skillId, version: 4, labels: { live: 1 } });
    expect(await prompt('/greet')).toBe('v1 x');
    expect(await listAll(admin, '/api/skills?deleted=true')).toEqual([]);
    await refused(admin.post(`${path}/restore`), 409, 'already_exists');
  });

  test('gives its own event in Skillog-Seq, whatever other writes race it', async () => {
    const { admin, path } = await withThreeVersions();
    for (let round = 0; round < 5; round++) {
      await ok(admin.delete(path));
      const restoring = admin.post(`${path}/restore`);
      await Promise.all([1, 2, 3].map((n) => ok(admin.put(`/api/members/u${round}${n}`, { role: 'member' }))));
      const seq = Number((await restoring).headers.get('Skillog-Seq'));
      const { items } = await ok(admin.get(`/api/events?after=${seq - 1}&limit=1`));
      expect(items).toMatchObject([{ seq, type: 'SkillRestored' }]);
    }
  });

  test('needs a free slug, and room in the quota however many ask at once', async () => {
    const { admin, path } = await withThreeVersions('community');
    await ok(admin.delete(path));
    const usurper = await createSkill(admin, 'greet', { scope: 'global' });
    await refused(admin.post(`${path}/restore`), 409, 'slug_taken');
    await ok(admin.delete(`/api/skills/${usurper.id}`));
    const other = await createSkill(admin, 'other');
    await ok(admin.delete(`/api/skills/${other.id}`));
    for (const slug of ['a', 'b']) await createSkill(admin, slug);
    const answers = await Promise.all([path, `/api/skills/${other.id}`].map((each) => admin.post(`${each}/restore`)));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 402]);
  });

  test("gives a removed member's personal skill to nobody, not even a newcomer with the same id", async () => {
    const { admin, addMember } = await createOrg(operator);
    const { id } = await createSkill(await addMember('ana'), 'diary');
    await ok(admin.delete('/api/members/ana'));
    const newcomer = await addMember('ana');
    await refused(newcomer.post(`/api/skills/${id}/restore`), 404, 'not_found');
    await refused(admin.post(`/api/skills/${id}/restore`), 403, 'forbidden');
    for (const route of ['skills?deleted=true', 'feed']) expect(await listAll(newcomer, `/api/${route}`)).toEqual([]);
  });
});

describe('labels', () => {
  test('pick the version of a call; an unknown one makes an ordinary message', async () => {
    const { admin, path, label, prompt } = await withThreeVersions();
    expect(await label('v1.0_rc', 1)).toMatchObject({ version: 3, labels: { 'v1.0_rc': 1 } });
    expect([await prompt('/GREET@V1.0_rc'), await prompt('/greet')]).toEqual(['v1 x', 'v3 x']);
    const call = (name) => admin.post('/api/workspaces/general/invoke', { skillCall: { slug: 'greet', label: name } });
    expect((await ok(call('v1.0_rc'))).skill.version).toBe(1);

    await ok(admin.delete(`${path}/labels/v1.0_rc`));
    for (const name of ['v1.0_rc', 'live', 'constructor']) {
      expect((await ok(admin.invoke(`/greet@${name} x`))).kind).toBe('message');
      await refused(call(name), 404, 'not_found');
      await refused(admin.delete(`${path}/labels/${name}`), 404, 'not_found');
    }
    expect(await faultPaths(admin.put(`${path}/labels/a%20b`, { version: 1 }))).toEqual(['label']);
  });

  test('live keeps an edit out of calls and the palette', async () => {
    const { admin, path, label, prompt } = await withThreeVersions();
    const palette = (q = '') => listAll(admin, `/api/workspaces/general/palette?q=${q}`);
    const before = await palette();
    await label('live', 3);
    const inputSchema = { type: 'object', properties: { text: { type: 'string' } }, required: ['text'] };
    await ok(admin.patch(path, { template: 'v4 {{text}}', description: 'Unreleased', inputSchema }));
    expect([await prompt('/greet'), await palette(), await palette('unreleased')]).toEqual(['v3 x', before, []]);
    await ok(admin.delete(`${path}/labels/live`));
    expect(await prompt('/greet')).toBe('v4 x');
    expect(await palette()).toMatchObject([{ description: 'Unreleased', inputSchema }]);
  });

  test('do not outlast a switch, a move or a delete', async () => {
    const { admin, addMember, path, label } = await withThreeVersions();
    const member = await addMember('ana');
    await label('live', 1);
    await label('beta', 2);
    const kinds = () =>
      Promise.all(['/greet', '/greet@beta'].map(async (call) => (await ok(member.invoke(call))).kind));
    for (const [patch, kind] of [
      [{ enabled: false }, 'message'],
      [{ enabled: true }, 'skill'],
      [{ scope: 'personal' }, 'message'],
      [{ scope: 'global' }, 'skill'],
    ]) {
      await ok(admin.patch(path, patch));
      expect(await kinds()).toEqual([kind, kind]);
    }
    await ok(admin.delete(path));
    await createSkill(admin, 'greet', { scope: 'global' });
    expect(await kinds()).toEqual(['skill', 'message']);
  });
});

test('asOf gives what the list gave then, by seq and by time', async () => {
  const { admin, path, label } = await withThreeVersions();
  const moments = [];
  for (const change of [
    () => label('live', 2),
    () => createSkill(admin, 'other'),
    () => admin.post(`${path}/rollback`, { version: 1 }),
    () => label('beta', 1),
    () => admin.delete(path),
    () => admin.post(`${path}/restore`),
    () => admin.delete(`${path}/labels/beta`),
    () => admin.patch(path, { scope: 'personal' }),
  ]) {
    await change();
    const [{ seq, time }] = (await ok(admin.get('/api/events?order=desc&limit=1'))).items;
    moments.push({ seq, time, skills: await listAll(admin, '/api/skills') });
    await vi.waitUntil(() => Date.now() > Date.parse(time));
  }
  for (const { seq, time, skills } of moments) {
    const inRome = new Date(Date.parse(time) + 3_600_000).toISOString().replace('Z', '+01:00');
    for (const asOf of [seq, time, inRome]) expect(await listAll(admin, `/api/skills?asOf=${asOf}`)).toEqual(skills);
  }
  const custom = (asOf) => listAll(admin, `/api/skills?origin=custom&asOf=${asOf}`);
  expect([await custom(0), await custom('2001-01-01')]).toEqual([[], []]);
  for (const future of [1e9, '9999-12-31T23:59:59-23:00']) expect(await custom(future)).toHaveLength(2);
  for (const asOf of ['', 'yesterday', '-1', '2026-02-30', '2026-03-01T09:30:00']) {
    expect(await faultPaths(admin.get(`/api/skills?asOf=${asOf}`))).toEqual(['asOf']);
  }
});

test('a fork of a marketplace skill is a custom skill, which can be edited and counts', async () => {
  const laptop = await startServer({ env: {} });
  const { key } = JSON.parse(readFileSync(join(laptop.cwd, '.skillog/credentials.json'), 'utf8'));
  const admin = new Http(laptop.url, key);
  const [original] = await listAll(admin, '/api/skills?slug=translate');
  const fork = (body?) => admin.post(`/api/skills/${original.id}/fork`, body);

  const { status, body: copy } = await fork();
  expect([status, copy]).toMatchObject([201, { origin: 'custom', version: 1, template: original.template }]);
  await ok(admin.patch(`/api/skills/${copy.id}`, { template: 'Mine: {{input}}' }));
  expect((await ok(admin.invoke('/translate x'))).prompt).toBe('Mine: x');
  expect(await ok(admin.get(`/api/skills/${original.id}`))).toEqual(original);

  await refused(fork(), 409, 'slug_taken');
  await refused(fork({ slug: 'help' }), 400, 'reserved_slug');
  await refused(admin.post('/api/skills/builtin-web-search/fork'), 400, 'read_only_skill');
  for (const slug of ['b', 'c']) await ok(fork({ slug, scope: 'workspace', workspaceId: 'general' }));
  await refused(fork({ slug: 'd' }), 402, 'quota_exceeded');
  await laptop.stop();
});

test('the call log has a line for each call, with the version that was used and no parameter', async () => {
  const { id, admin, skillId, label } = await withThreeVersions();
  await label('live', 2);
  await label('old', 1);
  for (const message of ['/greet zebra@example.com', '/greet@old zebra', 'zebra']) await ok(admin.invoke(message));
  const text = readFileSync(join(cwd, 'calls.jsonl'), 'utf8');
  const call = { org: id, user: 'root', workspace: 'general', skill: 'greet', skillId, stale: false };
  const lines = text.split('\n').filter((line) => line.includes(id));
  expect(lines.map((line) => JSON.parse(line))).toEqual([
    { ...call, time: expect.stringMatching(/Z$/), version: 2, masks: ['EMAIL'] },
    { ...call, time: expect.stringMatching(/Z$/), version: 1, masks: [] },
  ]);
  expect(text).not.toContain('zebra');
});

test('a call that cannot be logged is refused, until the log can be written again', async () => {
  const folder = tempDir();
  const server = await startServer({ args: ['--call-log', join(folder, 'calls.jsonl')] });
  const { admin } = await createOrg(server.operator);
  await createSkill(admin, 'echo');
  rmSync(folder, { recursive: true });
  expect(await admin.invoke('/echo hi')).toMatchObject({
    status: 503,
    body: { detail: expect.stringContaining('--call-log (ENOENT)') },
  });
  mkdirSync(folder);
  expect((await ok(admin.invoke('/echo hi'))).prompt).toBe('echo: hi');
});

test('a restore brings back more labelled text than one commit holds, and a repeat of it does not', async () => {
  const { admin } = await createOrg(operator);
  const path = `/api/skills/${(await createSkill(admin, 'large')).id}`;
  const labels = Object.fromEntries([...'abcdefghij'].map((label) => [label, 2]));
  await ok(admin.patch(path, { template: 'Lorem ipsum. '.repeat(39_000) }));
  for (const label of Object.keys(labels)) await ok(admin.put(`${path}/labels/${label}`, { version: 2 }));
  await ok(admin.delete(path));
  const restore = () => admin.with({ 'idempotency-key': 'k' }).post(`${path}/restore`);
  const { body, headers } = await restore();
  expect(body.labels).toEqual(labels);
  expect(Number(headers.get('Skillog-Seq'))).toBe((await ok(admin.get('/api/audit/head'))).seq);
  await ok(admin.delete(`${path}/labels/j`));
  expect((await ok(restore())).labels).not.toHaveProperty('j');
});

test('sharing a skill shares its text and labels, but not the drafts and notes that led to them', async () => {
  const { admin, addMember } = await createOrg(operator);
  const [ana, bo] = [await addMember('ana'), await addMember('bo')];
  const path = `/api/skills/${(await createSkill(ana, 'plan', { template: 'Private', note: 'Private' })).id}`;
  for (const template of ['Labelled', 'Moved']) await ok(ana.patch(path, { template, note: 'Private' }));
  await ok(ana.put(`${path}/labels/beta`, { version: 2 }));
  await ok(ana.patch(path, { scope: 'workspace', workspaceId: 'general' }));

  const versions = await listAll(bo, `${path}/versions`);
  expect(versions.map(({ template, hidden }) => hidden ?? template)).toEqual([true, 'Labelled', 'Moved', 'Moved']);
  expect(JSON.stringify([versions, await listAll(bo, '/api/feed')])).not.toContain('Private');
  expect(await ok(bo.get(`${path}/diff`))).toMatchObject({ from: 3, to: 4 });
  expect(await ok(bo.get(`${path}/diff?to=2`))).toMatchObject({ from: 2, diff: '' });
  const waysToRead = [
    bo.get(`${path}/versions/1`),
    bo.get(`${path}/diff?from=1`),
    bo.post(`${path}/test`, { version: 1 }),
    bo.post(`${path}/rollback`, { version: 1 }),
    bo.put(`${path}/labels/old`, { version: 1 }),
  ];
  for (const answer of waysToRead) await refused(answer, 403, 'forbidden');
  for (const reader of [ana, admin])
    expect(await ok(reader.get(`${path}/versions/1`))).toMatchObject({ note: 'Private' });
});
