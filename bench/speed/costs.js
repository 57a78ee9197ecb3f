// What a call and an edit cost, each beside its peer.
import { hash } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { cpuSecondsOf, pathOf, start, stoppingAfter } from '../processes.js';
import { withConnection } from './connection.js';
import { CLIENTS, compare, drive } from './load.js';
import { addFiles, call, deploy, edit, fill, invoke, storeOf } from './skillog.js';

const SKILLS_EACH = 100;
const MANY_ORGS = 1000;
const WARM_UP_CALLS = 30_000;
const WARM_UP_EDITS = 4000;
const USAGE_STORED_MS = 3000;
const FILES = { count: 2000, bytes: 50 * 2 ** 20 };

/** Two loads that do the same work differ by up to this share. */
const NOISE = 0.05;

/**
 * A prime, so that stepping by it visits every skill, and two calls in a row go to different orgs.
 */
const STRIDE = 7919;

/** Calls go to every skill in turn. The warm-up reaches each at least once. */
async function callsTo(kafka, orgCount, env) {
  const skillog = await deploy(kafka, env);
  const skills = await fill(skillog, orgCount, SKILLS_EACH);
  let next = 0;
  return {
    url: skillog.invocation,
    pids: skillog.pids,
    skills,
    warmUp: Math.max(WARM_UP_CALLS, skills.length),
    request: (connection) => call(connection, skills[(next = (next + STRIDE) % skills.length)]),
  };
}

/** The peer gets one of Skillog's answers to write, and its answers pass the same check. */
async function bareCallsLike({ url, skills: [skill] }) {
  const answer = await withConnection(url, (connection) => invoke(connection, skill));
  const given = JSON.stringify({ keyHash: hash('sha256', skill.key), answer });
  const args = [pathOf('bench/speed/bare-route.js'), given];
  const { ready, pid } = await start(process.execPath, args, (text) => /http:\S+/.exec(text)?.[0]);
  const request = (connection) => call(connection, skill);
  return { url: ready, pids: [pid], warmUp: WARM_UP_CALLS, request };
}

async function cpuOf(kafka, ...loads) {
  const [ours, peer] = (await compare(...loads)).map(({ cpuMicros }) => cpuMicros);
  return { store: storeOf(kafka), ours, peer, unit: 'µs of CPU' };
}

export async function measureCall({ kafka }) {
  const calls = await callsTo(kafka, 1);
  const row = await cpuOf(kafka, calls, await bareCallsLike(calls));
  const atMost = kafka ? 2.25 : 1.75;
  return [{ work: 'A call, beside a bare Fastify route', ...row, ratio: row.ours / row.peer, atMost }];
}

export async function measureFetch({ kafka, mlflow }) {
  const row = await cpuOf(kafka, await callsTo(kafka, 1), mlflow.fetches);
  return [{ work: 'A call, beside an MLflow fetch', ...row, ratio: row.peer / row.ours, atLeast: 25 }];
}

export async function measureScale({ kafka }) {
  const row = await cpuOf(kafka, await callsTo(kafka, MANY_ORGS), await callsTo(kafka, 1));
  return [{ work: 'A call among 100,000 skills, beside 100', ...row, ratio: row.ours / row.peer, atMost: 1.2 }];
}

/** Both skills are in one server, so that the two loads differ in nothing but the files. */
export async function measureFiles({ kafka }) {
  const skillog = await deploy(kafka);
  const skills = await fill(skillog, 1, 2);
  await addFiles(skillog, skills[0], FILES.count, FILES.bytes / FILES.count);
  const loads = skills.map((skill) => {
    const request = (connection) => call(connection, skill);
    return { url: skillog.invocation, pids: skillog.pids, warmUp: WARM_UP_CALLS, request };
  });
  // One comparison varies by more than the target allows, so the median of five counts.
  const rows = [];
  while (rows.length < 5) rows.push(await cpuOf(kafka, ...loads));
  const row = rows.sort((a, b) => a.ours / a.peer - b.ours / b.peer)[2];
  return [{ work: 'A call with 50 MiB of files, beside none', ...row, ratio: row.ours / row.peer, atMost: 1 + NOISE }];
}

/**
 * Counts are stored in the background, also during the peer's turn. So this takes each side's CPU over the whole
 * comparison, and leaves out the broker, which both sides share.
 */
async function wholeCpuOf(kafka, ...loads) {
  for (const load of loads) await drive(load, (sent) => sent < load.warmUp);
  async function cpuSeconds() {
    await sleep(USAGE_STORED_MS);
    return loads.map(({ pids }) => pids.reduce((sum, pid) => sum + (pid === kafka?.pid ? 0 : cpuSecondsOf(pid)), 0));
  }
  const requests = loads.map(() => 0);
  const counting = (load, i) => ({
    ...load,
    warmUp: 0,
    request: (connection) => (requests[i]++, load.request(connection)),
  });
  const before = await cpuSeconds();
  await compare(...loads.map(counting));
  const [ours, peer] = (await cpuSeconds()).map((after, i) => (1e6 * (after - before[i])) / requests[i]);
  return { store: storeOf(kafka), ours, peer, unit: 'µs of CPU' };
}

/** Storing costs most when no skill is called twice between two flushes, as among 10,000 that take turns. */
export async function measureUsage({ kafka }) {
  const uncounted = { NODE_OPTIONS: `--import ${new URL('no-usage.js', import.meta.url)}` };
  const rows = [];
  for (const [orgCount, atMost] of [
    [1, 1 + NOISE],
    [100, 1.2],
  ]) {
    const row = await stoppingAfter(async () =>
      wholeCpuOf(kafka, await callsTo(kafka, orgCount), await callsTo(kafka, orgCount, uncounted)),
    );
    const work = `A call counted, beside not: ${(orgCount * SKILLS_EACH).toLocaleString('en-US')} skills`;
    rows.push({ work, ...row, ratio: row.ours / row.peer, atMost });
  }
  return rows;
}

export async function measureEdits({ kafka, mlflow }) {
  const skillog = await deploy(kafka);
  const skills = await fill(skillog, 1, CLIENTS);
  const request = (connection, client) => edit(connection, skills[client]);
  const edits = { url: skillog.registry, pids: skillog.pids, warmUp: WARM_UP_EDITS, request };
  const [ours, peer] = (await compare(edits, mlflow.edits)).map(({ perSecond }) => perSecond);
  const work = 'Durable edits, beside MLflow versions';
  return [{ work, store: storeOf(kafka), ours, peer, unit: 'a second', ratio: ours / peer, atLeast: 15 }];
}
