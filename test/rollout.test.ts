import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ok } from './support/http.js';
import { LOOPBACK_HOOKS, startReceiver } from './support/receiver.js';
import { BIN, cleanEnv, startServer, tempDir } from './support/server.js';

const guide = readFileSync(new URL('../docs/rollout.md', import.meta.url), 'utf8');

// Each of the guide's commands starts a process, which is slow on a busy machine.
test('the rollout guide runs, and prints what its comments say', { timeout: 600_000 }, async () => {
  const [server, receiver] = [await startServer({ args: LOOPBACK_HOOKS }), await startReceiver()];
  const { adminKey } = await ok(server.operator.post('/api/orgs', { id: 'acme', tier: 'community', admin: 'root' }));
  const script = Array.from(guide.matchAll(/^```sh\n([^]*?)^```/gm), ([, block]) => block).join('');
  const env = {
    ...cleanEnv(),
    NODE: process.execPath,
    BIN,
    SKILLOG_URL: server.url,
    SKILLOG_KEY: adminKey,
    SLACK_URL: receiver.url,
  };
  const prelude = 'exec 2>&1; skillog() { "$NODE" "$BIN" "$@"; }\n';
  const { stdout } = await promisify(execFile)('bash', ['-ec', prelude + script], { cwd: tempDir(), env }).catch(
    (error) => Promise.reject(new Error(error.stdout)),
  );

  const promised = Array.from(script.matchAll(/ # (.*)/g), ([, comment]) => comment);
  expect(promised).toHaveLength(4);
  for (const line of promised) expect(stdout).toContain(line);
  await receiver.until(4);
  expect(receiver.deliveries[0].body.text).toContain('triage');
});
