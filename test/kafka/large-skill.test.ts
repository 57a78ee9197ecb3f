import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { cliOf } from '../support/cli.js';
import { eventually } from '../support/following.js';
import { type Http, ok } from '../support/http.js';
import { createOrg, draft } from '../support/org.js';
import { SECRETS, startServer, tempDir } from '../support/server.js';
import { downloaded, entriesOf, sha256, upload } from '../support/skill-files.js';
import { describeKafka } from './broker.js';
import { ALL_ROLES, cluster } from './cluster.js';

const MIB = 2 ** 20;
const NODE_OPTIONS = '--max-old-space-size=512';
const SMALL_HEAP = { ownProcess: true, env: { ...SECRETS, NODE_OPTIONS } };

describeKafka('a skill with 50 MiB of files, under a heap of 512 MiB', () => {
  it('survives kill -9 in its upload, a backup into Kafka and following, and can be erased', async () => {
    const files = Object.fromEntries([0, 1, 2, 3, 4].map((i) => [`f${i}`, randomBytes(10 * MIB)]));
    const send = (admin: Http) => upload(admin, draft('large', { scope: 'global' }), files);
    const seqOf = async (admin: Http) => (await ok(admin.get('/api/audit/head'))).seq;
    async function expectFiles(admin: Http, id: string) {
      for (const [path, bytes] of Object.entries(files)) expect(await downloaded(admin, id, path)).toBe(sha256(bytes));
    }

    const killed = await startServer(SMALL_HEAP);
    let { admin } = await createOrg(killed.operator);
    const seq = await seqOf(admin);
    const cutShort = expect(send(admin)).rejects.toThrow();
    await vi.waitUntil(async () => (await seqOf(admin)) > seq + 3, { timeout: 60_000, interval: 1 });
    await killed.stop('SIGKILL');
    await cutShort;

    const embedded = await startServer({ ...SMALL_HEAP, cwd: killed.cwd });
    admin = admin.at(embedded.url);
    expect((await ok(admin.get('/api/skills?slug=large'))).items).toEqual([]);
    const { id } = await ok(send(admin));
    expect(await seqOf(admin), 'Each part is stored once').toBe(seq + 50 + 1);

    const cwd = tempDir();
    const [cli, skillog] = [cliOf({ cwd, ownProcess: true, env: { NODE_OPTIONS } }), cluster()];
    await cli.ok('backup', 'b.jsonl', '--data', join(embedded.cwd, '.skillog'));
    await cli.ok('load', 'b.jsonl', ...skillog.store);
    const onKafka = await skillog.start(ALL_ROLES, SMALL_HEAP);
    admin = admin.at(onKafka.url);
    expect((await ok(admin.invoke('/large hi'))).prompt).toBe('large: hi');
    const { values } = await skillog.openLog();
    for (const topic of ['model', 'events']) expect((await values(topic)).join().length).toBeLessThan(100_000);

    const follower = await createOrg(embedded.operator);
    await ok(embedded.operator.post(`/api/orgs/${follower.id}/subscriptions`, { url: admin.url, key: admin.key }));
    const copy = await eventually(async () => (await ok(follower.admin.get('/api/skills?slug=large'))).items[0].id);
    await expectFiles(follower.admin, copy);

    await ok(admin.patch(`/api/skills/${id}`, { files: entriesOf({ f0: files.f0 }) }));
    await ok(admin.post(`/api/skills/${id}/erase`, { versions: [1], reason: 'A test' }));
    expect(await downloaded(admin, id, 'f1', 1)).toBe(410);
    expect(await downloaded(admin, id, 'f0')).toBe(sha256(files.f0));
    const exported = (await admin.get('/api/audit/export')).text;
    expect(Math.round(((exported.length / MIB) * 3) / 4)).toBe(10);
    writeFileSync(join(cwd, 'audit.jsonl'), exported);
    await cli.ok('audit', 'verify', 'audit.jsonl');
  });
});
