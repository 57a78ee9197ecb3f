// Start time and memory of each role with a long history, beside a short one and beside merely reading its topic.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Journal } from '#log';
import { recordsOf } from './generate.js';
import { openStore } from './store.js';
import { newFolder, pathOf, residentMibOf, start, startSkillog } from '../processes.js';
import { storeOf } from '../speed/skillog.js';

const [SHORT, LONG] = [10_000, 1_000_000];
const SETTLE_MS = 2000;
const RECORDS_A_SEND = 2000;

export async function measureHistory({ kafka }) {
  const newPlace = () => ({ data: newFolder(), kafka: kafka?.address, prefix: `bench-${randomUUID()}` });
  const [short, long] = [await filled(newPlace(), SHORT), await filled(newPlace(), LONG)];
  const rows = [];
  const row = (work, ours, peer, unit, atMost) =>
    rows.push({ work, store: storeOf(kafka), ours, peer, unit, ratio: ours / peer, atMost });

  // The first projector has the whole model to build, which is no ordinary start.
  if (kafka) for (const place of [short, long]) await startOn(place, 'projector');
  for (const role of kafka ? ['registry', 'projector', 'invocation'] : [undefined]) {
    const [few, many] = [await startOn(short, role), await startOn(long, role)];
    const reading = await readAndParse(long, role === 'invocation' ? 'model' : 'journal');
    const who = role ?? 'all roles';
    row(`Memory of ${who}: 1,000,000 events, beside 10,000`, many.mib, few.mib, 'MiB', 1.5);
    row(`Start of ${who}: 1,000,000 events, beside parsing`, many.seconds, reading, 's', 4);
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
    if (pending[partition].push({ key: randomUUID(), value }) === RECORDS_A_SEND) await send(partition);
  }
  for (const partition of pending.keys()) await send(partition);
  await log.close();
  return place;
}

async function timed(launch) {
  const launchedAt = performance.now();
  const started = await launch();
  return { ...started, seconds: (performance.now() - launchedAt) / 1000 };
}

/** From launching the process to its being ready, and its resident memory shortly after. */
async function startOn({ data, kafka, prefix }, role) {
  const flags = kafka ? ['--kafka', kafka, '--topic-prefix', prefix, '--role', role] : [];
  const { pid, stop, seconds } = await timed(() => startSkillog(['--data', data, ...flags]));
  await sleep(SETTLE_MS);
  const mib = residentMibOf(pid);
  await stop();
  return { seconds, mib };
}

async function readAndParse(place, topic) {
  const args = [pathOf('bench/history/read-and-parse.js'), JSON.stringify(place), topic];
  const { stop, seconds } = await timed(() => start(process.execPath, args, (output) => /^\d+$/m.test(output)));
  await stop();
  return seconds;
}
