import { randomBytes } from 'node:crypto';
import { expect, it, vi } from 'vitest';
import { createCatalog, digestOf } from '../support/catalog.js';
import { countStatuses, listAll, ok } from '../support/http.js';
import { createOrg, createSkill, draft } from '../support/org.js';
import type { ServerOptions } from '../support/server.js';
import { describeKafka } from './broker.js';
import { ALL_ROLES, cluster } from './cluster.js';

const eventually = <T>(check: () => Promise<T>) => vi.waitFor(check, { timeout: 60_000, interval: 100 });

async function threeServices(options: Record<string, ServerOptions> = {}) {
  const skillog = cluster();
  const [registry, projector, invocation] = await Promise.all(
    ALL_ROLES.map((role) => skillog.start([role], options[role])),
  );
  const org = await createOrg(registry.operator);
  return { skillog, registry, projector, invocation, org, admin: org.admin, caller: org.admin.at(invocation.url) };
}

describeKafka('separate services on Kafka', () => {
  it('give exactly three of 40 creates racing across two registries, and lose no edit', async () => {
    const skillog = cluster();
    const registries = await Promise.all([skillog.start(['registry']), skillog.start(['registry'])]);
    const { admin } = await createOrg(registries[0].operator, 'community');
    const via = (i: number) => admin.at(registries[i % 2].url);

    const creates = await Promise.all(Array.from({ length: 40 }, (_, i) => via(i).post('/api/skills', draft(`s${i}`))));
    expect(countStatuses(creates)).toEqual({ 201: 3, 402: 37 });
    for (const i of [0, 1]) expect(await ok(via(i).get('/api/quota'))).toMatchObject({ current: 3 });

    const { id } = creates.find(({ status }) => status === 201).body;
    const versions: number[] = [];
    const edit = async (_: unknown, i: number) => {
      for (let round = 0; round < 25; round++) {
        versions.push((await ok(via(i).patch(`/api/skills/${id}`, { template: `${i} ${round}` }))).version);
      }
    };
    await Promise.all(Array.from({ length: 8 }, edit));
    expect(versions.sort((a, b) => a - b)).toEqual(Array.from({ length: 200 }, (_, i) => i + 2));
  });

  it("serve one catalog's index and archives from two registries, and end it on both at once", async () => {
    const skillog = cluster();
    const [first, second] = await Promise.all([skillog.start(['registry']), skillog.start(['registry'])]);
    const { admin, anyone, id, upload, download } = await createCatalog(first.operator);
    const other = anyone.at(anyone.url.replace(first.url, second.url));
    await upload('pdf', { 'blank.bin': randomBytes(2 ** 21) });
    const { skills } = await ok(other.get('index.json'));
    expect(skills).toMatchObject([{ digest: digestOf(await download('pdf.tar.gz')) }]);

    await ok(admin.delete(`/api/catalogs/${id}`));
    expect(countStatuses(await Promise.all(['index.json', 'pdf.tar.gz'].map(other.get)))).toEqual({ 404: 2 });
  });

  it('never give a stale prompt in 200 rounds of edit, then call', async () => {
    const { admin, caller, org, invocation } = await threeServices();
    const { id } = await createSkill(admin, 'echo', { scope: 'global' });
    for (let round = 0; round < 200; round++) {
      await ok(admin.patch(`/api/skills/${id}`, { template: `round ${round}: {{input}}` }));
      const answer = await ok(caller.invoke('/echo ana@example.com'));
      expect(answer).toMatchObject({ prompt: `round ${round}: [EMAIL_1]`, stale: false });
    }

    const member = (await org.addMember('ana')).at(invocation.url);
    expect((await member.invoke('/echo')).status).toBe(200);
    await ok(admin.delete('/api/workspaces/general/members/ana'));
    expect((await member.invoke('/echo')).status).toBe(404);
    await ok(admin.delete('/api/members/ana'));
    expect((await member.invoke('/echo')).status).toBe(401);
  });

  it('answer stale without a projector, recover with a new one, and build the same model anew', async () => {
    const { skillog, projector, admin, caller } = await threeServices({
      projector: { ownProcess: true },
      invocation: { timeouts: { barrierMs: 3000 } },
    });
    const { id } = await createSkill(admin, 'echo', { template: 'old' });
    expect(await ok(caller.invoke('/echo'))).toMatchObject({ prompt: 'old', stale: false });

    await projector.stop('SIGKILL');
    const edit = await admin.patch(`/api/skills/${id}`, { template: 'new' });
    await createSkill(admin, 'later', { scope: 'global' });
    const stale = await caller.invoke('/echo');
    expect(stale.body).toMatchObject({ prompt: 'old', stale: true });
    expect(stale.headers.get('skillog-stale')).toBe('true');
    const demanding = await caller.with({ 'skillog-min-seq': edit.headers.get('skillog-seq') }).invoke('/echo');
    expect(demanding).toMatchObject({ status: 503, body: { code: 'unavailable' } });

    await skillog.start(['projector']);
    await eventually(async () =>
      expect(await ok(caller.invoke('/echo'))).toMatchObject({ prompt: 'new', stale: false }),
    );

    const newcomer = caller.at((await skillog.start(['invocation'])).url);
    for (const path of ['/api/workspaces/general/palette', '/api/quota']) {
      expect(await ok(newcomer.get(path))).toEqual(await ok(caller.get(path)));
    }
    expect((await listAll(newcomer, '/api/workspaces/general/palette')).map(({ slug }) => slug)).toEqual([
      'echo',
      'later',
    ]);

    // The new projector resumed where the first had stopped.
    const { values } = await skillog.openLog();
    expect(await values('model')).toHaveLength((await values('journal')).length);
  });

  it('refuse to answer from a model older than --max-stale', async () => {
    const { projector, admin, caller } = await threeServices({
      invocation: { args: ['--max-stale', '2'], timeouts: { barrierMs: 1000 } },
    });
    await eventually(() => ok(caller.invoke('hello')));
    await projector.stop();
    await createSkill(admin, 'unseen');
    await eventually(async () => expect((await caller.invoke('hello')).body).toMatchObject({ status: 503 }));
    expect((await caller.get('/readyz')).status).toBe(503);
    expect((await caller.get('/healthz')).status).toBe(200);
  });

  it('serve only the routes of their role', async () => {
    const { admin, caller, projector } = await threeServices();
    const statuses = async (http) => [
      (await http.get('/api/skills')).status,
      (await http.invoke('hi')).status,
      (await http.get('/api/quota')).status,
      (await http.get('/readyz')).status,
    ];
    expect(await statuses(admin)).toEqual([200, 404, 200, 200]);
    expect(await statuses(caller)).toEqual([404, 200, 200, 200]);
    expect(await statuses(admin.at(projector.url))).toEqual([404, 404, 404, 200]);
  });

  it('publish every accepted event in order, with no key hash and no personal text', async () => {
    const skillog = cluster();
    const { admin, id: org } = await createOrg((await skillog.start(ALL_ROLES)).operator);
    const { id } = await createSkill(admin, 'shared', { scope: 'global', template: 'for everyone' });
    await ok(admin.patch(`/api/skills/${id}`, { enabled: false }));
    await createSkill(admin, 'diary', { template: 'for my eyes' });
    await ok(admin.delete(`/api/skills/${id}`));
    await ok(admin.invoke('the barrier waits for the projector'));

    const { values } = await skillog.openLog();
    const [journal, published] = [await values('journal'), await values('events')];
    const { journalId } = JSON.parse(journal[0]);
    const events = published.map((value) => JSON.parse(value));
    expect(events.map(({ type }) => type).slice(4)).toEqual([
      'SkillCreated',
      'SkillPatched',
      'SkillCreated',
      'SkillTombstoned',
    ]);
    expect(events.map(({ id }) => id)).toEqual(events.map((_, i) => `${org}:${i + 1}`));
    expect(events[4]).toMatchObject({ source: expect.stringContaining(journalId), data: { template: 'for everyone' } });
    const [, keyHash] = /"hash":"(\w+)"/.exec(journal.join());
    for (const secret of [keyHash, 'for my eyes']) expect(published.join()).not.toContain(secret);
    expect(journal.join()).not.toContain(admin.key);
  });
});
