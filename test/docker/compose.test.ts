import { execFile, execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv, promisify } from 'node:util';
import { expect, inject, it, onTestFinished, vi } from 'vitest';
import { compose, inCheckout } from '../deployment/compose-file.js';
import { freePort } from '../kafka/local-broker.js';
import { Http, ok } from '../support/http.js';
import { createSkill } from '../support/org.js';
import { cleanEnv, tempDir } from '../support/server.js';

it.skipIf(inject('image') === null)('docker compose up does the main job, and keeps it in its volume', async () => {
  const envFile = join(tempDir(), '.env');
  execFileSync(inCheckout('scripts/make-env.sh'), [envFile]);
  const address = `127.0.0.1:${await freePort()}`;
  const [program, ...flags] = compose!;
  flags.push('--file', inCheckout('docker-compose.yml'), '--env-file', envFile);
  flags.push('--project-name', `skillog-test-${randomUUID()}`);
  const options = { env: { ...cleanEnv(), SKILLOG_PUBLISH: address }, maxBuffer: Infinity };
  const run = (...args: string[]) => promisify(execFile)(program, [...flags, ...args], options);
  onTestFinished(async () => void (await run('down', '--volumes', '--rmi', 'local')));

  const admin = new Http(`http://${address}`, parseEnv(readFileSync(envFile, 'utf8')).SKILLOG_ADMIN_KEY);
  async function up() {
    await run('up', '--build', '--wait');
    // The proxy has no health check, so Compose does not wait until it listens.
    await vi.waitFor(() => ok(admin.get('/api/me')), { timeout: 60_000, interval: 250 });
  }
  const call = () => ok(admin.invoke('/greet ana@example.com'));

  await up();
  await createSkill(admin, 'greet');
  expect(await call()).toMatchObject({ prompt: 'greet: [EMAIL_1]' });
  expect((await admin.get('/')).headers.get('content-type')).toContain('text/html');

  await run('down');
  await up();
  expect(await call()).toMatchObject({ prompt: 'greet: [EMAIL_1]' });
});
