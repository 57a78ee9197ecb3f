// Runs the built `audit verify` and `audit replay` beside a process that only parses and hashes the same file.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { writeExport } from './audit/generate.js';

const EVENTS = 1_000_000;
const MAX_MIB = 300;
const MIN_SPEED_RATIO = 1 / 3;

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));

async function measure(script, ...args) {
  const started = performance.now();
  const reporter = new URL('audit/report-usage.js', import.meta.url).href;
  const child = spawn(process.execPath, ['--import', reporter, pathOf(script), ...args], {
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const [[code], stdout, stderr, usage] = await Promise.all([
    once(child, 'close'),
    ...child.stdio.slice(1).map((stream) => text(stream)),
  ]);
  if (code !== 0) throw new Error(`${script} ${args.join(' ')} failed:\n${stderr}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(usage);
  const seconds = (performance.now() - started) / 1000;
  return { stdout, seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, mib: maxRSS / 1024 };
}

async function compare(file) {
  const head = writeExport(file, EVENTS);
  const audit = (command) => measure('../bin/skillog.js', 'audit', command, file, '--head', head.hash, '--json');
  const baseline = await measure('audit/parse-and-hash.js', file);
  const verify = await audit('verify');
  const replay = await audit('replay');

  const { events, erased } = JSON.parse(verify.stdout);
  const size = Math.round(statSync(file).size / 2 ** 20);
  console.log(`${events} events, ${erased} erased, ${JSON.parse(replay.stdout).items.length} skills, ${size} MiB\n`);
  const speedOf = ({ cpuSeconds }) => baseline.cpuSeconds / cpuSeconds;
  const print = (name, ...cells) => console.log(name.padEnd(16) + cells.map((cell) => cell.padStart(10)).join(''));
  print('', 'CPU s', 'Wall s', 'Peak MiB', 'Speed');
  for (const [name, run] of Object.entries({ 'parse and hash': baseline, verify, replay })) {
    print(name, run.cpuSeconds.toFixed(1), run.seconds.toFixed(1), run.mib.toFixed(0), speedOf(run).toFixed(2));
  }
  console.log(`\nNeeded: under ${MAX_MIB} MiB, and a speed of at least ${MIN_SPEED_RATIO.toFixed(2)}, by CPU time`);
  return [verify, replay].every((run) => run.mib < MAX_MIB && speedOf(run) >= MIN_SPEED_RATIO);
}

const folder = mkdtempSync(join(tmpdir(), 'skillog-bench-'));
try {
  if (!(await compare(join(folder, 'audit.jsonl')))) process.exitCode = 1;
} finally {
  rmSync(folder, { recursive: true });
}
