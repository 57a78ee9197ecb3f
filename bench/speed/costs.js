// What a call and an edit cost, each beside its peer.
import { pathOf, start } from '../processes.js';
import { check, CLIENTS, compare } from './load.js';
import { call, deploy, edit, fill, storeOf } from './skillog.js';
import { callOf } from './workload.js';

const SKILLS_EACH = 100;
const MANY_ORGS = 1000;
const WARM_UP_CALLS = 30_000;
const WARM_UP_EDITS = 4000;

/** A prime, so that stepping by it visits every skill, and two calls in a row go to different orgs. */
const STRIDE = 7919;

/** Calls go to every skill in turn. The warm-up reaches each at least once. */
async function callsTo(kafka, orgCount) {
  const skillog = await deploy(kafka);
  const skills = await fill(skillog, orgCount, SKILLS_EACH);
  let next = 0;
  return {
    url: skillog.invocation,
    pids: skillog.pids,
    warmUp: Math.max(WARM_UP_CALLS, skills.length),
    request: (connection) => call(connection, skills[(next = (next + STRIDE) % skills.length)]),
  };
}

async function echoes() {
  const server = await start(process.execPath, [pathOf('bench/speed/echo.js')], (text) => /http:\S+/.exec(text)?.[0]);
  const body = callOf('skill-0');
  const key = `skl_org-0_${'0'.repeat(48)}`;
  const request = async (connection) => {
    const answer = await connection.send('POST', '/api/workspaces/general/invoke', key, body);
    check(answer.message === body.message, answer);
  };
  return { url: server.ready, pids: [server.pid], warmUp: WARM_UP_CALLS, request };
}

async function cpuOf(kafka, ...loads) {
  const [ours, peer] = (await compare(...loads)).map(({ cpuMicros }) => cpuMicros);
  return { store: storeOf(kafka), ours, peer, unit: 'µs of CPU' };
}

export async function measureCall({ kafka }) {
  const row = await cpuOf(kafka, await callsTo(kafka, 1), await echoes());
  return [{ work: 'A call, beside a Fastify echo', ...row, ratio: row.ours / row.peer, atMost: 3 }];
}

export async function measureFetch({ kafka, mlflow }) {
  const row = await cpuOf(kafka, await callsTo(kafka, 1), mlflow.fetches);
  return [{ work: 'A call, beside an MLflow fetch', ...row, ratio: row.peer / row.ours, atLeast: 25 }];
}

export async function measureScale({ kafka }) {
  const row = await cpuOf(kafka, await callsTo(kafka, MANY_ORGS), await callsTo(kafka, 1));
  return [{ work: 'A call among 100,000 skills, beside 100', ...row, ratio: row.ours / row.peer, atMost: 1.2 }];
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
