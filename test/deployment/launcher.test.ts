import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { beforeEach, expect, it, onTestFinished } from 'vitest';
import { describeOwnBroker } from '../kafka/broker.js';
import { freePort, LAUNCHER, untilServing } from '../kafka/local-broker.js';

describeOwnBroker('scripts/kafka.sh', () => {
  let dir: string;
  beforeEach(() => {
    dir = mkdtempSync(join(tmpdir(), 'skillog-launcher-'));
    return () => rmSync(dir, { recursive: true });
  });

  it('serves on its port, refuses a second broker there, and leaves nothing behind', async () => {
    const port = String(await freePort());
    const launcher = spawn(LAUNCHER, [port], { env: { ...process.env, TMPDIR: dir }, stdio: 'ignore' });
    onTestFinished(() => void launcher.kill());
    await untilServing(`127.0.0.1:${port}`, 170_000);
    expect(readdirSync(dir)).toHaveLength(1);
    expect(spawnSync(LAUNCHER, [port], { encoding: 'utf8' }).stderr).toMatch(/Cannot listen on port/);
    launcher.kill();
    await once(launcher, 'exit');
    expect(readdirSync(dir)).toEqual([]);
    await expect(untilServing(`127.0.0.1:${port}`, 0)).rejects.toThrow(/No Kafka broker/);
  });

  it.each([
    [/java is missing/, ['node']],
    [/mvn is missing/, ['node', 'java']],
  ])('says %s', (message, tools) => {
    for (const tool of ['bash', 'sed', ...tools]) {
      symlinkSync(execFileSync('sh', ['-c', `command -v ${tool}`], { encoding: 'utf8' }).trim(), join(dir, tool));
    }
    const env = { PATH: dir, XDG_CACHE_HOME: dir };
    expect(spawnSync(LAUNCHER, ['9092'], { env, encoding: 'utf8' }).stderr).toMatch(message);
  });

  it.each([[[]], [['http']], [['70000']]])('shows its usage when given %j', (args) => {
    expect(spawnSync(LAUNCHER, args, { encoding: 'utf8' }).stderr).toMatch(/Usage/);
  });
});
