// .ci/run also runs this file on Node.js 24.
import { expect, it } from 'vitest';
import { cliOf } from '../support/cli.js';
import { SECRETS, type ServerOptions, startServer, tempDir } from '../support/server.js';
import { describeKafka } from './broker.js';
import { cluster } from './cluster.js';

async function expectMainJob(options: ServerOptions, key = '') {
  const cwd = tempDir();
  async function serve() {
    const server = await startServer({ ...options, cwd, ownProcess: true });
    const env = key ? { SKILLOG_URL: server.url, SKILLOG_KEY: key } : {};
    return { ...server, cli: cliOf({ cwd, env, ownProcess: true }) };
  }
  const call = async ({ cli }) => (await cli.ok('run', '/greet ana@example.com')).stdout;

  const first = await serve();
  await first.cli.ok('create', 'greet', '--template', 'Say hi to {{name}}');
  await expect.poll(() => call(first), { timeout: 60_000 }).toBe('Say hi to [EMAIL_1]\n');
  expect(await first.stop()).toBe(0);

  const second = await serve();
  expect(await call(second)).toBe('Say hi to [EMAIL_1]\n');
  expect(await second.stop()).toBe(0);
  // Node prints its warnings, such as those of deprecated calls, after "(node:PID)".
  expect(first.output.stderr + second.output.stderr).not.toContain('(node:');
}

it('creates a skill, calls it, and has it after a restart, on the embedded log', () => expectMainJob({ env: {} }));

describeKafka('on Kafka', () => {
  it('creates a skill, calls it, and has it after a restart', () => {
    const key = 'k'.repeat(32);
    return expectMainJob({ args: cluster().flags(), env: { ...SECRETS, SKILLOG_ADMIN_KEY: key } }, key);
  });
});
