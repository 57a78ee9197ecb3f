// This runs before anything is installed, so it imports only Node's own modules.
import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const ROOT = fileURLToPath(new URL('..', import.meta.url));

const BUILD_INPUTS = [
  'apps',
  'libs',
  'nest-cli.json',
  'package.json',
  'package-lock.json',
  'tsconfig.json',
  'tsconfig.build.json',
  'tsconfig.emit.json',
];
/** Each is the arguments of one `node` command. */
const BUILD_STEPS = [
  ['node_modules/@nestjs/cli/bin/nest.js', 'build'],
  ['node_modules/vite/bin/vite.js', 'build', 'apps/console'],
];
/** Holds a digest of what the last build read, and one of what it wrote. */
const STAMP = join(ROOT, 'dist/.stamp');

const INSTALL = [
  'ci',
  // No dependency needs its install script, and this package's own would call back into this file.
  '--ignore-scripts',
  // An npm that started this one passes its settings down, and NODE_ENV=production would leave out the compiler.
  '--global=false',
  '--location=project',
  '--dry-run=false',
  '--include=dev',
  '--include=optional',
  '--loglevel=error',
  '--no-audit',
  '--no-fund',
];

/** Installs and builds, each only if it is out of date. A failure ends the process. */
export async function bringUpToDate() {
  if (!isInstalled()) {
    console.error('Installing dependencies...');
    await run('The install', 'npm', INSTALL, { shell: process.platform === 'win32' });
  }
  // Taken first, so that an edit made during the build counts as unbuilt.
  const inputs = digest(BUILD_INPUTS);
  const stamp = () => `${inputs} ${digest(['dist'])}\n`;
  if (existsSync(STAMP) && readFileSync(STAMP, 'utf8') === stamp()) return;
  console.error('Building...');
  for (const step of BUILD_STEPS) await run('The build', process.execPath, step);
  writeFileSync(STAMP, stamp());
}

/** Compares the lock file with the record that npm writes when an install is complete, whoever started it. */
function isInstalled() {
  const record = 'node_modules/.package-lock.json';
  if (!existsSync(join(ROOT, record))) return false;
  const installed = packagesIn(record);
  return Object.entries(packagesIn('package-lock.json')).every(
    ([path, { version, optional }]) =>
      path === '' || (installed[path] ? installed[path].version === version : optional),
  );
}

const packagesIn = (lockFile) => JSON.parse(readFileSync(join(ROOT, lockFile), 'utf8')).packages;

function digest(paths) {
  const hash = createHash('sha256');
  for (const file of paths.flatMap(filesIn)) hash.update(`${file}\0`).update(readFileSync(join(ROOT, file)));
  return hash.digest('hex');
}

/** Tests and hidden files, such as the stamp and an editor's swap files, are no part of a build. */
function filesIn(path) {
  const entry = statSync(join(ROOT, path), { throwIfNoEntry: false });
  if (!entry?.isDirectory()) return entry ? [path] : [];
  return readdirSync(join(ROOT, path))
    .filter((name) => !/^\.|\.test\.tsx?$/.test(name))
    .sort()
    .flatMap((name) => filesIn(join(path, name)));
}

/** Shows the command's output only if it fails, and on standard error, which keeps `npm pack --json` readable. */
async function run(what, command, args, options) {
  const child = spawn(command, args, { cwd: ROOT, stdio: ['ignore', 'pipe', 'pipe'], ...options });
  const output = [];
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => output.push(chunk));
  const stop = (signal) => child.kill(signal);
  process.on('SIGINT', stop).on('SIGTERM', stop);
  const [code] = await once(child, 'close');
  process.off('SIGINT', stop).off('SIGTERM', stop);
  if (code === 0 && !child.killed) return;
  console.error(child.killed ? `${what} was stopped.` : `${Buffer.concat(output)}\n${what} failed.`);
  process.exit(1);
}
