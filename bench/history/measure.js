// How each role starts with a long history: from its checkpoints, after a crash, and with a replay.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { SkillogClient } from '#client';
import { Journal } from '#log';
import { recordsOf } from './generate.js';
import { openStore } from './store.js';
import { newFolder, OPERATOR_KEY, pathOf, residentMibOf, start, startSkillog } from '../processes.js';
import { storeOf } from '../speed/skillog.js';

const [SHORT, LONG] = [10_000, 1_000_000];
const ROUNDS = 5;
const SETTLE_MS = 2000;
const RECORDS_A_SEND = 2000;
const EDITORS = 16;
/** A crash comes after this long under edits, and each round a second later. */
const EDITING_MS = 3000;

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

export async function measureHistory({ kafka }) {
  const roles = kafka ? ['registry', 'projector', 'invocation'] : ['all roles'];
  const newPlace = () => ({ data: newFolder(), kafka: kafka?.address, prefix: `bench-${randomUUID()}` });
  const [short, long] = [await filled(newPlace(), SHORT), await filled(newPlace(), LONG)];
  const rows = [];
  const row = (work, ours, peer, unit, atMost) =>
    rows.push({ work, store: storeOf(kafka), ours, peer, unit, ratio: ours / peer, atMost });

  // The first projector has the whole model to build and every event to publish, which is no ordinary start.
  if (kafka) for (const place of [short, long]) await startAndStop(place, 'projector');
  const shortRestarts = {};
  for (const role of roles) {
    await startAndStop(short, role);
    const { seconds } = await startAndStop(long, role, '--replay');
    const reading = await readAndParse(long, role === 'invocation' ? 'model' : 'journal');
    row(`Replay of ${role}: 1,000,000 events, beside parsing`, seconds, reading, 's', 4);

    const [few, many] = [[], []];
    for (let round = 0; round < ROUNDS; round++) {
      few.push(await startAndStop(short, role));
      many.push(await startAndStop(long, role));
    }
    const medians = (field) => [many, few].map((starts) => median(starts.map((each) => each[field])));
    shortRestarts[role] = medians('seconds')[1];
    row(`Restart of ${role}: 1,000,000 events, beside 10,000`, ...medians('seconds'), 's', 1.3);
    row(`Memory of ${role}: 1,000,000 events, beside 10,000`, ...medians('mib'), 'MiB', 1.5);
  }

  const afterKill = new Map(roles.map((role) => [role, []]));
  for (let round = 0; round < ROUNDS; round++) {
    await crashUnderEdits(long, roles, EDITING_MS + 1000 * round);
    for (const role of roles) afterKill.get(role).push((await startAndStop(long, role)).seconds);
  }
  for (const [role, seconds] of afterKill) {
    console.error(`Restarts of ${role} after kill -9, in seconds: ${seconds.map((each) => each.toFixed(2)).join(' ')}`);
    row(`Restart of ${role} after kill -9: the same`, median(seconds), shortRestarts[role], 's', 1.8);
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

function startRole({ data, kafka, prefix }, role, ...more) {
  const flags = kafka ? ['--kafka', kafka, '--topic-prefix', prefix, '--role', role] : [];
  return startSkillog(['--data', data, '--rate-limit', '0', ...flags, ...more]);
}

/** The time from launching the process to its being ready, and its resident memory shortly after. */
async function startAndStop(place, role, ...flags) {
  const { pid, stop, seconds } = await timed(() => startRole(place, role, ...flags));
  await sleep(SETTLE_MS);
  const mib = residentMibOf(pid);
  await stop();
  return { seconds, mib };
}

/** Kills every role while skills are edited as fast as the registry allows. */
async function crashUnderEdits(place, roles, editingMs) {
  const servers = await Promise.all(roles.map((role) => startRole(place, role)));
  const { url } = servers[0];
  const operator = new SkillogClient({ url, key: OPERATOR_KEY });
  const { key } = await operator.orgs.createAdminKey('org-0', { userId: 'editor' });
  const client = new SkillogClient({ url, key, maxWaitMs: 0 });
  const { items } = await client.skills.list({ origin: 'custom', pageSize: EDITORS }).page();
  let isKilled = false;
  const editing = items.map(async ({ id }) => {
    try {
      for (;;) await client.skills.update(id, { description: randomUUID() });
    } catch (error) {
      if (!isKilled) throw error;
    }
  });
  await Promise.race([sleep(editingMs), ...editing]);
  isKilled = true;
  await Promise.all([...servers.map(({ stop }) => stop('SIGKILL')), ...editing]);
}

async function readAndParse(place, topic) {
  const args = [pathOf('bench/history/read-and-parse.js'), JSON.stringify(place), topic];
  const { stop, seconds } = await timed(() => start(process.execPath, args, (output) => /^\d+$/m.test(output)));
  await stop();
  return seconds;
}
