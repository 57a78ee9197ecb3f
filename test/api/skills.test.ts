import { beforeEach, describe, expect, test } from 'vitest';
import { type Http, listAll, ok } from '../support/http.js';
import { createOrg, createSkill, draft } from '../support/org.js';
import { faultPaths, refused } from '../support/problem.js';
import { SECRETS, startServer } from '../support/server.js';

const ADMIN_KEY = 'the key of the default org, which has the example';
const { operator } = await startServer({ env: { ...SECRETS, SKILLOG_ADMIN_KEY: ADMIN_KEY } });

const GENERAL = { scope: 'workspace', workspaceId: 'general' };
const GLOBAL = { scope: 'global' };
const at = (skill) => `/api/skills/${skill.id}`;
const prompt = async (caller: Http, message: string, ws?: string) => (await ok(caller.invoke(message, ws))).prompt;

let admin: Http, ana: Http, bo: Http;
beforeEach(async () => {
  const org = await createOrg(operator);
  admin = org.admin;
  await ok(admin.put('/api/workspaces/legal', {}));
  ana = await org.addMember('ana', { general: 'editor', legal: 'editor' });
  bo = await org.addMember('bo', { general: 'editor' });
});

describe('creating', () => {
  test('fills the defaults, and reads back the same', async () => {
    const created = await ana.post('/api/skills', { slug: 'hi', description: 'Greets', template: 'Hi' });
    const { warnings, ...skill } = created.body;
    expect([created.status, created.headers.get('etag'), warnings]).toEqual([201, '"1"', []]);
    expect(skill).toEqual({
      ...{ id: expect.any(String), slug: 'hi', name: 'hi', description: 'Greets', template: 'Hi' },
      ...{ inputSchema: { type: 'object', properties: {} }, defaultParams: {}, strict: false, enabled: true },
      ...{ scope: 'personal', ownerId: 'ana', workspaceId: null, origin: 'custom', version: 1, labels: {} },
      ...{ files: [], tags: [] },
      ...{ createdBy: 'ana', createdAt: expect.stringMatching(/Z$/), updatedBy: 'ana', updatedAt: skill.createdAt },
    });
    expect(await ok(ana.get(created.headers.get('location')))).toEqual(skill);
  });

  test.each([
    ...['', 'Up', 'a--b', '-a', 'a-', 'a_b', 'é', 'a\n', 'a'.repeat(65)].map((slug) => ['slug', slug]),
    ['name', 'n'.repeat(201)],
    ['description', 'd'.repeat(4097)],
    ['template', 'é'.repeat(256 * 1024 + 1)],
    ['template', undefined],
    ['scope', 'public'],
    ['workspaceId', 'general'],
    ['origin', 'marketplace'],
    ['ownerId', 'bo'],
    ['version', 7],
    ['temlpate', 'Hi'],
  ])('names a bad %s (%#)', async (field, value) => {
    expect(await faultPaths(ana.post('/api/skills', draft('s', { [field]: value })))).toEqual([field]);
  });

  test('takes every field at its limit', async () => {
    const fields = { name: '😀'.repeat(200), description: '😀'.repeat(4096), template: 'é'.repeat(256 * 1024) };
    const { slug } = await createSkill(ana, 'a'.repeat(64), fields);
    expect((await prompt(ana, `/${slug}`)) === fields.template).toBe(true);
  });

  test('gives advice on create and on patch, and saves anyway', async () => {
    const skill = await createSkill(ana, 's', { template: 'No placeholder' });
    expect(skill.warnings).toMatchObject([{ code: expect.any(String), message: expect.stringContaining('input') }]);
    expect((await ok(ana.patch(at(skill), { name: 'S' }))).warnings).toEqual(skill.warnings);
    expect((await ok(ana.patch(at(skill), { template: '{{input}}' }))).warnings).toEqual([]);
  });
});

describe('scopes', () => {
  test('a slug is unique within one owner, one workspace, or the globals', async () => {
    const legal = { ...GENERAL, workspaceId: 'legal' };
    for (const [author, where] of [
      [ana, {}],
      [bo, {}],
      [ana, GENERAL],
      [ana, legal],
      [admin, GLOBAL],
    ] as const) {
      await createSkill(author, 's', { ...where, enabled: false });
      await refused(author.post('/api/skills', draft('s', where)), 409, 'slug_taken');
    }
  });

  test('the nearest enabled skill answers a call', async () => {
    const global = await createSkill(admin, 's', { ...GLOBAL, template: 'global' });
    const shared = await createSkill(ana, 's', { ...GENERAL, template: 'shared' });
    const own = await createSkill(ana, 's', { template: 'own' });
    expect([await prompt(ana, '/s'), await prompt(bo, '/s')]).toEqual(['own', 'shared']);
    await ok(ana.patch(at(own), { enabled: false }));
    expect([await prompt(ana, '/s'), await prompt(ana, '/s', 'legal')]).toEqual(['shared', 'global']);
    await ok(ana.delete(at(shared)));
    expect(await prompt(ana, '/s')).toBe('global');
    await ok(admin.patch(at(global), { enabled: false }));
    expect(await ok(ana.invoke('/s'))).toMatchObject({ kind: 'message', maskedMessage: '/s' });
  });

  test('a hidden skill gives the same answers as one that never was', async () => {
    const answers = (id: string) =>
      Promise.all([
        bo.get(`/api/skills/${id}`),
        bo.with({ 'if-match': '"9"' }).patch(`/api/skills/${id}`, { template: '{{undeclared}}' }),
        bo.delete(`/api/skills/${id}`),
        bo.post('/api/workspaces/general/invoke', { skillCall: { slug: 'secret' } }),
        bo.invoke('/secret'),
      ]).then((all) => all.map(({ text }) => text));
    const absent = await answers('none');
    expect(await answers((await createSkill(ana, 'secret')).id)).toEqual(absent);
  });

  test('a move keeps the id, and changes the shape and who can call', async () => {
    const skill = await createSkill(ana, 's');
    const move = (caller: Http, to: object) => ok(caller.patch(at(skill), to));
    expect(await move(ana, GENERAL)).toMatchObject({ ...GENERAL, id: skill.id, ownerId: null, version: 2 });
    expect(await prompt(bo, '/s x')).toBe('s: x');
    expect(await move(ana, { workspaceId: 'legal' })).toMatchObject({ scope: 'workspace', workspaceId: 'legal' });
    expect(await prompt(bo, '/s x')).toBeUndefined();
    expect(await move(admin, GLOBAL)).toMatchObject({ ...GLOBAL, ownerId: null, workspaceId: null });
    expect(await move(admin, { scope: 'personal' })).toMatchObject({ ownerId: 'root', createdBy: 'ana', version: 5 });
    await createSkill(ana, 's');
    await createSkill(ana, 's', GENERAL);
    await refused(admin.patch(at(skill), GENERAL), 409, 'slug_taken');
  });

  test('its creator can delete a skill that they can no longer see, and do nothing else', async () => {
    const skill = await createSkill(ana, 's', GENERAL);
    await ok(admin.delete('/api/workspaces/general/members/ana'));
    await refused(ana.get(at(skill)), 404, 'not_found');
    await refused(ana.patch(at(skill), { name: 'S' }), 404, 'not_found');
    expect((await ana.delete(at(skill))).status).toBe(204);
  });

  test('the list shows what the caller can see, and filters it', async () => {
    await createSkill(ana, 'own', { name: 'Résumé' });
    await createSkill(ana, 'shared', { ...GENERAL, enabled: false });
    await createSkill(ana, 'brief', { ...GENERAL, workspaceId: 'legal' });
    await createSkill(admin, 'wide', { ...GLOBAL, description: 'A RÉSUMÉ (.*)' });
    const slugs = async (caller: Http, query: string) =>
      (await listAll(caller, `/api/skills?${encodeURI(query)}`)).map(({ slug }) => slug);
    expect(await slugs(bo, 'origin=custom')).toEqual(['shared', 'wide']);
    expect(await slugs(admin, 'origin=custom')).toEqual(['brief', 'own', 'shared', 'wide']);
    expect(await slugs(ana, 'scope=workspace')).toEqual(['brief', 'shared']);
    expect(await slugs(ana, 'workspaceId=legal')).toEqual(['brief']);
    expect(await slugs(ana, 'slug=wide,own,absent')).toEqual(['own', 'wide']);
    expect(await slugs(ana, 'q=résumé')).toEqual(['own', 'wide']);
    expect(await slugs(ana, 'q=.*&scope=global')).toEqual(['wide']);
  });
});

describe('patching', () => {
  test('replaces each field whole, and holds for the next call', async () => {
    const skill = await createSkill(ana, 's', { ...GENERAL, defaultParams: { input: 'x' } });
    const patched = await bo.patch(at(skill), { template: 'New [{{input}}]', defaultParams: {}, note: 'Why' });
    expect(patched.headers.get('etag')).toBe('"2"');
    expect(patched.body).toMatchObject({ version: 2, createdBy: 'ana', createdAt: skill.createdAt, updatedBy: 'bo' });
    expect(await ok(ana.invoke('/s'))).toMatchObject({ prompt: 'New []', skill: { id: skill.id, version: 2 } });
  });

  test('makes no version when nothing changes', async () => {
    const created = await ana.post('/api/skills', draft('s'));
    const { slug, ...same } = draft('s', { scope: 'personal', workspaceId: null, enabled: true });
    for (const patch of [{}, { note: 'Only a note' }, same]) {
      const { body, headers } = await ana.patch(at(created.body), patch);
      expect([body, headers.get('skillog-seq')]).toEqual([created.body, created.headers.get('skillog-seq')]);
    }
  });

  test.each([
    [{ template: '{{other}}' }, 'undeclared_placeholder'],
    [{ inputSchema: { type: 'object', properties: {} } }, 'undeclared_placeholder'],
    [{ defaultParams: { input: {} } }, 'invalid_schema'],
    [{ strict: true }, 'invalid_schema'],
    [{ description: 'Use <TOOL_CALL>' }, 'forbidden_marker'],
    [{ slug: 'other' }, 'invalid_request'],
    [{ scope: 'workspace' }, 'invalid_request'],
  ])('judges the merged result: %j is %s', async (patch, code) => {
    const skill = await createSkill(ana, 's');
    await refused(ana.patch(at(skill), patch), 400, code);
    expect((await ok(ana.get(at(skill)))).version).toBe(1);
  });

  test.each([
    ...['"2"', 'W/"2"', '*', '"1", "2"', '2'].map((tag) => [tag, 200, 204]),
    ...['"1"', '"3"', '"x"', '""', '"2.0"', '"0x2"'].map((tag) => [tag, 412, 412]),
    ...['"2', 'latest'].map((tag) => [tag, 400, 400]),
  ])('If-Match: %s on version 2 gives %i and %i', async (tag: string, patched, deleted) => {
    const skill = await createSkill(ana, 's');
    await ok(ana.patch(at(skill), { name: 'Two' }));
    expect((await ana.get(at(skill))).headers.get('etag')).toBe('"2"');
    const careful = ana.with({ 'if-match': tag });
    expect((await careful.patch(at(skill), { name: 'Two' })).status).toBe(patched);
    expect((await careful.delete(at(skill))).status).toBe(deleted);
  });
});

test('a deleted skill is gone at once, and its slug is free for a new id', async () => {
  const skill = await createSkill(ana, 's');
  await ok(ana.delete(at(skill)));
  expect((await ok(ana.invoke('/s'))).kind).toBe('message');
  const again = await createSkill(ana, 's');
  expect([again.id === skill.id, again.version]).toEqual([false, 1]);
  for (const method of ['GET', 'PATCH', 'DELETE']) await refused(ana.send(method, at(skill)), 404, 'not_found');
});

test('builtins are listed, reserved, read-only and never compiled', async () => {
  const builtins = await listAll(ana, '/api/skills?origin=builtin');
  expect(builtins.map(({ slug }) => slug)).toEqual(['memory-search', 'rag-search', 'web-search']);
  for (const builtin of builtins) {
    expect(await ok(ana.get(at(builtin)))).toEqual(builtin);
    await refused(admin.post('/api/skills', draft(builtin.slug)), 400, 'reserved_slug');
    await refused(admin.patch(at(builtin), { enabled: false }), 400, 'read_only_skill');
    await refused(admin.delete(at(builtin)), 400, 'read_only_skill');
    await refused(admin.post(`${at(builtin)}/test`, {}), 400, 'read_only_skill');
    await refused(ana.post('/api/workspaces/general/invoke', { skillCall: { slug: builtin.slug } }), 404, 'not_found');
  }
});

test('a marketplace skill counts for no quota, and can be disabled or deleted but not edited', async () => {
  const owner = operator.as(ADMIN_KEY);
  const [example] = await listAll(owner, '/api/skills?origin=marketplace');
  for (const patch of [{ template: 'Hi' }, { name: 'Mine', enabled: false }, { scope: 'personal' }]) {
    await refused(owner.patch(at(example), patch), 400, 'read_only_skill');
  }
  expect(await ok(owner.patch(at(example), { enabled: false }))).toMatchObject({ origin: 'marketplace', version: 2 });
  expect((await ok(owner.get('/api/quota'))).current).toBe(0);
  await ok(owner.delete(at(example)));
  expect((await ok(owner.get('/api/quota'))).current).toBe(0);
});

describe('previews', () => {
  test('of a saved skill and of its draft are what a call gives, but unmasked', async () => {
    const skill = await createSkill(ana, 's');
    const { prompt, context } = await ok(ana.invoke('/s Ciao'));
    for (const [path, body] of [
      [`${at(skill)}/test`, {}],
      ['/api/preview', { skill: draft('s') }],
    ] as const) {
      expect(await ok(ana.post(path, { ...body, params: { input: 'Ciao' } }))).toMatchObject({ prompt, context });
      expect((await ok(ana.post(path, { ...body, params: { input: 'a@example.com' } }))).prompt).toBe(
        's: a@example.com',
      );
      await refused(ana.post(path, { ...body, params: { input: {} } }), 400, 'invalid_params');
    }
  });

  test('can name the version that they mean', async () => {
    const skill = await createSkill(ana, 's', { enabled: false });
    expect((await ok(ana.post(`${at(skill)}/test`, { params: { input: 'x' }, version: 1 }))).prompt).toBe('s: x');
    await refused(ana.post(`${at(skill)}/test`, { version: 2 }), 404, 'not_found');
  });

  test('check a draft as a create would, and save nothing', async () => {
    await refused(ana.post('/api/preview', { skill: { template: '{{x}}' } }), 400, 'undeclared_placeholder');
    expect(await faultPaths(ana.post('/api/preview', { skill: { template: 5 } }))).toEqual(['skill.template']);
    await ok(ana.post('/api/preview', { skill: draft('s') }));
    expect(await listAll(ana, '/api/skills?origin=custom')).toEqual([]);
  });
});
