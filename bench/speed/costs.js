// What a call and an edit cost, each beside its peer.
import { hash } from 'node:crypto';
import { pathOf, start } from '../processes.js';
import { withConnection } from './connection.js';
import { CLIENTS, compare } from './load.js';
import { addFiles, call, deploy, edit, fill, invoke, storeOf } from './skillog.js';

const SKILLS_EACH = 100;
const MANY_ORGS = 1000;
const WARM_UP_CALLS = 30_000;
const WARM_UP_EDITS = 4000;
const FILES = { count: 2000, bytes: 50 * 2 ** 20 };

/** Two loads that do the same work differ by up to this share. */
const NOISE = 0.05;

/**
 * A prime, so that stepping by it visits every skill, and two calls in a row go to different orgs.
 */
const STRIDE = 7919;

/** Calls go to every skill in turn. The warm-up reaches each at least once. */
async function callsTo(kafka, orgCount) {
  const skillog = await deploy(kafka);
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

export async function measureEdits({ kafka, mlflow }) {
  const skillog = await deploy(kafka);
  const skills = await fill(skillog, 1, CLIENTS);
  const request = (connection, client) => edit(connection, skills[client]);
  const edits = { url: skillog.registry, pids: skillog.pids, warmUp: WARM_UP_EDITS, request };
  const [ours, peer] = (await compare(edits, mlflow.edits)).map(({ perSecond }) => perSecond);
  const work = 'Durable edits, beside MLflow versions';
  return [{ work, store: storeOf(kafka), ours, peer, unit: 'a second', ratio: ours / peer, atLeast: 15 }];
}
