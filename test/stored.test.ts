import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'libsql';
import { beforeAll, expect, test } from 'vitest';
import { EVENT_SCHEMAS } from '#domain';
import { Http, listAll, ok } from './support/http.js';
import { startServer, tempDir } from './support/server.js';

const read = (name) => readFileSync(new URL(`stored/${name}`, import.meta.url), 'utf8').replaceAll('\r\n', '\n');
/** What the people who used that server were given, and would still hold. */
const held = JSON.parse(read('format-1.json'));

let admin: Http;

// The file is laid out here as the docs say, by no code of the product.
beforeAll(async () => {
  const data = tempDir();
  const db = new Database(join(data, 'journal.db'));
  db.exec('CREATE TABLE journal (position INTEGER PRIMARY KEY, key TEXT NOT NULL, value BLOB NOT NULL)');
  db.exec('PRAGMA user_version = 1');
  const records = read('format-1.jsonl').split(/^(?=\{"format")/m);
  for (const [position, record] of records.entries()) {
    db.prepare('INSERT INTO journal VALUES (?, ?, ?)').run(position, `key-${position}`, Buffer.from(record));
  }
  db.close();
  admin = new Http((await startServer({ args: ['--data', data], env: held.env })).url, held.adminKey);
});

test('a journal that an earlier release wrote is accepted whole, and has every event type', async () => {
  expect(await ok(admin.get('/api/audit/head'))).toEqual(held.head);
  const types = new Set((await listAll(admin, '/api/events')).map(({ type }) => type));
  expect(types).toEqual(new Set(Object.keys(EVENT_SCHEMAS)));
});

test.each([
  ['/greet x', 'Ciao, città 😀 {{input}} x'],
  ['/greet@old x', 'First x'],
  ['/greet@spare x', undefined],
  ['/moved', 'Moved by default'],
  ['/mine Bluebird T-12 192.0.2.1', 'Mine [PROJECT_1] [TICKET_1] 192.0.2.1'],
  ['/forked x', 'Shared x'],
  ['/gone x', undefined],
])('%s still gives %s', async (message, prompt) => {
  expect((await ok(admin.as(held.editorKey).invoke(message))).prompt).toBe(prompt);
});

test('its keys keep their rights', async () => {
  const guest = admin.as(held.serviceKey).with({ 'on-behalf-of': 'guest' });
  expect((await ok(guest.invoke('/moved'))).kind).toBe('skill');
  expect((await admin.as(held.formerKey).get('/api/me')).status).toBe(401);
});

test('an erased version stays erased, and the others stay readable', async () => {
  const version = (n) => admin.get(`/api/skills/${held.retried.id}/versions/${n}`);
  expect((await version(2)).status).toBe(410);
  expect((await ok(version(3))).note).toBe('Why');
});

test('an Idempotency-Key is still recognised', async () => {
  const retry = admin.with({ 'idempotency-key': 'once' }).post('/api/skills', held.retried.body);
  expect(await ok(retry)).toMatchObject({ id: held.retried.id, version: 1 });
});

test('a sealed value still opens', async () => {
  const request = { sealed: held.sealed, text: '[EMAIL_1]', reason: 'A test' };
  expect(await ok(admin.post('/api/dlp/unmask', request))).toEqual({ text: 'user@example.com' });
});
