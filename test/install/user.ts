import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { expect, onTestFinished } from 'vitest';
import { hasBrowser } from '../../scripts/browser.js';
import { openAs, WAIT } from '../console/tab.js';
import { Http } from '../support/http.js';
import { cleanEnv, tempDir } from '../support/server.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

/** A folder to install into. SKILLOG_TEST_INSTALLS can name a quicker place for them, such as a RAM disk. */
export const installDir = () => tempDir(process.env.SKILLOG_TEST_INSTALLS);

/** A user's shell: without what `npm run` adds, which would lend an install this checkout's tools and settings. */
const env = {
  ...Object.fromEntries(Object.entries(cleanEnv()).filter(([name]) => !/^(npm_|VITEST|GIT_)/.test(name))),
  PATH: process.env.PATH?.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
  NODE_ENV: 'production',
  // These save each install its round trips to the registry, and change nothing that it installs.
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  npm_config_update_notifier: 'false',
};

/** Rejects, with the output, unless the command succeeds. */
export const run = (cwd: string, command: string, ...args: string[]) =>
  promisify(execFile)(command, args, { cwd, env });

/** A new repository with this checkout's files as they are now, committed or not. */
export async function freshClone() {
  const clone = join(installDir(), 'a clone');
  const { stdout } = await run(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard');
  for (const file of stdout.split('\0')) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(clone, file));
  }
  const settings = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false'].flatMap((s) => ['-c', s]);
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Snapshot']])
    await run(clone, 'git', ...settings, ...args);
  return clone;
}

/** Runs a command that ends up serving, in a process group of its own as a terminal would, until the test ends. */
export async function serve(cwd: string, command: string, ...args: string[]) {
  const child = spawn(command, [...args, '--port', '0'], { cwd, env, detached: true });
  const signalGroup = (signal: NodeJS.Signals) => process.kill(-child.pid!, signal);
  let isOver = false;
  const exited = once(child, 'exit').then(([code]) => code);
  const closed = once(child, 'close').then(() => (isOver = true));
  onTestFinished(async () => {
    if (!isOver) signalGroup('SIGKILL');
    await closed;
  });
  const output = { stdout: '', stderr: '' };
  child.stderr.on('data', (chunk) => (output.stderr += chunk));
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.on('data', (chunk) => {
      const url = /ready at (\S+)/.exec((output.stdout += chunk))?.[1];
      if (url) resolve(url);
    });
    void closed.then(() => reject(new Error(`${command} ended:\n${output.stdout}${output.stderr}`)));
  });
  return { url, output, child, exited, signalGroup };
}

/** `cwd` is the folder of a running server. */
export async function expectMainJob(cwd: string, skillog: string) {
  await run(cwd, skillog, 'create', 'greet', '--template', 'Say hi to {{name}}');
  const { stdout } = await run(cwd, skillog, 'run', '/greet ana@example.com');
  expect(stdout).toContain('Say hi to [EMAIL_1]');
  expect(stdout).not.toContain('ana@example.com');
}

export async function expectLocalInstall(source: string) {
  const project = installDir();
  writeFileSync(join(project, 'package.json'), '{ "private": true }');
  await run(project, 'npm', 'install', source);
  await expectToServe(join(project, 'node_modules/.bin/skillog'));
}

export async function expectGlobalInstall(...args: string[]) {
  const prefix = installDir();
  await run(tempDir(), 'npm', 'install', '--global', '--prefix', prefix, ...args);
  await expectToServe(join(prefix, 'bin/skillog'));
}

async function expectToServe(skillog: string) {
  const folder = tempDir();
  const { url } = await serve(folder, skillog, 'serve');
  await expectMainJob(folder, skillog);
  expect((await fetch(`${url}/docs`)).status).toBe(200);
  // The project's set-up has said that there is no browser, or has failed if this is CI.
  if (!hasBrowser()) return;
  const { key } = JSON.parse(readFileSync(join(folder, '.skillog/credentials.json'), 'utf8'));
  const { link, field } = await openAs(new Http(url, key));
  await link('/greet').click();
  await expect.poll(() => field('Template').innerText(), WAIT).toBe('Say hi to {{name}}');
}
