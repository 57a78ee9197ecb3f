import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { credentialsFile, readCredentials, saveCredentials } from './credentials.js';

let folder: string;
beforeEach(() => void (folder = mkdtempSync(join(tmpdir(), 'skillog-'))));
afterEach(() => rmSync(folder, { recursive: true }));

test('nothing saved reads as undefined', () => {
  expect(readCredentials(join(folder, 'absent'))).toBeUndefined();
});

test('saving replaces a file that others could read with one that they cannot', () => {
  writeFileSync(credentialsFile(folder), '{}', { mode: 0o644 });
  saveCredentials(folder, { url: 'http://127.0.0.1:7400', key: 'k' });
  expect(readCredentials(folder)).toEqual({ url: 'http://127.0.0.1:7400', key: 'k' });
  expect(statSync(credentialsFile(folder)).mode & 0o777).toBe(0o600);
  expect(readdirSync(folder)).toEqual(['credentials.json']);
});

test('a file saved again by a Windows editor still reads', () => {
  writeFileSync(credentialsFile(folder), '\uFEFF{\r\n"url": "u"\r\n}\r\n');
  expect(readCredentials(folder)).toEqual({ url: 'u' });
});

test.each(['', 'null', '{"key": "hunter2"}', '{"url": "u", "key": 1}', '{"url": "u", "key": hunter2'])(
  'the damaged file %j is named and not quoted',
  (text) => {
    writeFileSync(credentialsFile(folder), text);
    expect(() => readCredentials(folder)).toThrow(`${credentialsFile(folder)} is damaged`);
    expect(() => readCredentials(folder)).not.toThrow('hunter2');
  },
);
