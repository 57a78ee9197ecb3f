import { randomUUID } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { endOffsets, openSqliteLog, readSqliteLog, scan } from '#log';
import { answersOf, copiesIn, derivedFiles, HARMS, startOf } from '../support/checkpoints.js';
import { type Http, ok } from '../support/http.js';
import { createOrg, draft } from '../support/org.js';
import { startServer, tempDir } from '../support/server.js';
import { upload } from '../support/skill-files.js';

const args = (data: string, ...more: string[]) => ({ args: ['--data', data, '--rate-limit', '0', ...more] });

let admins: Http[];
/** A whole journal as it was written, so with the text that was erased later. */
let records: string[];
let expected: object[];
/** Each template is a word of its own, and these are left in no version. */
let erasedWords: string[];

/** Seeded requests to two orgs. Those that the server refuses leave no record, and do no harm. */
async function writeHistory(operator: Http) {
  const orgs = await Promise.all([1, 2].map(() => createOrg(operator)));
  const skills: { admin: Http; path: string }[] = [];
  const words: string[] = [];
  const text = () => ({ template: `${words[words.push(`w${words.length}-${randomUUID()}`) - 1]} {{input}}` });
  const picks = fc.sample(fc.tuple(...[1, 2, 3].map(() => fc.integer({ min: 0, max: 9999 }))), {
    numRuns: 160,
    unbiased: true,
  });
  for (const [i, [kind, which, n]] of picks.entries()) {
    const org = orgs[i % 2];
    if (i < 6) {
      const { id } = await ok(org.admin.post('/api/skills', draft(`s${i}`, text())));
      skills.push({ admin: org.admin, path: `/api/skills/${id}` });
    }
    const { admin: plain, path } = skills[which % skills.length];
    const admin = plain.with({ 'idempotency-key': `k${i}` });
    const [version, label] = [1 + (n % 6), ['live', 'beta'][n % 2]];
    const edit = () => admin.patch(path, text());
    const addFile = () => upload(admin, {}, { file: `The file ${n % 4}` }, path.split('/').at(-1));
    const erase = () => admin.post(`${path}/erase`, { versions: [version], reason: 'A test' });
    const requests = [
      ...[edit, edit, edit, addFile, erase, erase, erase],
      () => admin.patch(path, { scope: ['personal', 'global'][n % 2], enabled: n % 5 > 0 }),
      () => admin.put(`${path}/labels/${label}`, { version }),
      () => admin.delete(`${path}/labels/${label}`),
      () => admin.post(`${path}/rollback`, { version }),
      () => (n % 3 === 0 ? admin.delete(path) : admin.post(`${path}/restore`)),
      () => admin.put('/api/review-rules/global', { approvals: n % 3 }),
      () => admin.post(`${path}/reviews`, { version, note: 'Please' }),
      () => (n % 2 === 0 ? org.addMember(`user${n % 3}`) : org.admin.delete(`/api/members/user${n % 3}`)),
    ];
    await requests[kind % requests.length]();
  }
  return { admins: orgs.map(({ admin }) => admin), words };
}

async function append(data: string, values: string[]) {
  const log = openSqliteLog(data);
  await log.append(
    'journal',
    0,
    values.map((value) => ({ key: 'key', value })),
  );
  await log.close();
}

const answersAt = (url: string) => Promise.all(admins.map((admin) => answersOf(admin.at(url))));

beforeAll(async () => {
  const data = tempDir();
  const writer = await startServer(args(data));
  const written = await writeHistory(writer.operator);
  admins = written.admins;
  const log = readSqliteLog(data);
  records = [];
  await scan(log, 'journal', await endOffsets(log, 'journal'), (_, value) => records.push(value));
  await log.close();
  await writer.stop();
  // Garbage and repeated commits are in real journals too, and a repeat holds the text again.
  records = records.flatMap((value, i) => (i % 7 === 3 ? [value, 'garbage', records[i - 2], value] : value));

  const whole = tempDir();
  await append(whole, records);
  const replayer = await startServer(args(whole, '--replay'));
  expected = await answersAt(replayer.url);
  await replayer.stop();
  const exported = expected.map((answers) => answers['audit/export']).join();
  erasedWords = written.words.filter((word) => records.join().includes(word) && !exported.includes(word));
  expect(expected.flatMap(Object.values).join()).toContain('200 The file');
  expect(erasedWords.length).toBeGreaterThan(5);
  expect(expected.flatMap(Object.values).filter((answer) => answer[1] === 'skill').length).toBeGreaterThan(0);
});

/** What happens to the folder after a run. A crash leaves some of its files as an earlier run saved them. */
const fraction = fc.integer({ min: 0, max: 999 }).map((n) => n / 1000);
const mishaps = fc.oneof(
  fc.constant({ kind: 'none' }),
  fc.record({ kind: fc.constant('crash'), older: fc.array(fc.boolean(), { minLength: 4, maxLength: 4 }) }),
  fc.record({ kind: fc.constantFrom(...Object.keys(HARMS)), file: fc.nat(3), place: fraction }),
);

test('resuming at any point gives the answers of a replay, and leaves no erased text', async () => {
  const runs = fc.array(fc.record({ stopAt: fraction, mishap: mishaps }), { minLength: 2, maxLength: 4 });
  const property = fc.asyncProperty(runs, async (steps) => {
    const data = tempDir();
    const stops = steps.map(({ stopAt }) => 1 + Math.floor(stopAt * records.length)).sort((a, b) => a - b);
    let [length, isUnharmed] = [0, false];

    async function startWith(count: number) {
      await append(data, records.slice(length, count));
      const server = await startServer(args(data));
      const read = count > length ? { registry: count - length, projector: count - length } : {};
      if (isUnharmed) expect(await startOf(server)).toEqual({ replayed: [], read });
      length = count;
      return server;
    }

    for (const [i, { mishap }] of steps.entries()) {
      const before = new Map(derivedFiles(data).map((name) => [name, readFileSync(join(data, name))]));
      await (await startWith(stops[i])).stop();
      const files = derivedFiles(data);
      expect(files).toEqual(['history.checkpoint', 'history.db', 'projector.checkpoint', 'registry.checkpoint']);
      const older = files.filter((name, j) => mishap.older?.[j] && before.has(name));
      for (const name of older) writeFileSync(join(data, name), before.get(name));
      HARMS[mishap.kind]?.(join(data, files[mishap.file]), mishap.place);
      isUnharmed = mishap.kind === 'none';
    }

    const last = await startWith(records.length);
    expect(await answersAt(last.url)).toEqual(expected);
    await last.stop();
    expect(erasedWords.filter((word) => copiesIn(data, word) > 0)).toEqual([]);
  });
  await fc.assert(property, { numRuns: Number(process.env.RESUME_RUNS ?? 12), unbiased: true, endOnFailure: true });
});
