import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { saveCredentials } from '#server/config';
import * as connection from './connection.js';

const url = 'http://127.0.0.1:7411';
let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'skillog-'));
  saveCredentials(join(folder, '.skillog'), { url, key: 'saved', operatorKey: 'saved-operator' });
});
afterEach(() => rmSync(folder, { recursive: true }));

const findConnection = (caller, env, from: string) =>
  connection.findConnection(caller, { XDG_CONFIG_HOME: folder, ...env }, from);

test.each([
  ['member', {}, { url, key: 'saved' }],
  ['member', { SKILLOG_URL: '', SKILLOG_KEY: '' }, { url, key: 'saved' }],
  ['member', { SKILLOG_URL: `${url}/` }, { url, key: 'saved' }],
  ['member', { SKILLOG_KEY: 'mine\r', SKILLOG_OPERATOR_KEY: 'operator' }, { url, key: 'mine' }],
  ['member', { SKILLOG_URL: 'https://example.com', SKILLOG_KEY: 'mine' }, { url: 'https://example.com', key: 'mine' }],
  ['operator', {}, { url, key: 'saved-operator' }],
  ['operator', { SKILLOG_KEY: 'mine' }, { url, key: 'mine' }],
  ['operator', { SKILLOG_KEY: 'mine', SKILLOG_OPERATOR_KEY: 'operator' }, { url, key: 'operator' }],
])('in a folder below the server, a %s with %j gets %j', (caller, env, expected) => {
  expect(findConnection(caller, env, join(folder, 'a', 'b'))).toMatchObject(expected);
});

test.each(['member', 'operator'])("a saved %s's key goes to no other server", (caller) => {
  expect(() => findConnection(caller, { SKILLOG_URL: 'http://127.0.0.1:7412' }, folder)).toThrow('is not sent');
});

test("a saved URL cannot take the user's own key off this machine", () => {
  saveCredentials(join(folder, '.skillog'), { url: 'http://127.0.0.1.example.com' });
  expect(() => findConnection('member', { SKILLOG_KEY: 'mine' }, folder)).toThrow('Set SKILLOG_URL');
});

test('SKILLOG_DATA is the only place looked in', () => {
  expect(() => findConnection('member', { SKILLOG_DATA: 'data' }, folder)).toThrow('no credentials are saved in data');
  saveCredentials(join(folder, 'data'), { url, key: 'other' });
  expect(findConnection('member', { SKILLOG_DATA: 'data' }, folder).key).toBe('other');
});

test.each([{}, { SKILLOG_KEY: 'mine' }])('a URL without a scheme is named as the fault (%j)', (env) => {
  expect(() => findConnection('member', { SKILLOG_URL: 'localhost:7411', ...env }, folder)).toThrow('http://');
});
