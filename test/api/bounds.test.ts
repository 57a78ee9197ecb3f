import { once } from 'node:events';
import { get, request } from 'node:http';
import { connect } from 'node:net';
import { describe, expect, test, vi } from 'vitest';
import { SkillogClient } from '#client';
import { countStatuses, listAll, ok } from '../support/http.js';
import { createOrg, createSkill, draft } from '../support/org.js';
import { refused } from '../support/problem.js';
import { SECRETS, startServer } from '../support/server.js';

const MIB = 2 ** 20;
const env = { ...SECRETS, NODE_OPTIONS: '--max-old-space-size=512' };
const { operator, url } = await startServer({ args: ['--rate-limit', '0'], env, ownProcess: true });
const eventually = (ask) => expect.poll(ask, { timeout: 60_000, interval: 100 });

test('a full org takes nothing more until it deletes, and opens under a lower limit', async () => {
  const first = await startServer({ args: ['--org-capacity', '2'] });
  const { admin, id } = await createOrg(first.operator);
  const template = ' '.repeat(500_000) + '{{input}}';
  const answers = await Promise.all(
    [...'abcdefgh'].map((slug) => admin.post('/api/skills', draft(slug, { template }))),
  );
  expect(countStatuses(answers)).toEqual({ 201: 5, 413: 3 });
  await first.stop();

  const second = await startServer({ args: ['--org-capacity', '1'], cwd: first.cwd });
  const again = admin.at(second.url);
  const skills = answers.filter(({ status }) => status === 201).map(({ body }) => body);
  expect((await ok(again.invoke(`/${skills[0].slug} Hi`))).kind).toBe('skill');
  expect((await refused(again.post('/api/skills', draft('more')), 413, 'too_large')).detail).toContain(
    '--org-capacity',
  );
  await ok(second.operator.post(`/api/orgs/${id}/admin-keys`, { userId: 'root' }));
  await createSkill((await createOrg(second.operator)).admin, 'another-org');
  for (const skill of skills.slice(0, 3)) await ok(again.delete(`/api/skills/${skill.id}`));
  await createSkill(again, 'more');
});

test.each(['a member', 'a stranger'])('uploads that %s never finishes hold up no other org', async (who) => {
  const { admin } = await createOrg(operator);
  const key = who === 'a member' ? admin.key : `${admin.key.slice(0, -4)}none`;
  const headers = { authorization: `Bearer ${key}`, 'content-length': 2 * MIB, expect: '100-continue' };
  const stalled = Array.from({ length: 20 }, () =>
    request(`${url}/api/skills`, { method: 'POST', headers, agent: false }).on('error', () => undefined),
  );
  await Promise.all(stalled.map((upload) => once(upload, 'continue')));

  const large = (author) => author.post('/api/skills', JSON.stringify(draft('large')).padEnd(2 * MIB));
  const answered = vi.fn();
  const waiting = large(admin.as(key)).then(answered);
  await ok(large(who === 'a member' ? (await createOrg(operator)).admin : admin));
  await ok(admin.invoke('Hi'));
  expect(answered).not.toHaveBeenCalled();
  for (const upload of stalled) upload.destroy();
  await waiting;
  expect(answered.mock.lastCall[0].status).toBe(who === 'a member' ? 201 : 401);
});

test('streams that were pipelined give their places back', async () => {
  const { admin } = await createOrg(operator);
  const socket = connect(Number(new URL(url).port), '127.0.0.1');
  socket.write(
    `GET /api/feed HTTP/1.1\r\nHost: a\r\nAccept: text/event-stream\r\nAuthorization: Bearer ${admin.key}\r\n\r\n`.repeat(
      201,
    ),
  );
  await once(socket, 'data');
  const exporting = async () => (await admin.get('/api/audit/export')).status;
  await eventually(exporting).toBe(429);
  socket.destroy();
  const waiting = () => Promise.all(Array.from({ length: 3 }, () => admin.get('/api/feed?wait=1'))).then(countStatuses);
  await eventually(waiting).toEqual({ 200: 3 });
});

describe('with 70 large skills', async () => {
  const { admin } = await createOrg(operator);
  const slugs = Array.from({ length: 70 }, (_, i) => `s${i + 10}`);
  for (const slug of slugs) await createSkill(admin, slug, { defaultParams: { input: ' '.repeat(500_000) } });
  const PALETTE = '/api/workspaces/general/palette';

  test.each([
    ['/api/skills?origin=custom', 4],
    [PALETTE, 32],
  ])('a page of %s ends at %i MiB, and the next goes on', async (path, mib) => {
    expect(Math.floor((await admin.get(path)).text.length / MIB)).toBe(mib);
    expect((await listAll(admin, path)).map(({ slug }) => slug)).toEqual(slugs);
  });

  test('the client gathers the tools of every page', async () => {
    expect((await ok(admin.get('/api/workspaces/general/tools'))).next).not.toBeNull();
    const tools = await new SkillogClient({ url, key: admin.key }).calls.tools('general', 'anthropic');
    expect(tools.map(({ name }) => name)).toEqual(slugs);
  });

  test('answers that nobody reads hold up only their own org, and only until their readers go', async () => {
    const unread = [];
    for (let i = 0; i < 8; i++) {
      const [answer] = await once(
        get(url + PALETTE, { headers: { authorization: `Bearer ${admin.key}` } }),
        'response',
      );
      unread.push(answer);
    }
    expect(unread.map(({ statusCode }) => statusCode)).toEqual([...Array(7).fill(200), 429]);
    await refused(admin.get(PALETTE), 429, 'rate_limited');
    await ok(admin.invoke('Hi'));
    const other = (await createOrg(operator)).admin;
    await createSkill(other, 'large', { defaultParams: { input: ' '.repeat(500_000) } });
    await ok(other.get(PALETTE));

    for (const answer of unread) answer.destroy();
    await eventually(async () => (await admin.get(PALETTE)).status).toBe(200);
  });
});
