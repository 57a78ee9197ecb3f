// Start time and memory of each role with a long history, beside a short one and beside merely reading its topic.
import { spawn } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { Journal } from '#log';
import { recordsOf } from './history/generate.js';
import { openStore } from './history/store.js';

const [SHORT, LONG] = [10_000, Number(process.env.BENCH_EVENTS ?? 1_000_000)];
const SETTLE_MS = 2000;
const BIN = fileURLToPath(new URL('../bin/skillog.js', import.meta.url));
const READER = fileURLToPath(new URL('history/read-and-parse.js', import.meta.url));
const SECRETS = { SKILLOG_OPERATOR_KEY: randomUUID(), SKILLOG_SEAL_KEY: randomBytes(32).toString('base64') };

export async function measureHistory({ kafka }) {
  const folder = mkdtempSync(join(tmpdir(), 'skillog-bench-'));
  try {
    const rows = await measureStore((name) => ({ data: join(folder, name) }));
    if (kafka === undefined) return rows;
    const onKafka = (name) => ({ data: join(folder, `${name}-cache`), kafka, prefix: `bench-${randomUUID()}` });
    return [...rows, ...(await measureStore(onKafka))];
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function measureStore(placeOf) {
  const [short, long] = [await filled(placeOf('short'), SHORT), await filled(placeOf('long'), LONG)];
  const store = long.kafka ? 'kafka' : 'embedded';
  const rows = [];
  const row = (work, ours, peer, unit, atMost) =>
    rows.push({ work, store, ours, peer, unit, ratio: ours / peer, atMost });

  // The first projector has the whole model to build, which is no ordinary start.
  if (long.kafka) for (const place of [short, long]) await start(place, 'projector');
  for (const role of long.kafka ? ['registry', 'projector', 'invocation'] : [undefined]) {
    const [few, many] = [await start(short, role), await start(long, role)];
    const reading = await readAndParse(long, role === 'invocation' ? 'model' : 'journal');
    const who = role ?? 'all three roles';
    row(`Memory of ${who}, ${LONG.toLocaleString('en')} events beside 10,000`, many.mib, few.mib, 'MiB', 1.5);
    row(`Start of ${who}, beside reading and parsing`, many.seconds, reading, 's', 4);
  }
  return rows;
}

async function filled(place, events) {
  const log = await openStore(place);
  const journal = await Journal.open(log);
  const pending = Array.from({ length: log.partitions }, () => []);
  const send = (partition) => log.append('journal', partition, pending[partition].splice(0));
  for (const { org, value } of recordsOf(events)) {
    const partition = journal.partitionOf(org);
    if (pending[partition].push({ key: randomUUID(), value }) === 2000) await send(partition);
  }
  for (const partition of pending.keys()) await send(partition);
  await log.close();
  return place;
}

/** From launching the process to its being ready, and its resident memory shortly after. */
async function start({ data, kafka, prefix }, role) {
  const flags = kafka ? ['--kafka', kafka, '--topic-prefix', prefix, '--role', role] : [];
  const args = [BIN, 'serve', '--port', '0', '--data', data, '--log-level', 'error', ...flags];
  const { child, seconds, exited } = await launch(args);
  await sleep(SETTLE_MS);
  const [, kib] = /VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'));
  child.kill();
  await exited;
  return { seconds, mib: Number(kib) / 1024 };
}

async function readAndParse(place, topic) {
  const { seconds, exited } = await launch([READER, JSON.stringify(place), topic]);
  await exited;
  return seconds;
}

/** Times a process until its first output. */
async function launch(args) {
  const startedAt = performance.now();
  const env = { ...process.env, ...SECRETS };
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const exited = once(child, 'exit');
  const ended = exited.then(() => Promise.reject(new Error(`${args.join(' ')} ended early`)));
  await Promise.race([once(child.stdout, 'data'), ended]);
  return { child, exited, seconds: (performance.now() - startedAt) / 1000 };
}
