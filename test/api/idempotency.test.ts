import { expect, test } from 'vitest';
import { type Answer, type Http, listAll, ok } from '../support/http.js';
import { createOrg, createSkill, draft } from '../support/org.js';
import { refused } from '../support/problem.js';
import { startServer } from '../support/server.js';

const { operator } = await startServer();

const keyed = (caller: Http, key = 'once') => caller.with({ 'idempotency-key': key });
const gist = ({ status, body, headers }: Answer) => ({ status, body, seq: headers.get('skillog-seq') });
const customSkills = (caller: Http) => listAll(caller, '/api/skills?origin=custom');

test('a retry of any write gives the first answer, whatever has happened since', async () => {
  const { admin } = await createOrg(operator, 'community');
  const skill = `/api/skills/${(await createSkill(admin, 'old')).id}`;
  const key = await ok(admin.post('/api/keys', {}));
  const writes = [
    ['POST', '/api/skills', draft('fresh')],
    ['PATCH', skill, { name: 'One' }],
    ['PATCH', skill, { name: 'Two' }],
    ['DELETE', skill],
    ['PUT', '/api/members/ana', { role: 'member' }],
    ['PUT', '/api/workspaces/legal', {}],
    ['PUT', '/api/workspaces/legal', { name: 'Legal' }],
    ['PUT', '/api/workspaces/legal/members/ana', { role: 'owner' }],
    ['DELETE', '/api/workspaces/legal/members/ana'],
    ['DELETE', '/api/members/ana'],
    ['DELETE', `/api/keys/${key.id}`],
  ] as const;
  async function sendAll() {
    const answers = [];
    for (const [i, [method, path, body]] of writes.entries()) {
      answers.push(gist(await keyed(admin, `key-${i}`).send(method, path, body)));
    }
    return answers;
  }
  const first = await sendAll();
  expect(first.filter(({ status }) => status >= 300)).toEqual([]);
  expect(await sendAll()).toEqual(first);
  expect(await customSkills(admin)).toHaveLength(1);
});

test('a retry is not refused by the If-Match that the first attempt outdated', async () => {
  const { admin } = await createOrg(operator);
  const { id } = await createSkill(admin, 's');
  const patch = () => ok(keyed(admin).with({ 'if-match': '"1"' }).patch(`/api/skills/${id}`, { name: 'S' }));
  expect(await patch()).toEqual(await patch());
});

test('a retry shows no key again', async () => {
  const { id, admin } = await createOrg(operator);
  for (const [caller, path, body, secret] of [
    [admin, '/api/keys', {}, 'key'],
    [operator, `/api/orgs/${id}/admin-keys`, { userId: 'ana' }, 'key'],
    [operator, '/api/orgs', { id: 'acme', admin: 'ana' }, 'adminKey'],
  ] as const) {
    const first = await ok(keyed(caller, path).post(path, body));
    expect(await ok(keyed(caller, path).post(path, body))).toEqual({ ...first, [secret]: null });
    await ok(admin.as(first[secret]).get('/api/me'));
  }
});

test('the same key with another request is refused', async () => {
  const { admin } = await createOrg(operator);
  const { id } = await createSkill(keyed(admin), 's');
  await refused(keyed(admin).post('/api/skills', draft('other')), 422, 'idempotency_mismatch');
  await refused(keyed(admin).delete(`/api/skills/${id}`), 422, 'idempotency_mismatch');
  expect(await customSkills(admin)).toHaveLength(1);
});

test('a refused request does not use its key up', async () => {
  const { admin } = await createOrg(operator);
  await refused(keyed(admin).post('/api/skills', draft('help')), 400, 'reserved_slug');
  await createSkill(keyed(admin), 'aid');
});

test("callers never get each other's answers", async () => {
  const { admin, addMember, keyFor } = await createOrg(operator);
  await addMember('bo');
  await addMember('cy');
  const service = await keyFor({ service: true, name: 'chat' });
  const proxies = ['bo', 'cy'].map((userId) => service.with({ 'on-behalf-of': userId }));
  const ids = new Set();
  for (const caller of [admin, await addMember('ana'), (await createOrg(operator)).admin, ...proxies]) {
    ids.add((await createSkill(keyed(caller), 's')).id);
  }
  expect(ids.size).toBe(5);
});

test('twenty copies at once are applied once', async () => {
  const { admin } = await createOrg(operator);
  const answers = await Promise.all(Array.from({ length: 20 }, () => keyed(admin).post('/api/skills', draft('s'))));
  expect(answers.map(gist)).toEqual(Array(20).fill({ ...gist(answers[0]), status: 201 }));
  expect(await customSkills(admin)).toHaveLength(1);
});

test('a key is remembered across a restart', async () => {
  const before = await startServer({ ownProcess: true });
  const admin = keyed((await createOrg(before.operator)).admin);
  const first = await admin.post('/api/skills', draft('s'));
  await before.stop('SIGKILL');

  const again = admin.at((await startServer({ cwd: before.cwd })).url);
  expect(gist(await again.post('/api/skills', draft('s')))).toEqual({ ...gist(first), status: 201 });
  await refused(again.post('/api/skills', draft('other')), 422, 'idempotency_mismatch');
});
