import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import Database from 'libsql';
import { beforeAll, describe, expect, test } from 'vitest';
import { EVENT_SCHEMAS } from '#domain';
import { parseRecord } from '#journal';
import { auditExport } from './support/backups.js';
import { cliOf } from './support/cli.js';
import { Http, listAll, ok } from './support/http.js';
import { startServer, tempDir } from './support/server.js';
import { downloaded, entriesOf } from './support/skill-files.js';

const stored = (name) => fileURLToPath(new URL(`stored/format-1/${name}`, import.meta.url));
const read = (name) => readFileSync(stored(name), 'utf8');
/** What the people who used that server were given, and would still hold. */
const held = JSON.parse(read('held.json'));
const cli = cliOf({ cwd: tempDir() });

const typesIn = (backup: string) =>
  backup.split('\n').flatMap((line) => parseRecord(line)?.commit.events.map(({ type }) => type) ?? []);

test('some stored backup has each event type', () => {
  const backups = readdirSync(stored('..')).map((folder) => stored(`../${folder}/backup.jsonl`));
  const types = backups.filter(existsSync).flatMap((file) => typesIn(readFileSync(file, 'utf8')));
  expect(new Set(types)).toEqual(new Set(Object.keys(EVENT_SCHEMAS)));
});

/** As the docs describe the file, by no code of the product. */
function layOutJournal(data: string) {
  const db = new Database(join(data, 'journal.db'));
  db.exec('CREATE TABLE journal (position INTEGER PRIMARY KEY, key TEXT NOT NULL, value BLOB NOT NULL)');
  db.exec('PRAGMA user_version = 1');
  const records = read('journal.jsonl').split(/^(?=\{"format")/m);
  for (const [position, record] of records.entries()) {
    db.prepare('INSERT INTO journal VALUES (?, ?, ?)').run(position, `key-${position}`, Buffer.from(record));
  }
  db.close();
}

describe.each([
  ['journal', held.env, layOutJournal],
  ['data folder', {}, (data) => cpSync(stored('data'), data, { recursive: true })],
  ['backup', held.env, (data) => cli.ok('load', stored('backup.jsonl'), '--data', data)],
])('a %s of format 1', (_, env, fill) => {
  let admin: Http;
  beforeAll(async () => {
    const data = tempDir();
    await fill(data);
    admin = new Http((await startServer({ args: ['--data', data], env })).url, held.adminKey);
  });

  test('is accepted whole, and serves each of its event types', async () => {
    expect(await ok(admin.get('/api/audit/head'))).toEqual(held.head);
    expect(await auditExport(admin)).toBe(read('audit.jsonl'));
    const types = new Set((await listAll(admin, '/api/events')).map(({ type }) => type));
    expect(types).toEqual(new Set(typesIn(read('backup.jsonl'))));
  });

  test.each([
    ['/greet x', 'Ciao, città 😀 {{input}} x'],
    ['/greet@old x', 'First x'],
    ['/greet@spare x', undefined],
    ['/moved', 'Moved by default'],
    ['/mine Bluebird T-12 192.0.2.1', 'Mine [PROJECT_1] [TICKET_1] 192.0.2.1'],
    ['/forked x', 'Shared x'],
    ['/gone x', undefined],
  ])('still answers %s with %s', async (message, prompt) => {
    expect((await ok(admin.as(held.editorKey).invoke(message))).prompt).toBe(prompt);
  });

  test('keeps the rights of its keys', async () => {
    const guest = admin.as(held.serviceKey).with({ 'on-behalf-of': 'guest' });
    expect((await ok(guest.invoke('/moved'))).kind).toBe('skill');
    expect((await admin.as(held.formerKey).get('/api/me')).status).toBe(401);
  });

  test('keeps an erased version erased, and the others readable', async () => {
    const version = (n) => admin.get(`/api/skills/${held.retried.id}/versions/${n}`);
    expect((await version(2)).status).toBe(410);
    expect((await ok(version(3))).note).toBe('Why');
  });

  test('still recognises an Idempotency-Key', async () => {
    const retry = admin.with({ 'idempotency-key': 'once' }).post('/api/skills', held.retried.body);
    expect(await ok(retry)).toMatchObject({ id: held.retried.id, version: 1 });
  });

  test('still opens a sealed value', async () => {
    const request = { sealed: held.sealed, text: '[EMAIL_1]', reason: 'A test' };
    expect(await ok(admin.post('/api/dlp/unmask', request))).toEqual({ text: 'user@example.com' });
  });
});

test('an audit export of format 1 verifies against its head, and replays', async () => {
  const audit = (command) => cli.json('audit', command, stored('audit.jsonl'), '--head', held.head.hash);
  expect(await audit('verify')).toMatchObject({ events: held.head.seq });
  expect((await audit('replay')).items.map(({ slug }) => slug)).toEqual(expect.arrayContaining(['greet', 'moved']));
});

test('a backup keeps `restoreInUrls`, and the types that a recognizer finds', async () => {
  const data = tempDir();
  await cli.ok('load', fileURLToPath(new URL('stored/restore-in-urls/backup.jsonl', import.meta.url)), '--data', data);
  const { operator } = await startServer({ args: ['--data', data] });
  const { key } = await ok(operator.post('/api/orgs/default/admin-keys', { userId: 'admin' }));
  const policy = await ok(operator.as(key).get('/api/dlp/policy'));
  expect(policy).toMatchObject({ restoreInUrls: ['EMAIL'], types: { PERSON: 'block' } });
});

test('a backup keeps files, an imported SKILL.md, front matter, tags and catalogs', async () => {
  const data = tempDir();
  await cli.ok('load', stored('../files/backup.jsonl'), '--data', data);
  const { operator } = await startServer({ args: ['--data', data] });
  const admin = operator.as((await ok(operator.post('/api/orgs/acme/admin-keys', { userId: 'root' }))).key);
  const [skill] = (await ok(admin.get('/api/skills?slug=greet'))).items;
  expect(skill).toMatchObject({ version: 2, tags: ['mail'], frontMatter: { license: 'MIT' } });
  expect(skill.files).toEqual(entriesOf({ 'logo.bin': Buffer.from([0, 255, 13, 10]), 'run.sh': 'echo hi\n' }));
  for (const { path, sha256 } of [skill.original, ...skill.files]) {
    expect(await downloaded(admin, skill.id, path)).toBe(sha256);
  }
  expect(await downloaded(admin, skill.id, 'erased.txt', 1)).toBe(410);
  expect((await ok(admin.get('/api/catalogs'))).items).toMatchObject([{ name: 'Kept' }]);
});

test('a backup keeps review rules, reviews, maintainers, auditors and webhooks', async () => {
  const data = tempDir();
  await cli.ok('load', stored('../reviews/backup.jsonl'), '--data', data);
  const { operator } = await startServer({ args: ['--data', data] });
  const admin = operator.as((await ok(operator.post('/api/orgs/acme/admin-keys', { userId: 'other' }))).key);
  const [skill] = (await ok(admin.get('/api/skills?slug=greet'))).items;
  expect(skill).toMatchObject({
    maintainer: 'general',
    deprecated: 'Use /hello',
    approvalsNeeded: 1,
    labels: { live: 1 },
  });
  const reviews = await listAll(admin, '/api/reviews');
  expect(reviews.map(({ state }) => state)).toEqual(['open', 'withdrawn', 'rejected', 'approved']);
  expect(reviews.at(-1)).toMatchObject({ note: 'Please', approvals: [{ userId: 'second', note: 'Fine' }] });
  expect((await ok(admin.invoke('/greet'))).prompt).toBe('Approved');
  await ok(admin.post(`/api/reviews/${reviews[0].id}/approve`));
  expect((await ok(admin.invoke('/greet'))).prompt).toBe('Draft');
  expect(await listAll(admin, '/api/members')).toContainEqual({ userId: 'auditor', role: 'auditor' });
  expect(await listAll(admin, '/api/workspaces')).toMatchObject([{ publishes: true }]);
  expect(await listAll(admin, '/api/webhooks')).toMatchObject([{ name: 'Kept', format: 'slack' }]);
});

test('a backup keeps the roles of groups, and the expiry of keys', async () => {
  const data = tempDir();
  await cli.ok('load', stored('../groups/backup.jsonl'), '--data', data);
  const { operator } = await startServer({ args: ['--data', data] });
  const admin = operator.as((await ok(operator.post('/api/orgs/acme/admin-keys', { userId: 'root' }))).key);
  expect(await listAll(admin, '/api/groups')).toEqual([{ group: 'audit', role: 'auditor' }]);
  expect(await listAll(admin, '/api/workspaces/general/groups')).toMatchObject([
    { group: '/eng/docs', role: 'editor' },
  ]);
  expect(await listAll(admin, '/api/keys?q=kept')).toMatchObject([{ expiresAt: '2999-01-01T00:00:00.000Z' }]);
});
