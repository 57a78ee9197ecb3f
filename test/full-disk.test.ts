import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Http, ok } from './support/http.js';
import { expectSkills } from './support/load.js';
import { createOrg, createSkill, draft } from './support/org.js';
import { BIN, cleanEnv, OPERATOR_KEY, SECRETS, tempDir } from './support/server.js';

const SMALL_BYTES = 2 * 1024 * 1024;
const PAGE_BYTES = 4096;

interface Disk {
  /** The command under which a process finds the disk at the folder. */
  entrance: () => string[];
  /** Also for a process that is running. */
  enlarge: (pid?: number) => void;
}

/** Mounted in a namespace of its own, which needs no privilege and ends with the test. */
async function smallTmpfs(dir: string, bytes: number): Promise<Disk> {
  const script = `mount -t tmpfs -o size=${bytes} tmpfs "$0" && echo && exec cat`;
  const holder = spawn('unshare', ['-rm', 'sh', '-c', script, dir]);
  onTestFinished(() => void holder.kill());
  await once(holder.stdout, 'data');
  const flags = ['-t', String(holder.pid), '-U', '-m', '--preserve-credentials'];
  return {
    entrance: () => ['nsenter', ...flags],
    enlarge: () => execFileSync('nsenter', [...flags, 'mount', '-o', 'remount,size=64m', dir]),
  };
}

async function fileSizeLimit(_dir: string, bytes: number): Promise<Disk> {
  let limit = `--fsize=${bytes / 2}:`;
  return {
    entrance: () => ['prlimit', limit],
    enlarge(pid) {
      limit = '--fsize=unlimited:';
      if (pid) execFileSync('prlimit', ['--pid', String(pid), limit]);
    },
  };
}

async function serveOn(disk: Disk, dir: string, port = '0') {
  const [command, ...flags] = disk.entrance();
  const serve = [process.execPath, BIN, 'serve', '--port', port, '--rate-limit', '0', '--data', join(dir, 'data')];
  const child = spawn(command, [...flags, ...serve], { env: { ...cleanEnv(), ...SECRETS } });
  const exited = once(child, 'close');
  const kill = () => (child.kill('SIGKILL'), exited);
  onTestFinished(async () => void (await kill()));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  await vi.waitUntil(() => child.exitCode !== null || /ready at \S+/.test(output), 60_000);
  return { pid: child.pid, url: /ready at (\S+)/.exec(output)?.[1], output, kill };
}

const works = (command: string, ...args: string[]) => spawnSync(command, args).status === 0;

describe.each([
  ['a tmpfs', smallTmpfs, works('unshare', '-rm', 'mount', '-t', 'tmpfs', 'tmpfs', tempDir())],
  ['a file size limit', fileSizeLimit, works('prlimit', '--version') || process.env.CI === 'true'],
])('a disk that is full, by %s', (_name, makeDisk, isAvailable) => {
  async function fill() {
    const dir = tempDir();
    const disk = await makeDisk(dir, SMALL_BYTES);
    const server = await serveOn(disk, dir);
    const { admin } = await createOrg(new Http(server.url, OPERATOR_KEY));
    const stored = [(await createSkill(admin, 'echo')).slug];
    for (let i = 0, refusals = 0; refusals < 5; i++) {
      const answer = await admin.post('/api/skills', draft(`s${i}`, { template: 'some words '.repeat(2000) }));
      if (answer.status === 201) stored.push(`s${i}`);
      else {
        expect(answer).toMatchObject({ status: 503, body: { code: 'unavailable' } });
        expect(answer.body.detail).toMatch(/full/);
        refusals++;
      }
      expect(await ok(admin.invoke('/echo hi'))).toMatchObject({ prompt: 'echo: hi', stale: false });
    }
    await expectSkills(admin, stored);
    return { dir, disk, server, admin, stored };
  }

  it.runIf(isAvailable)('refuses writes, answers calls, and takes writes again once there is room', async () => {
    const { dir, disk, server, admin, stored } = await fill();
    disk.enlarge(server.pid);
    stored.push((await createSkill(admin.with({ 'idempotency-key': 'k' }), 'after')).slug);
    await expectSkills(admin, stored);
    await server.kill();
    await expectSkills(admin.at((await serveOn(disk, dir)).url), stored);
  });

  it.runIf(isAvailable)('lets a server that was killed start again, and answer calls', async () => {
    const { dir, disk, server, admin, stored } = await fill();
    await server.kill();
    const { url, output } = await serveOn(disk, dir, new URL(server.url).port);
    expect(url, output).toBeDefined();
    await expectSkills(admin.at(url), stored);
    expect(await ok(admin.invoke('/echo hi'))).toMatchObject({ prompt: 'echo: hi', stale: false });
  });

  it.runIf(isAvailable)('is named when it leaves no room to start, and the next start is a good one', async () => {
    const dir = tempDir();
    const disk = await makeDisk(dir, PAGE_BYTES);
    expect((await serveOn(disk, dir)).output).toMatch(/^error: --data.* is full.*Free some space/);
    disk.enlarge();
    await createOrg(new Http((await serveOn(disk, dir)).url, OPERATOR_KEY));
  });
});
