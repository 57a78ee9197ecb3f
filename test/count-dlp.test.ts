import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, expect, it } from 'vitest';

const SCRIPT = fileURLToPath(new URL('../scripts/count-dlp.js', import.meta.url));
const folder = mkdtempSync(join(tmpdir(), 'skillog-count-'));
afterAll(() => rmSync(folder, { recursive: true }));

mkdirSync(join(folder, 'logs'));
writeFileSync(join(folder, 'logs', 'app.log'), 'mia@example.com, mia@example.com\nPhone:\n98765432'.padEnd(1000));
writeFileSync(join(folder, 'logs', 'core'), '\0bo@example.com');

const count = (...args: string[]) => spawnSync(process.execPath, [SCRIPT, ...args], { cwd: folder, encoding: 'utf8' });

it('counts findings and distinct values in the text files of a folder, and shows no value', () => {
  const { stdout, stderr } = count('logs');
  expect(stdout.split('\n')).toEqual([
    'logs: 1000 bytes',
    '  EMAIL   found 2, distinct 1, distinct a megabyte 1000.0',
    '  PHONE   found 1, distinct 1, distinct a megabyte 1000.0',
    '',
  ]);
  expect(stderr).toContain('Skipped');
});

it('lists each value once, and can scan each line by itself', () => {
  expect(count('--list', '--by-line', 'logs').stdout.match(/«.*?»/g)).toEqual(['«mia@example.com»']);
});

it('fails on a path that does not exist', () => expect(count('missing').status).toBe(1));
