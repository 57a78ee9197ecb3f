import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { Http, listAll, ok } from '../support/http.js';
import { expectSkills } from '../support/load.js';
import { createOrg, createSkill, draft } from '../support/org.js';
import { refused } from '../support/problem.js';
import { BIN, cleanEnv, OPERATOR_KEY, SECRETS, tempDir } from '../support/server.js';

const SMALL_BYTES = 2 * 1024 * 1024;
const PAGE_BYTES = 4096;

interface Disk {
  /** The command under which a process finds the disk at the folder. */
  launcher: () => string[];
  /** Lets something else take whatever room is left. */
  exhaust: () => void;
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
    launcher: () => ['nsenter', ...flags],
    exhaust: () => void spawnSync('nsenter', [...flags, 'sh', '-c', 'cat /dev/zero >> "$0"/other', dir]),
    enlarge: () => execFileSync('nsenter', [...flags, 'mount', '-o', 'remount,size=64m', dir]),
  };
}

async function fileSizeLimit(_dir: string, bytes: number): Promise<Disk> {
  let limit = `--fsize=${bytes / 2}:`;
  return {
    launcher: () => ['prlimit', limit],
    // No other program can use up what this limit allows.
    exhaust: () => undefined,
    enlarge(pid) {
      limit = '--fsize=unlimited:';
      if (pid) execFileSync('prlimit', ['--pid', String(pid), limit]);
    },
  };
}

async function serveOn(disk: Disk, dir: string, port = '0') {
  const [command, ...flags] = disk.launcher();
  const serve = [process.execPath, BIN, 'serve', '--port', port, '--rate-limit', '0', '--data', join(dir, 'data')];
  const child = spawn(command, [...flags, ...serve], { env: { ...cleanEnv(), ...SECRETS } });
  const exited = once(child, 'close');
  const kill = (signal: NodeJS.Signals = 'SIGKILL') => (child.kill(signal), exited);
  onTestFinished(async () => void (await kill()));
  let output = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (output += chunk));
  await vi.waitUntil(() => child.exitCode !== null || /ready at \S+/.test(output), 60_000);
  return { pid: child.pid, url: /ready at (\S+)/.exec(output)?.[1], output, kill };
}

async function expectHealth(http: Http, status: 'ready' | 'disk_full') {
  await vi.waitFor(async () => expect(await ok(http.get('/readyz'))).toMatchObject({ status }), 30_000);
  expect((await http.get('/metrics')).text).toContain(`\nskillog_disk_full ${Number(status === 'disk_full')}\n`);
}

/** As the CLI and the SDK send every write. */
const keyed = (http: Http) => http.with({ 'idempotency-key': randomUUID() });

const works = (command: string, ...args: string[]) => spawnSync(command, args).status === 0;

describe.each([
  ['a tmpfs', smallTmpfs, works('unshare', '-rm', 'mount', '-t', 'tmpfs', 'tmpfs', tempDir())],
  ['a file size limit', fileSizeLimit, works('prlimit', '--version') || process.env.CI === 'true'],
])('a disk that is full, by %s', (_name, makeDisk, isAvailable) => {
  async function fill() {
    const dir = tempDir();
    const disk = await makeDisk(dir, SMALL_BYTES);
    const server = await serveOn(disk, dir);
    const operator = new Http(server.url, OPERATOR_KEY);
    const { admin } = await createOrg(operator);
    const other = await createOrg(operator);
    const members: Record<string, Http> = {};
    for (const user of ['ana', 'bo', 'cy']) members[user] = await other.addMember(user);
    await expectHealth(admin, 'ready');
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
    await expectHealth(admin, 'disk_full');
    return { dir, disk, server, admin, stored, other, members };
  }

  it.runIf(isAvailable)('refuses writes, answers calls, and takes writes again once there is room', async () => {
    const { dir, disk, server, admin, stored } = await fill();
    disk.enlarge(server.pid);
    await expectHealth(admin, 'ready');
    stored.push((await createSkill(admin.with({ 'idempotency-key': 'k' }), 'after')).slug);
    await expectSkills(admin, stored);
    await server.kill();
    await expectSkills(admin.at((await serveOn(disk, dir)).url), stored);
  });

  it.runIf(isAvailable)('takes access away for the next call, also after a kill and after a stop', async () => {
    const { dir, disk, server, admin, stored, other, members } = await fill();
    disk.exhaust();
    for (let i = 0; (await admin.put(`/api/workspaces/w${i}`, {})).status === 200; i++);
    await refused(keyed(other.admin).put('/api/workspaces/general/members/bo', { role: 'owner' }), 503, 'unavailable');

    const [key] = await listAll(members.ana, '/api/keys');
    const revoker = keyed(other.admin);
    for (let tries = 0; tries < 2; tries++) await ok(revoker.delete(`/api/keys/${key.id}`));
    await refused(members.ana.invoke('Hi'), 401, 'unauthenticated');
    await ok(keyed(other.admin).put('/api/workspaces/general/members/bo', { role: 'viewer' }));
    const [skill] = await listAll(admin, '/api/skills?origin=custom');
    await ok(keyed(admin).delete(`/api/skills/${skill.id}`));
    expect(await ok(admin.invoke(`/${skill.slug} hi`))).toMatchObject({ kind: 'message', stale: false });

    let running = server;
    async function restart(signal: NodeJS.Signals) {
      await running.kill(signal);
      disk.exhaust();
      running = await serveOn(disk, dir);
      expect(running.url, running.output).toBeDefined();
      disk.exhaust();
      await expectHealth(admin.at(running.url), 'disk_full');
      return (http: Http) => keyed(http.at(running.url));
    }
    let at = await restart('SIGKILL');
    await ok(revoker.at(running.url).delete(`/api/keys/${key.id}`));
    await ok(at(other.admin).delete('/api/workspaces/general/members/bo'));
    await refused(at(members.bo).invoke('Hi'), 404, 'not_found');

    at = await restart('SIGTERM');
    await ok(at(members.cy).invoke('Hi'));
    await ok(at(other.admin).delete('/api/members/cy'));
    for (const user of ['ana', 'cy']) await refused(at(members[user]).invoke('Hi'), 401, 'unauthenticated');
    await expectSkills(
      at(admin),
      stored.filter((slug) => slug !== skill.slug),
    );

    disk.enlarge(running.pid);
    await expectHealth(at(admin), 'ready');
    expect((await listAll(at(other.admin), '/api/events')).at(-1)).toMatchObject({ type: 'MemberRemoved' });
  });

  it.runIf(isAvailable)('is named when it leaves no room to start, and the next start is a good one', async () => {
    const dir = tempDir();
    const disk = await makeDisk(dir, PAGE_BYTES);
    expect((await serveOn(disk, dir)).output).toMatch(/^error: --data.* is full.*Free some space/);
    disk.enlarge();
    await createOrg(new Http((await serveOn(disk, dir)).url, OPERATOR_KEY));
  });
});
