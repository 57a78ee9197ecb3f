import { once } from 'node:events';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { expectMainJob, freshClone, run, serve } from './user.js';

// One story: each test starts from the clone as the one before left it.
describe('a fresh clone, with NODE_ENV=production', () => {
  let clone: string;
  beforeAll(async () => void (clone = await freshClone()));
  const start = () => serve(clone, 'npm', 'start', '--');

  it('installs, builds and serves on npm start, and stops when npm gets SIGTERM', async () => {
    const { url, output, child, exited } = await start();
    expect(output.stderr).toBe('Installing dependencies...\nBuilding...\n');
    await expectMainJob(clone, join(clone, 'bin/skillog.js'));
    const suggestion = /^ {2}(node bin\/skillog\.js run .*)$/m.exec(output.stdout)![1];
    expect((await run(clone, 'sh', '-c', suggestion)).stdout).toContain('[EMAIL_1]');
    child.kill('SIGTERM');
    expect(await exited).toBe(0);
    await expect(fetch(`${url}/healthz`)).rejects.toThrow();
    expect((await run(clone, 'git', 'status', '--porcelain')).stdout).toBe('');
  });

  it('starts again with no install or build, and finishes a request under way on Ctrl-C', async () => {
    const { url, output, signalGroup, exited } = await start();
    expect(output.stderr).toBe('');
    const { key } = JSON.parse(readFileSync(join(clone, '.skillog/credentials.json'), 'utf8'));
    const call = request(`${url}/api/workspaces/general/invoke`, {
      method: 'POST',
      agent: false,
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json', expect: '100-continue' },
    });
    const answered = once(call, 'response');
    await once(call, 'continue');
    signalGroup('SIGINT');
    await vi.waitFor(() => expect(fetch(`${url}/healthz`)).rejects.toThrow(), 20_000);
    call.end(JSON.stringify({ message: '/greet Ana' }));
    expect((await answered)[0].resume().statusCode).toBe(200);
    expect(await exited).toBe(0);
  });

  it('catches up with a changed lock file and changed source on npm test', async () => {
    const record = join(clone, 'node_modules/.package-lock.json');
    const installed = JSON.parse(readFileSync(record, 'utf8'));
    installed.packages['node_modules/commander'].version = '1.0.0';
    writeFileSync(record, JSON.stringify(installed));
    writeFileSync(join(clone, 'libs/api/src/pulled.ts'), 'export const pulled = true;\n');
    const { stdout, stderr } = await run(clone, 'npm', 'test', '--', '--project', 'unit', 'libs/template/src/slash');
    expect(stderr).toBe('Installing dependencies...\nBuilding...\n');
    expect(stdout).toContain('passed');
    expect(existsSync(join(clone, 'dist/libs/api/src/pulled.js'))).toBe(true);
  });

  it('shows why a build failed, and does not serve the old one', async () => {
    appendFileSync(join(clone, 'libs/api/src/pulled.ts'), 'export const broken = ;\n');
    await expect(start()).rejects.toThrow(/pulled\.ts[^]*The build failed/);
  });
});
