import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Http, listAll, ok } from '../support/http.js';
import { createSkill, draft } from '../support/org.js';
import { refused } from '../support/problem.js';
import { cleanEnv, refusalToStart, SECRETS, startServer, tempDir } from '../support/server.js';

const ADMIN_KEY = 'any thirty-two characters will do';

const credentialsFile = (cwd: string) => join(cwd, '.skillog', 'credentials.json');
const credentialsIn = (cwd: string) => JSON.parse(readFileSync(credentialsFile(cwd), 'utf8'));

test('a first start makes an org in which the printed command works, and a restart keeps it', async () => {
  const { cwd, url, output, stop } = await startServer({ env: {}, ownProcess: true });
  const saved = credentialsIn(cwd);
  expect(saved.url).toBe(url);
  expect(statSync(credentialsFile(cwd)).mode & 0o777).toBe(0o600);
  for (const secret of [saved.key, saved.operatorKey, saved.sealKey]) {
    expect(output.stdout + output.stderr).not.toContain(secret);
  }
  const command = /^ {2}(.* run .*)$/m.exec(output.stdout)[1];
  const { stdout } = await promisify(execFile)('sh', ['-c', command], { cwd, env: cleanEnv() });
  expect(stdout).toContain('Translate to English: Scrivi a [EMAIL_1]');

  const admin = new Http(url, saved.key);
  expect(await listAll(admin.as(saved.operatorKey), '/api/orgs')).toMatchObject([{ id: 'default', tier: 'community' }]);
  const [example] = await listAll(admin, '/api/skills?origin=marketplace');
  await ok(admin.delete(`/api/skills/${example.id}`));
  await createSkill(admin, 'mine');
  expect(await stop()).toBe(0);

  const again = await startServer({ cwd, env: {}, args: ['--tier', 'enterprise'] });
  expect(credentialsIn(cwd)).toEqual({ ...saved, url: again.url });
  expect((await ok(admin.at(again.url).get('/api/workspaces/general/palette'))).items).toMatchObject([
    { slug: 'mine' },
  ]);
  expect((await ok(admin.at(again.url).get('/api/quota'))).tier).toBe('enterprise');
});

test('with an operator key there is no default org until an admin key asks for one, and it stays revoked', async () => {
  const { cwd, operator, stop } = await startServer();
  expect(await listAll(operator, '/api/orgs')).toEqual([]);
  await stop();

  const options = { cwd, env: { ...SECRETS, SKILLOG_ADMIN_KEY: ADMIN_KEY } };
  const second = await startServer(options);
  const admin = new Http(second.url, ADMIN_KEY);
  expect((await ok(admin.invoke('/translate Ciao'))).prompt).toBe('Translate to English: Ciao');
  await ok(admin.delete(`/api/keys/${(await listAll(admin, '/api/keys'))[0].id}`));
  await second.stop();

  const third = await startServer(options);
  await refused(admin.at(third.url).get('/api/me'), 401, 'unauthenticated');
  expect(third.output.stderr).toContain('SKILLOG_ADMIN_KEY');
});

test('flags and variables set the tier and the reserved slugs', async () => {
  const env = { SKILLOG_ADMIN_KEY: ADMIN_KEY, SKILLOG_TIER: 'enterprise', SKILLOG_BUILTINS: 'translate' };
  const { url } = await startServer({ env, args: ['--reserved-commands', 'quit', '--data', 'my data/skillog'] });
  const admin = new Http(url, ADMIN_KEY);
  expect((await ok(admin.get('/api/quota'))).limit).toBeNull();
  await refused(admin.post('/api/skills', draft('quit')), 400, 'reserved_slug');
  await createSkill(admin, 'help');
  expect(await listAll(admin, '/api/skills?origin=builtin')).toMatchObject([{ slug: 'translate' }]);
  expect((await ok(admin.invoke('/translate Ciao'))).kind).toBe('message');
});

describe('a start is refused', () => {
  test('on a folder that a server owns, which goes on undisturbed', async () => {
    const { cwd, url } = await startServer({ env: {} });
    const saved = credentialsIn(cwd);
    expect(await refusalToStart({ cwd, env: {}, ownProcess: true })).toMatch(/--data.*Another.*\.skillog/);
    expect(credentialsIn(cwd)).toEqual(saved);
    await createSkill(new Http(url, saved.key).with({ 'idempotency-key': 'k' }), 's');
  });

  test('on a port in use, and the next start is still a good first one', async () => {
    const holder = createServer().listen(0, '127.0.0.1');
    onTestFinished(() => void holder.close());
    await once(holder, 'listening');
    const port = String((holder.address() as AddressInfo).port);
    const cwd = tempDir();
    expect(await refusalToStart({ cwd, env: {}, args: ['--port', port] })).toMatch(new RegExp(`${port}.*--port`));

    const { url, output } = await startServer({ cwd, env: {} });
    expect(output.stdout).toContain('/translate');
    expect((await ok(new Http(url, credentialsIn(cwd).key).invoke('/translate Ciao'))).kind).toBe('skill');
  });

  test.each([
    ['--prot', { args: ['--prot', '1'] }],
    ['--rate-limit', { args: ['--rate-limit', 'many'] }],
    ['SKILLOG_SEAL_KEY', { env: { SKILLOG_SEAL_KEY: 'a-secret-too-short' } }],
    ['--data', { args: ['--data', 'a-file'] }],
  ])('with a bad %s, which is named', async (name, options) => {
    const cwd = tempDir();
    writeFileSync(join(cwd, 'a-file'), '');
    const message = await refusalToStart({ cwd, ...options, ownProcess: true });
    expect(message).toContain(name);
    expect(message).not.toMatch(/a-secret|\n\s+at /);
  });
});
