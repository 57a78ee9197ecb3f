import { describe, expect, test, vi } from 'vitest';
import { SkillogClient } from '#client';
import { type Http, listAll, ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { faultPaths, refused } from '../support/problem.js';
import { startServer } from '../support/server.js';
import { openStream } from '../support/stream.js';

const UNLIMITED = ['--rate-limit', '0'];
const { operator, output } = await startServer({ args: UNLIMITED });

const seqs = (events) => events.map(({ seq }) => seq);
const range = (from, to) => Array.from({ length: to - from + 1 }, (_, i) => from + i);
const headOf = async (admin: Http) => (await ok(admin.get('/api/audit/head'))).seq;

/** Four writers at once. */
const write = (admin: Http, name: string, each: number) =>
  Promise.all(
    range(1, 4).map(async (writer) => {
      for (const i of range(1, each)) await createSkill(admin, `${name}-${writer}-${i}`);
    }),
  );

describe('the event list', () => {
  test('is filtered by skill, actor and type, paged in either order, and holds no secret', async () => {
    const { admin, addMember } = await createOrg(operator);
    const ana = await addMember('ana');
    const [hers, his] = [await createSkill(ana, 'hers'), await createSkill(admin, 'his')];
    for (const name of ['A', 'B', 'C']) await ok(ana.patch(`/api/skills/${hers.id}`, { name }));
    await ok(admin.delete(`/api/skills/${hers.id}`));
    const all = await listAll(admin, '/api/events');
    expect(seqs(all)).toEqual(range(1, await headOf(admin)));
    expect(all.at(-2)).toMatchObject({ type: 'SkillPatched', actor: 'ana', data: { skillId: hers.id, name: 'C' } });
    expect(JSON.stringify(all)).not.toMatch(/secret|salt|[0-9a-f]{64}/);

    async function paged(query) {
      const items = [];
      for (let cursor = ''; cursor !== null;) {
        const page = await ok(admin.get(`/api/events?limit=2&${query}${cursor && `&cursor=${cursor}`}`));
        items.push(...page.items);
        cursor = page.next;
      }
      return items;
    }
    for (const [query, fits] of [
      ['after=3', ({ seq }) => seq > 3],
      [`skillId=${his.id}`, ({ data }) => data.skillId === his.id],
      ['actor=ana', ({ actor }) => actor === 'ana'],
      ['type=SkillCreated', ({ type }) => type === 'SkillCreated'],
      [`skillId=${hers.id}&actor=root`, ({ type }) => type === 'SkillTombstoned'],
      ["actor=' OR 1=1 --", () => false],
    ]) {
      expect(await paged(query)).toEqual(all.filter(fits));
      expect(await paged(`${query}&order=desc`)).toEqual(all.filter(fits).reverse());
    }
    const { next } = await ok(admin.get('/api/events?limit=2'));
    expect(seqs((await ok(admin.get(`/api/events?limit=2&after=${next}`))).items)).toEqual([3, 4]);
    expect(await faultPaths(admin.get('/api/events?after=x&type=a&type=b'))).toEqual(['after', 'type']);
  });

  test('ends a page early when its texts are large, and loses nothing', async () => {
    const { admin } = await createOrg(operator);
    for (const i of range(1, 10)) await createSkill(admin, `big-${i}`, { template: 'x'.repeat(512 * 1024) });
    for (const path of ['/api/events?type=SkillCreated', '/api/feed']) {
      expect((await ok(admin.get(path))).items).toHaveLength(8);
      expect(await listAll(admin, path)).toHaveLength(10);
    }
  });
});

describe('the event stream', () => {
  test('has no gap and no repeat while it catches up, and resumes, under writes', async () => {
    const { admin } = await createOrg(operator);
    await write(admin, 'early', 30);
    const writing = write(admin, 'late', 30);
    const [first, filtered] = [
      await openStream(admin, '/api/events'),
      await openStream(admin, '/api/events?type=SkillCreated&after=10'),
    ];
    const before = await first.untilCount(130);
    first.close();
    const second = await openStream(admin, '/api/events?after=0', { 'last-event-id': before.at(-1).id });
    await writing;
    const head = await headOf(admin);
    expect(seqs([...before, ...(await second.untilCount(head - before.length))])).toEqual(range(1, head));
    expect(seqs(await filtered.untilCount(head - 10))).toEqual(range(11, head));
    const streaming = admin.with({ accept: 'text/event-stream', 'last-event-id': 'x' });
    expect(await faultPaths(streaming.get('/api/events'))).toEqual(['Last-Event-ID']);
  });

  test.each([
    ['its key is revoked', (admin, key) => admin.delete(`/api/keys/${key.id}`), 'unauthenticated'],
    ['its admin is demoted', (admin) => admin.put('/api/members/ana', { role: 'member' }), 'forbidden'],
  ])('ends when %s, and the client says why', async (_, change, code) => {
    const { admin } = await createOrg(operator);
    await ok(admin.put('/api/members/ana', { role: 'admin' }));
    const key = await ok(admin.post('/api/keys', { userId: 'ana' }));
    const head = await headOf(admin);
    const stream = await openStream(admin.as(key.key), '/api/events');
    await stream.untilCount(head);
    const following = new SkillogClient({ url: admin.url, key: key.key }).events.follow({ after: head - 1 });
    await following.next();

    await ok(change(admin, key));
    expect(await stream.ended).toBe('closed');
    expect(stream.messages()).toHaveLength(head);
    await expect(following.next()).rejects.toMatchObject({ code });
  });

  test('lets SIGTERM end the server, and the client follows across that and a kill', async () => {
    let server = await startServer({ args: UNLIMITED, ownProcess: true });
    const { admin } = await createOrg(server.operator);
    const client = new SkillogClient({ url: admin.url, key: admin.key });
    const leaving = new AbortController();
    const [events, changes] = [[], []];
    const following = [
      [client.events, events],
      [client.feed, changes],
    ].map(async ([area, received]) => {
      for await (const item of area.follow({ signal: leaving.signal })) received.push(item);
    });
    await vi.waitUntil(() => events.length > 0, { timeout: 30_000 });

    for (const [signal, exitCode] of [
      ['SIGTERM', 0],
      ['SIGKILL', null],
    ]) {
      const stream = await openStream(admin, '/api/events');
      await write(admin, signal.toLowerCase(), 5);
      expect(await server.stop(signal)).toBe(exitCode);
      await stream.ended;
      const args = [...UNLIMITED, '--port', new URL(admin.url).port];
      server = await startServer({ cwd: server.cwd, args, ownProcess: signal === 'SIGTERM' });
    }
    await write(admin, 'last', 5);
    const head = await headOf(admin);
    await vi.waitUntil(() => events.length >= head && changes.length >= 60, { timeout: 60_000 });
    leaving.abort();
    await Promise.all(following);
    expect([seqs(events), seqs(changes)]).toEqual([range(1, head), range(head - 59, head)]);
  });

  test('is one of at most 50 for a user and 200 for an org, and members cannot block an export', async () => {
    const { admin, addMember, keyFor } = await createOrg(operator);
    const [ana, bo, cy, di, ed] = await Promise.all(['ana', 'bo', 'cy', 'di', 'ed'].map((id) => addMember(id)));
    const openFifty = (member) => Promise.all(range(1, 50).map(() => openStream(member, '/api/feed')));
    const oneMore = (member) => member.with({ accept: 'text/event-stream' }).get('/api/feed');
    const streams = await openFifty(ana);
    expect((await refused(oneMore(await keyFor({ userId: 'ana' })), 429, 'rate_limited')).detail).toMatch(/user/);

    await Promise.all([bo, cy, di].map(openFifty));
    expect((await refused(oneMore(ed), 429, 'rate_limited')).detail).toMatch(/org/);
    expect((await admin.get('/api/audit/export')).status).toBe(200);
    await openStream((await createOrg(operator)).admin, '/api/events');
    streams[0].close();
    await vi.waitFor(() => openStream(ana, '/api/feed'), { timeout: 30_000 });
    expect(output.stderr).not.toMatch(/Warning|"level":"error"/);
  });
});

describe('the feed', () => {
  const story = (items) => items.map(({ type, data }) => `${type} ${data.slug}`);

  test('has the changes to the skills that a member can see, and nothing else', async () => {
    const { admin, addMember } = await createOrg(operator);
    await ok(admin.put('/api/workspaces/other', {}));
    const ana = await addMember('ana');
    const stream = await openStream(ana, '/api/feed');
    await createSkill(ana, 'own');
    await createSkill(admin, 'zebra-personal');
    await createSkill(admin, 'zebra-team', { scope: 'workspace', workspaceId: 'other' });
    const team = await createSkill(admin, 'team', { scope: 'workspace', workspaceId: 'general' });
    const { id } = await createSkill(admin, 'all', { scope: 'global' });
    await ok(admin.put(`/api/skills/${id}/labels/live`, { version: 1 }));
    await ok(admin.patch(`/api/skills/${team.id}`, { workspaceId: 'other', template: 'zebra' }));
    await ok(admin.patch(`/api/skills/${team.id}`, { name: 'zebra' }));
    await ok(admin.delete(`/api/skills/${id}`));

    const expected = [
      ...['SkillCreated own', 'SkillCreated team', 'SkillCreated all'],
      ...['LabelSet all', 'SkillMovedAway team', 'SkillTombstoned all'],
    ];
    const items = await listAll(ana, '/api/feed');
    expect([story(items), story(await stream.untilCount(6))]).toEqual([expected, expected]);
    expect(JSON.stringify([items, stream.messages()])).not.toMatch(/zebra|other/);
    expect(items.map(({ data }) => data.template)).toEqual(['own: {{input}}', ...Array(5).fill(undefined)]);

    const resumed = await openStream(ana, '/api/feed', { 'last-event-id': stream.messages()[3].id });
    expect(story(await resumed.untilCount(2))).toEqual(expected.slice(4));
    expect(story(await listAll(ana, `/api/feed?after=${items[3].cursor}`))).toEqual(expected.slice(4));

    await ok(admin.delete('/api/workspaces/general/members/ana'));
    await createSkill(admin, 'zebra-later', { scope: 'workspace', workspaceId: 'general' });
    await createSkill(ana, 'last');
    expect(story(await stream.untilCount(7)).slice(6)).toEqual(['SkillCreated last']);
  });

  test("goes on from a page's cursor, and can wait for a change", async () => {
    const { admin } = await createOrg(operator);
    const { items, next, cursor } = await ok(admin.get('/api/feed'));
    expect([items, next]).toEqual([[], null]);
    const waiting = ok(admin.get(`/api/feed?after=${cursor}&wait=30`));
    await createSkill(admin, 'fresh');
    expect(story((await waiting).items)).toEqual(['SkillCreated fresh']);
  });

  test("refuses another journal's cursor with 410, and a malformed one with 400", async () => {
    const elsewhere = await createOrg((await startServer()).operator);
    const { admin } = await createOrg(operator, 'enterprise', elsewhere.id);
    const { cursor } = await ok(elsewhere.admin.get('/api/feed'));
    await refused(admin.get(`/api/feed?after=${cursor}`), 410, 'resync');
    await refused(admin.with({ accept: 'text/event-stream', 'last-event-id': cursor }).get('/api/feed'), 410, 'resync');
    const following = new SkillogClient({ url: admin.url, key: admin.key }).feed.follow({ after: cursor });
    await expect(following.next()).rejects.toMatchObject({ code: 'resync' });
    expect(await faultPaths(admin.get('/api/feed?after=nonsense'))).toEqual(['after']);
  });
});
