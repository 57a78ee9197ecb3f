import {
  copyFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { auditExport } from './support/backups.js';
import { cliOf } from './support/cli.js';
import { countStatuses, listAll, ok } from './support/http.js';
import { expectSkills } from './support/load.js';
import { createOrg, createSkill, draft } from './support/org.js';
import { refusalToStart, type RunningServer, SECRETS, startServer, tempDir } from './support/server.js';

const times = <T>(count: number, make: (i: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, i) => make(i)));

const HARMS: Record<string, (path: string) => void> = {
  deleted: (path) => rmSync(path),
  halved: (path) => truncateSync(path, statSync(path).size >> 1),
  overwritten: (path) => writeFileSync(path, 'rubbish'.repeat(10_000)),
};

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
  it('has every acknowledged skill after five kill -9s under writes', async () => {
    const options = { cwd: tempDir(), args: ['--rate-limit', '0'], ownProcess: true };
    let server = await startServer(options);
    let { admin } = await createOrg(server.operator);
    const acknowledged: string[] = [];
    let count = 0;

    for (let kills = 1; kills <= 5; kills++) {
      const writing = times(8, async () => {
        for (;;) {
          const answer = await admin.post('/api/skills', draft(`s${count++}`)).catch(() => undefined);
          if (answer === undefined) return;
          expect(answer.status).toBe(201);
          acknowledged.push(answer.body.slug);
        }
      });
      const target = acknowledged.length + 60;
      await vi.waitUntil(() => acknowledged.length >= target, { timeout: 60_000, interval: 1 });
      await server.stop('SIGKILL');
      await writing;
      server = await startServer(options);
      admin = admin.at(server.url);
    }

    const stored = (await listAll(admin, '/api/skills?origin=custom')).map(({ slug }) => slug);
    expect(acknowledged.filter((slug) => !stored.includes(slug))).toEqual([]);
    const palette = await ok(admin.get('/api/workspaces/general/palette'));
    expect(palette.items.map(({ slug }) => slug)).toEqual(stored);
    expect(await ok(admin.get('/api/quota'))).toMatchObject({ current: stored.length });
  });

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

  it('loses nothing when the other files are deleted or damaged, while it runs and after a crash', async () => {
    let server = await startServer({ ownProcess: true });
    const { admin } = await createOrg(server.operator);
    const data = join(server.cwd, '.skillog');
    const slugs: string[] = [];
    for (const [slug, harm] of Object.entries(HARMS)) {
      const harmAllBut = (spared: RegExp) => {
        const files = readdirSync(data).filter((file) => !spared.test(file) && !file.endsWith('.new'));
        for (const file of files) harm(join(data, file));
        return files;
      };
      const create = () => createSkill(admin.at(server.url).with({ 'idempotency-key': slug }), slug);
      const created = await create();
      expect(harmAllBut(/^journal|^credentials/)).toEqual(expect.arrayContaining(['history.db', 'lock', 'reserve']));
      slugs.push(slug, (await createSkill(admin.at(server.url), `${slug}-after`)).slug);
      const audit = await auditExport(admin.at(server.url));

      await server.stop('SIGKILL');
      expect(harmAllBut(/^journal.db(-wal)?$|^credentials/)).toContain('journal.db-shm');
      server = await startServer({ cwd: server.cwd, ownProcess: true });
      expect(await create()).toEqual(created);
      expect(await auditExport(admin.at(server.url))).toBe(audit);
      await expectSkills(admin.at(server.url), slugs);
    }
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
