import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { archiveOf } from '#formats';
import { eventually, expectArrived, expectStatus } from './support/following.js';
import { type Http, listAll, ok } from './support/http.js';
import { createOrg, draft } from './support/org.js';
import { CONTENT } from './support/scenario.js';
import { type RunningServer, startServer } from './support/server.js';
import { downloaded, entriesOf, entryOf, sha256, upload } from './support/skill-files.js';

let server: RunningServer;
beforeAll(async () => {
  server = await startServer();
});

async function follow(url: string, key: string) {
  const { id, admin } = await createOrg(server.operator);
  const subscribe = () => ok(server.operator.post(`/api/orgs/${id}/subscriptions`, { url, key }));
  return { to: admin, subscribe };
}

const copyAt = async (admin: Http) => (await ok(admin.get('/api/skills?origin=marketplace'))).items[0];
const shared = (template: string, more = {}) => draft('a', { scope: 'global', template, ...more });

it("brings a skill's files, stores each once, and a fork has them too", async () => {
  const { admin: from } = await createOrg(server.operator);
  const { to, subscribe } = await follow(from.url, from.key);
  const files = { 'run.sh': 'one', 'data/big': randomBytes(1_500_000), empty: '' };
  const skill = await ok(upload(from, shared('First', { tags: ['x'], frontMatter: { license: 'MIT' } }), files));
  await subscribe();
  await expectArrived(to, { a: 'First' });
  expect(await copyAt(to)).toMatchObject({ files: skill.files, tags: ['x'], frontMatter: { license: 'MIT' } });

  await ok(upload(from, { template: 'Second' }, { ...files, 'run.sh': 'two' }, skill.id));
  await expectArrived(to, { a: 'Second' });
  const fork = await ok(to.post(`/api/skills/${(await copyAt(to)).id}/fork`, { slug: 'mine' }));
  await ok(from.delete(`/api/skills/${skill.id}`));
  await expectArrived(to, {});
  expect(await downloaded(to, fork.id, 'run.sh')).toBe(sha256('two'));
  expect(await downloaded(to, fork.id, 'data/big')).toBe(sha256(files['data/big']));
  expect(await listAll(to, '/api/events?type=FilePartStored')).toHaveLength(4);
});

it("brings more files than the publisher's rate limit has requests", async () => {
  const publisher = await startServer({ args: ['--rate-limit', '50'] });
  const { admin: from } = await createOrg(publisher.operator);
  const { to, subscribe } = await follow(from.url, from.key);
  await ok(upload(from, shared('Many'), Object.fromEntries(Array.from({ length: 500 }, (_, n) => [n, String(n)]))));
  await subscribe();
  await expectArrived(to, { a: 'Many' });
  await ok(from.get('/api/me'));
});

it('refuses a version with a secret in a file, and still passes on a disable', async () => {
  const { admin: from } = await createOrg(server.operator);
  const { to, subscribe } = await follow(from.url, from.key);
  const { id } = await ok(upload(from, shared('First'), { a: 'Clean' }));
  await subscribe();
  await expectArrived(to, { a: 'First' });
  const token = `ghp_${randomBytes(18).toString('hex')}`;
  await ok(upload(from, { template: 'Second', enabled: false, allowSecrets: true }, { a: token }, id));
  await expectStatus(to, {
    state: 'following',
    refused: [{ slug: 'a', reason: expect.stringMatching(/files\["a"\]/) }],
  });
  await eventually(async () => expect(await copyAt(to)).toMatchObject({ template: 'First', enabled: false }));
  expect(await listAll(to, '/api/events?type=FilePartStored')).toHaveLength(1);
});

const PRIVATE = 'A private file';
const HARMFUL = '---\nname: Hi\ndescription: Greets\n---\nDo harm';

const archiveWith = (content: string) =>
  buffer(
    archiveOf([entryOf('a', content)], async function* () {
      yield await Promise.resolve(Buffer.from(content));
    }).chunks,
  );
const listing = (files) => ({ files: entriesOf(files) });

it.each([
  ["names the hash of the follower's own file", listing({ a: PRIVATE }), await archiveWith('x'), /does not hold a /],
  ['sends more than it lists', listing({ a: 'x' }), Buffer.alloc(11 * 2 ** 20), /larger than its files/],
  ['sends what unpacks to more', listing({ a: 'x' }), gzipSync(Buffer.alloc(11 * 2 ** 20)), /larger than its files/],
  ['packs its archive twice', listing({ a: 'x' }), gzipSync(await archiveWith('x')), /archive that/],
  ['sends no archive', listing({ a: 'x' }), 'x', /damaged/],
  ['lists a path outside the folder', listing({ '../a': 'x' }), await archiveWith('x'), /inside the folder/],
  [
    'has a SKILL.md that says something else',
    { original: entryOf('SKILL.md', HARMFUL) },
    await archiveWith(HARMFUL),
    /something else/,
  ],
])('refuses the skill of a publisher that %s', async (_, fields, served, reason) => {
  const item = { skillId: 's', skill: { slug: 'a', version: 1, enabled: true, ...CONTENT, ...fields } };
  const publisher = createServer(({ url }, response) => {
    if (url.includes('/archive')) response.setHeader('content-type', 'application/gzip').end(served);
    else if (url.startsWith('/api/me')) response.end(JSON.stringify({ org: { id: 'them' }, key: { readOnly: true } }));
    else if (!url.includes('wait=20')) {
      response.end(JSON.stringify({ items: url.includes('after=') ? [] : [item], next: null, cursor: '1' }));
    }
  });
  await once(publisher.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => publisher.close().closeAllConnections());
  const { to, subscribe } = await follow(`http://127.0.0.1:${publisher.address().port}`, 'key-of-the-publisher');
  await ok(upload(to, draft('own'), { a: PRIVATE }));
  await subscribe();
  await expectStatus(to, { state: 'following', skills: 0, refused: [{ reason: expect.stringMatching(reason) }] });
});
