import { randomUUID } from 'node:crypto';
import { copyFileSync, cpSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { openSqliteLog, readSqliteLog, scan, SqliteFile } from '#log';
import { answersOf, copiesIn, derivedFiles, HARMS, startOf } from '../support/checkpoints.js';
import { listAll, ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { startServer, tempDir } from '../support/server.js';

const EVERY_PROJECTION = ['history', 'projector', 'registry'];

/** A running server with one skill, whose template is a word that stands nowhere else. */
async function serverWithSkill(options = {}, data = tempDir()) {
  const start = (more = {}, ...args: string[]) => startServer({ ...more, args: ['--data', data, ...args] });
  const server = await start(options);
  const { admin } = await createOrg(server.operator);
  const word = randomUUID();
  const path = `/api/skills/${(await createSkill(admin, 'greet', { template: word })).id}`;
  async function erase() {
    await ok(admin.patch(path, { template: 'Second' }));
    await ok(admin.post(`${path}/erase`, { versions: [1], reason: 'A test' }));
  }
  return { data, start, server, admin, word, path, erase };
}

test('a restart reads no record again, unless it is given --replay', async () => {
  const { start, server, admin } = await serverWithSkill();
  const answers = await answersOf(admin);
  await server.stop();
  const resumed = await start();
  expect(await startOf(resumed)).toEqual({ replayed: [], read: {} });
  expect(await answersOf(admin.at(resumed.url))).toEqual(answers);
  await resumed.stop();

  const replayed = await start({}, '--replay');
  expect(await startOf(replayed)).toEqual({ replayed: EVERY_PROJECTION, read: { registry: 4, projector: 4 } });
  expect(await answersOf(admin.at(replayed.url))).toEqual(answers);
});

test('a restart after kill -9 goes on from the last checkpoints', async () => {
  const { data, start, server, admin } = await serverWithSkill({ ownProcess: true });
  // A stopped process writes nothing, so its files can be tried as they would be after a kill.
  await vi.waitFor(
    async () => {
      const copy = tempDir();
      server.child.kill('SIGSTOP');
      cpSync(data, copy, { recursive: true });
      server.child.kill('SIGCONT');
      const trial = await startServer({ args: ['--data', copy] });
      expect(await startOf(trial).finally(trial.stop)).toEqual({ replayed: [], read: {} });
    },
    { timeout: 60_000, interval: 500 },
  );
  await createSkill(admin, 'late');
  await server.stop('SIGKILL');
  const restarted = await start();
  expect((await startOf(restarted)).read.registry ?? 0).toBeLessThanOrEqual(1);
  expect(await ok(admin.at(restarted.url).invoke('/late hi'))).toMatchObject({ prompt: 'late: hi' });
});

test('a checkpoint that was altered but can still be parsed is not used', async () => {
  const { data, start, server, admin } = await serverWithSkill();
  const answers = await answersOf(admin);
  await server.stop();
  for (const name of ['projector', 'registry']) {
    const path = join(data, `${name}.checkpoint`);
    writeFileSync(path, readFileSync(path, 'latin1').replaceAll('greet', 'great'), 'latin1');
  }
  const restarted = await start();
  expect(await answersOf(admin.at(restarted.url))).toEqual(answers);
  expect((await startOf(restarted)).replayed).toEqual(['projector', 'registry']);
});

test('the checkpoints of another journal are not used', async () => {
  const [mine, other] = [await serverWithSkill(), await serverWithSkill()];
  const answers = await answersOf(mine.admin);
  await Promise.all([mine.server.stop(), other.server.stop()]);
  for (const name of derivedFiles(other.data)) copyFileSync(join(other.data, name), join(mine.data, name));
  const server = await mine.start();
  expect((await startOf(server)).replayed).toEqual(EVERY_PROJECTION);
  expect(server.output.stderr).toContain('of another journal');
  expect(await answersOf(mine.admin.at(server.url))).toEqual(answers);
  expect((await other.admin.at(server.url).get('/api/me')).status).toBe(401);
});

test.each([
  ['is shorter than they say', 0, 'ahead of the journal'],
  ['has since grown past them', 2, 'has other records'],
])('the checkpoints are not used when an older copy of the journal %s', async (_, growth, reason) => {
  const { data, start, server, admin } = await serverWithSkill();
  await server.stop();
  const older = tempDir();
  cpSync(data, older, { recursive: true });
  const later = await start();
  await createSkill(admin.at(later.url), 'lost');
  await later.stop();
  const diverging = await startServer({ args: ['--data', older] });
  for (let i = 0; i < growth; i++) await createSkill(admin.at(diverging.url), `other${i}`);
  const answers = await answersOf(admin.at(diverging.url));
  await diverging.stop();

  copyFileSync(join(older, 'journal.db'), join(data, 'journal.db'));
  const restored = await start();
  expect(restored.output.stderr).toContain(reason);
  expect(await answersOf(admin.at(restored.url))).toEqual(answers);
});

test.each(Object.keys(HARMS))('history is rebuilt when its index is %s under a running server', async (harm) => {
  const { data, start, server, admin } = await serverWithSkill();
  const answers = await answersOf(admin);
  await server.stop();
  const running = await start();
  HARMS[harm](join(data, 'history.db'), 0.5);
  expect(await answersOf(admin.at(running.url))).toEqual(answers);
  expect((await startOf(running)).replayed).toEqual(['history']);
});

test('history is rebuilt each time, whether or not its index has been saved since', async () => {
  const { data, server, admin } = await serverWithSkill();
  for (const [i, harm] of [...Object.values(HARMS), ...Object.values(HARMS)].entries()) {
    const path = join(data, 'history.db');
    if (i === 6) await vi.waitUntil(() => statSync(path).size > 0, 60_000);
    harm(path, 0.5);
    await createSkill(admin.with({ 'idempotency-key': `k${i}` }), `s${i}`);
    expect(await listAll(admin, '/api/events?type=SkillCreated'), server.output.stderr).toHaveLength(i + 2);
  }
});

test('a record that was altered behind a checkpoint is never shown, and leads to a replay', async () => {
  const { data, start, server, admin, word, path } = await serverWithSkill();
  await ok(admin.patch(path, { template: 'Second' }));
  await server.stop();
  const file = new SqliteFile(join(data, 'journal.db'));
  file.db.prepare(`UPDATE journal SET value = CAST(replace(value, ?, 'Forged') AS BLOB)`).run([word]);
  file.close();

  const resumed = await start({ ownProcess: true });
  expect((await admin.at(resumed.url).get(`${path}/versions/1`)).status).toBe(503);
  expect(await resumed.exited).toBe(1);
  expect(resumed.output.stderr).toMatch(/journal.db has been altered. Start Skillog again/);
  const replayed = await start();
  expect((await admin.at(replayed.url).get(path)).body.code).toBe('journal_broken');
});

test("a version's text is on disk once, while it is live and after", async () => {
  const { data, start, server, admin, word, path } = await serverWithSkill();
  await server.stop();
  expect(copiesIn(data, word)).toBe(1);
  const restarted = await start();
  expect(await ok(admin.at(restarted.url).invoke('/greet'))).toMatchObject({ prompt: word });
  await ok(admin.at(restarted.url).patch(path, { template: 'Second' }));
  await restarted.stop();
  expect(copiesIn(data, word)).toBe(1);
});

test('erased text leaves the folder at the next clean stop, also after a crash', async () => {
  const { data, start, server, admin, word, erase } = await serverWithSkill({ ownProcess: true });
  await erase();
  const answers = await answersOf(admin);
  await server.stop('SIGKILL');
  expect(copiesIn(data, word)).toBeGreaterThan(0);
  await (await start()).stop();
  expect(copiesIn(data, word)).toBe(0);
  expect(await answersOf(admin.at((await start({}, '--replay')).url))).toEqual(answers);
});

test('erased text leaves the folder although a client never finishes its request', async () => {
  const { data, server, admin, word, erase } = await serverWithSkill({ timeouts: { drainMs: 100 } });
  await erase();
  const slow = connect(Number(new URL(server.url).port), '127.0.0.1').on('error', () => undefined);
  slow.write('GET /healthz HTTP/1.1\r\n');
  await ok(admin.get('/api/me'));
  await server.stop();
  expect(copiesIn(data, word)).toBe(0);
});

test('erased text leaves a copy of journal.db that is put back, and the files of other runs', async () => {
  const { data, start, server, word, erase } = await serverWithSkill();
  await erase();
  const copy = join(tempDir(), 'journal.db');
  const file = new SqliteFile(join(data, 'journal.db'), 0, 'read');
  file.db.prepare('VACUUM file INTO ?').run([copy]);
  file.close();
  await server.stop();
  const again = await start();
  await again.stop();
  expect([server, again].map(({ output }) => output.stderr.includes('Rebuilding'))).toEqual([true, false]);

  copyFileSync(copy, join(data, 'journal.db'));
  for (const name of ['history.records', 'model.checkpoint', 'registry.checkpoint.1.new']) {
    writeFileSync(join(data, name), word);
  }
  expect(copiesIn(data, word)).toBe(4);
  await (await start()).stop();
  expect(copiesIn(data, word)).toBe(0);
});

test('a backup that runs while the server stops keeps the text, and the next stop removes it', async () => {
  const { data, start, server, word, erase } = await serverWithSkill();
  const backup = readSqliteLog(data);
  await erase();
  await server.stop();
  expect(server.output.stderr).toContain('The next stop tries again');
  let text = '';
  await scan(backup, 'journal', [await backup.endOffset('journal', 0)], (_, value) => (text += value));
  await backup.close();
  expect([text.includes(word), text.includes('SkillErased')]).toEqual([true, false]);

  await (await start()).stop();
  expect(copiesIn(data, word)).toBe(0);
});

test('a folder of format 1 loses the text that was erased in it, and its cache', async () => {
  const data = tempDir();
  const journal = readFileSync(new URL('../stored/format-1/journal.jsonl', import.meta.url), 'utf8');
  const log = openSqliteLog(data);
  for (const value of journal.split(/^(?=\{"format")/m)) await log.append('journal', 0, [{ key: 'k', value }]);
  await log.close();
  writeFileSync(join(data, 'log-cache.db'), 'Mistake');
  expect(copiesIn(data, 'Mistake')).toBeGreaterThan(1);
  await (await startServer({ args: ['--data', data] })).stop();
  expect(copiesIn(data, 'Mistake')).toBe(0);
});
