// How long it takes from an acknowledged edit to the answer of a call that shows it.
import { setTimeout as sleep } from 'node:timers/promises';
import { OPERATOR_KEY } from '../processes.js';
import { withConnection } from './connection.js';
import { withBareTrip } from './kafka.js';
import { check } from './load.js';
import { call, deploy, edit, fill, storeOf } from './skillog.js';

const FOLLOW_TARGET_MS = 1000;
const FOLLOW_PATIENCE_MS = 30_000;
const POLL_MS = 2;

/**
 * The 99th percentile of each trip's milliseconds. The trips take turns, and a quarter as many go
 * first, unmeasured.
 */
async function p99Of(samples, ...trips) {
  const times = trips.map(() => []);
  for (let sample = -samples / 4; sample < samples; sample++) {
    for (const [index, trip] of trips.entries()) times[index].push(await trip());
  }
  return times.map((all) => all.slice(-samples).sort((a, b) => a - b)[Math.ceil(0.99 * samples) - 1]);
}

/**
 * Gives `work` a function that edits the skill, and resolves to the milliseconds that
 * `see(connection, mark)` then took.
 */
function withEditTrip(registry, invocation, skill, see, work) {
  return withConnection(registry, (author) =>
    withConnection(invocation, (caller) =>
      work(async () => {
        const mark = await edit(author, skill);
        const acknowledgedAt = performance.now();
        await see(caller, mark);
        return performance.now() - acknowledgedAt;
      }),
    ),
  );
}

async function until(condition) {
  const deadline = performance.now() + FOLLOW_PATIENCE_MS;
  while (!(await condition())) {
    if (performance.now() > deadline) throw new Error('The follower did not get the skill');
    await sleep(POLL_MS);
  }
}

export async function measureFreshness({ kafka }) {
  if (!kafka) return [];
  const skillog = await deploy(kafka);
  const [skill] = await fill(skillog, 1, 1);
  const seeAtOnce = async (connection, mark) => {
    const prompt = await call(connection, skill);
    check(prompt.includes(mark), prompt);
  };
  const [ours, peer] = await withBareTrip(kafka, (bareTrip) =>
    withEditTrip(skillog.registry, skillog.invocation, skill, seeAtOnce, (trip) => p99Of(1000, trip, bareTrip)),
  );
  const work = 'Edit to call, beside a KafkaJS trip';
  return [{ work, store: 'kafka', ours, peer, unit: 'ms at p99', ratio: ours / peer, atMost: 10 }];
}

export async function measureFollowing({ kafka }) {
  const [publisher, follower] = await Promise.all([deploy(kafka), deploy(kafka)]);
  const [skill] = await fill(publisher, 1, 1);
  const key = await withConnection(follower.registry, async (connection) => {
    const org = { id: 'follower', admin: 'admin' };
    const { adminKey } = await connection.send('POST', '/api/orgs', OPERATOR_KEY, org);
    await connection.send('PUT', '/api/workspaces/general', adminKey, { name: 'General' });
    const subscription = { url: publisher.registry, key: skill.key };
    await connection.send('POST', '/api/orgs/follower/subscriptions', OPERATOR_KEY, subscription);
    await until(async () => (await connection.send('GET', `/api/skills?slug=${skill.slug}`, adminKey)).items.length);
    return adminKey;
  });
  const seeSoon = (connection, mark) => until(async () => (await call(connection, { ...skill, key })).includes(mark));
  const [ours] = await withEditTrip(publisher.registry, follower.invocation, skill, seeSoon, (trip) =>
    p99Of(100, trip),
  );
  const work = "Edit to a follower's call, beside a second";
  const peer = FOLLOW_TARGET_MS;
  return [{ work, store: storeOf(kafka), ours, peer, unit: 'ms at p99', ratio: ours / peer, atMost: 1 }];
}
