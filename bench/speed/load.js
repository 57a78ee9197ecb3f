// A load is `{url, pids, clients, warmUp, request}`: `request(connection, client)` sends one, and
// throws on a wrong answer.
import { cpuSecondsOf } from '../processes.js';
import { withConnection } from './connection.js';

export const CLIENTS = 64;
const ROUNDS = 10;
const ROUND_MS = 1000;

/**
 * Each client sends its next request on getting an answer, while `goesOn(sent)`. Resolves to the
 * number sent.
 */
export async function drive({ url, clients = CLIENTS, request }, goesOn) {
  let sent = 0;
  const run = (client) =>
    withConnection(url, async (connection) => {
      while (goesOn(sent)) {
        sent++;
        await request(connection, client);
      }
    });
  await Promise.all(Array.from({ length: clients }, (_, client) => run(client)));
  return sent;
}

/**
 * Warms the loads up, then lets them take turns, so that a change in the machine's pace meets them
 * all.
 */
export async function compare(...loads) {
  for (const load of loads) await drive(load, (sent) => sent < load.warmUp);
  const totals = loads.map((load) => ({ load, requests: 0, ms: 0, cpuSeconds: 0 }));
  for (let round = 0; round < ROUNDS; round++) {
    for (const total of totals) {
      const cpuSeconds = () => total.load.pids.reduce((sum, pid) => sum + cpuSecondsOf(pid), 0);
      const cpuBefore = cpuSeconds();
      const started = performance.now();
      total.requests += await drive(total.load, () => performance.now() - started < ROUND_MS);
      total.ms += performance.now() - started;
      total.cpuSeconds += cpuSeconds() - cpuBefore;
    }
  }
  return totals.map(({ requests, ms, cpuSeconds }) => ({
    cpuMicros: (1e6 * cpuSeconds) / requests,
    perSecond: (1000 * requests) / ms,
  }));
}

export function check(isRight, answer) {
  if (!isRight) throw new Error(`A wrong answer: ${JSON.stringify(answer)}`);
}
