import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, it, onTestFinished } from 'vitest';
import { LogUnfit } from '../port.js';
import { SqliteFile } from './file.js';
import { lockFolder } from './lock.js';

const TAKE = `globalThis.db = new (require('libsql'))(process.argv[1]); db.exec('BEGIN EXCLUSIVE');`;
let dir: string;

beforeEach(() => {
  const root = mkdtempSync(join(tmpdir(), 'skillog-lock-'));
  dir = join(root, 'new', 'data');
  return () => rmSync(root, { recursive: true });
});

const freeForOthers = () => spawnSync(process.execPath, ['-e', TAKE, join(dir, 'lock')]).status === 0;

it('creates a private folder and holds it until released', () => {
  const release = lockFolder(dir);
  expect(statSync(dir).mode & 0o777).toBe(0o700);
  expect(() => lockFolder(dir)).toThrow(LogUnfit);
  expect(freeForOthers()).toBe(false);
  release();
  release();
  expect(freeForOthers()).toBe(true);
  lockFolder(dir)();
});

it('is refused while another process holds the folder, and free once that is killed', async () => {
  lockFolder(dir)();
  const holder = spawn(process.execPath, ['-e', `${TAKE} console.log(); process.stdin.resume()`, join(dir, 'lock')]);
  onTestFinished(() => void holder.kill());
  await once(holder.stdout, 'data');
  expect(() => lockFolder(dir)).toThrow(/Another Skillog server.*Stop it/);
  holder.kill('SIGKILL');
  await once(holder, 'exit');
  lockFolder(dir)();
});

it.each([
  ['text', () => 'rubbish'.repeat(1000)],
  ['a database cut short', (database: Buffer) => database.subarray(0, 150)],
  ['a database with a wrong header', (database: Buffer) => database.fill(9, 18, 19)],
])('holds a folder whose lock file has become %s', (_, damage) => {
  const path = join(dir, 'lock');
  const file = new SqliteFile(path);
  file.db.exec('CREATE TABLE file.anything (a)');
  file.close();
  writeFileSync(path, damage(readFileSync(path)));
  onTestFinished(lockFolder(dir));
  expect(() => lockFolder(dir)).toThrow(LogUnfit);
});
