import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { auditExport } from './support/backups.js';
import { cliOf } from './support/cli.js';
import { countStatuses, ok } from './support/http.js';
import { createOrg, createSkill, draft } from './support/org.js';
import { refusalToStart, type RunningServer, SECRETS, startServer, tempDir } from './support/server.js';

const times = <T>(count: number, make: (i: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, i) => make(i)));

describe('races on the embedded log', () => {
  let server: RunningServer;
  beforeAll(async () => void (server = await startServer()));

  it('gives exactly three of 50 racing creates to a community org', async () => {
    const { admin } = await createOrg(server.operator, 'community');
    const answers = await times(50, (i) => admin.post('/api/skills', draft(`s${i}`)));
    expect(countStatuses(answers)).toEqual({ 201: 3, 402: 47 });
    expect(await ok(admin.get('/api/quota'))).toMatchObject({ current: 3 });
  });

  it('gives one of ten edits of one version its way', async () => {
    const { admin } = await createOrg(server.operator);
    const { id } = await createSkill(admin, 'one');
    const editor = admin.with({ 'if-match': '"1"' });
    const answers = await times(10, (i) => editor.patch(`/api/skills/${id}`, { template: `edit ${i}` }));
    expect(countStatuses(answers)).toEqual({ 200: 1, 412: 9 });
    const winner = answers.findIndex(({ status }) => status === 200);
    expect(await ok(admin.invoke('/one'))).toMatchObject({ prompt: `edit ${winner}`, skill: { version: 2 } });
  });

  it('gives a slug to one of its claimants', async () => {
    const { admin } = await createOrg(server.operator);
    expect(countStatuses(await times(20, () => admin.post('/api/skills', draft('same'))))).toEqual({ 201: 1, 409: 19 });
  });
});

describe('the embedded log across restarts', () => {
  it('needs no file but the journal after an orderly stop', async () => {
    const first = await startServer({ ownProcess: true });
    const { admin } = await createOrg(first.operator);
    await createSkill(admin, 'kept');
    expect(await first.stop()).toBe(0);

    const data = join(first.cwd, '.skillog');
    for (const file of readdirSync(data)) if (file !== 'journal.db') rmSync(join(data, file));
    const second = await startServer({ cwd: first.cwd });
    expect(await ok(admin.at(second.url).invoke('/kept hi'))).toMatchObject({ prompt: 'kept: hi' });
  });
});

describe('lost files', () => {
  const quiet = { env: {}, args: ['--log-level', 'silent'] };
  const warningsOf = async (server: RunningServer) => (await server.stop(), server.output.stderr.match(/.+/g) ?? []);

  it('stop a start if the journal is one of them, but not a load', async () => {
    const { cwd, stop } = await startServer(quiet);
    const cli = cliOf({ cwd });
    await cli.ok('backup', 'b.jsonl');
    await stop();
    const data = join(cwd, '.skillog');
    for (const file of readdirSync(data)) if (file !== 'credentials.json') rmSync(join(data, file));

    expect(await refusalToStart({ cwd, ...quiet, ownProcess: true })).toMatch(
      /^error: .*journal.db is missing.*To start afresh/,
    );
    expect(existsSync(join(data, 'journal.db'))).toBe(false);
    await cli.ok('load', 'b.jsonl');
    const restored = await startServer({ cwd, ...quiet });
    await cli.ok('run', '/translate Ciao');
    expect(await warningsOf(restored)).toEqual([]);
  });

  it('are reported if they held keys, whatever the log level', async () => {
    const first = await startServer(quiet);
    expect(await warningsOf(first)).toEqual([]);
    const restart = async (env = {}) => warningsOf(await startServer({ ...quiet, cwd: first.cwd, env }));
    const file = join(first.cwd, '.skillog', 'credentials.json');
    const sealKey = expect.stringMatching(/^warning: .*seal key.*credentials.json.*replaced.*cannot be unmasked/);

    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), sealKey: undefined }));
    expect(await restart()).toEqual([sealKey]);
    rmSync(file);
    expect(await restart(SECRETS)).toEqual([]);
    rmSync(file);
    expect(await restart()).toEqual([sealKey, expect.stringMatching(/^warning: .*operator key.*replaced/)]);
  });

  it("lose no write if an idle server's journal.db was copied", async () => {
    const server = await startServer();
    const { admin, addMember } = await createOrg(server.operator);
    const former = await addMember('ana');
    await ok(admin.delete('/api/members/ana'));

    const data = await vi.waitFor(
      () => {
        const copy = tempDir();
        copyFileSync(join(server.cwd, '.skillog', 'journal.db'), join(copy, 'journal.db'));
        expect(readFileSync(join(copy, 'journal.db')).includes('MemberRemoved')).toBe(true);
        return copy;
      },
      { timeout: 30_000, interval: 250 },
    );
    const { url } = await startServer({ args: ['--data', data] });
    expect(await auditExport(admin.at(url))).toBe(await auditExport(admin));
    expect((await former.at(url).get('/api/me')).status).toBe(401);
  });
});
