import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { describeOwnBroker } from '../kafka/broker.js';
import { check } from './checker.js';
import { deploy } from './deployment.js';
import type { Recording, Span, Topics } from './recording.js';
import { type Fault, FAULTS_PER_ROUND, ROUND_MS, scheduleOf, trackOf } from './schedule.js';
import { summaryOf } from './summary.js';
import { Workload } from './workload.js';

function wholeNumber(name: string, otherwise: number) {
  const text = process.env[name] ?? String(otherwise);
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`${name} must be a whole number above 0, not "${text}".`);
  return Number(text);
}

const seed = wholeNumber('FAULTS_SEED', 1);
const count = wholeNumber('FAULTS_COUNT', FAULTS_PER_ROUND);
const timeout = 600_000 + 4 * ROUND_MS * Math.ceil(count / FAULTS_PER_ROUND);

/** A fault waits for its time, and for the recovery from the one before it on its track. Returns when each lasted. */
async function play(faults: Fault[], inflict: (fault: Fault) => Promise<void>) {
  const began = Date.now();
  const played: (Fault & Span)[] = [];
  const playOn = async (track: string) => {
    for (const fault of faults.filter((fault) => trackOf(fault) === track)) {
      await sleep(Math.max(0, began + fault.atMs - Date.now()));
      const start = Date.now();
      await inflict(fault);
      played.push({ ...fault, start, end: Date.now() });
    }
  };
  await Promise.all([...new Set(faults.map(trackOf))].map(playOn));
  return played;
}

/** checker.test.ts plants faults in a made-up recording. These show that the checker also sees into a real one. */
function expectPlantedFaultsCaught(recording: Recording) {
  const { writes, calls, restrictions, topics, hooks } = recording;
  const { org, token } = writes.find(({ kind, seq }) => kind === 'edit' && seq !== undefined);
  const without = (topic: keyof Topics) => {
    const partitions = topics[topic].map((values) => values.filter((value) => !value.includes(`"${token}"`)));
    return { topics: { ...topics, [topic]: partitions } };
  };
  const early = calls.find((call) => call.org === org && call.answer?.stale === false);
  const falseRefusal = { ...writes.at(-1), org, kind: 'create', token: 'planted', outcomes: ['quota_exceeded'] };
  const now = { start: Date.now(), end: Date.now() };
  const ignoring = {
    ...restrictions[0],
    ...now,
    outcome: 'ok',
    answer: { text: restrictions[0].subject, stale: true },
  };
  const [hook] = hooks;
  const allButOne = hook.accepted.filter(({ seq }) => seq !== hook.after + 2);
  const plants = {
    writes: without('journal'),
    'slugs and quota': { writes: [falseRefusal] },
    freshness: { calls: [{ ...early, minSeq: undefined, ...now }] },
    restrictions: { probes: [ignoring] },
    model: without('model'),
    events: without('events'),
    webhooks: { hooks: [{ ...hook, accepted: allButOne }] },
  };
  const reordered = { hooks: [{ ...hook, accepted: [...allButOne, ...hook.accepted] }] };
  for (const [rule, plant] of [...Object.entries(plants), ['webhooks', reordered] as const]) {
    const broken = check({ ...recording, calls: [], probes: [], ...plant }).filter(({ isExcused }) => !isExcused);
    expect(broken.map((finding) => finding.rule)).toContain(rule);
  }
}

describeOwnBroker('three brokers and two instances of each service', () => {
  it(`keep every promise through ${count} faults of seed ${seed}`, { timeout }, async () => {
    const { inflict, readTopics, urlsOf, crashes, restarts } = await deploy();
    const workload = new Workload(urlsOf('registry'), urlsOf('invocation'), seed);
    onTestFinished(() => workload.stop());
    await workload.start();
    const faults = scheduleOf(seed, count);
    const began = Date.now();
    const played = await play(faults, inflict);
    const seconds = Math.round((Date.now() - began) / 1000);
    await workload.stop();
    expect(crashes()).toEqual([]);

    const outages = played.filter(({ target }) => target === 'broker');
    const cutOffs = outages.filter(({ action }) => action === 'isolate' || action === 'pause');
    const { writes, calls, restrictions, probes } = workload;
    const recording = {
      writes,
      calls,
      restrictions,
      probes,
      outages,
      cutOffs,
      views: await workload.views(),
      hooks: await workload.hooks(),
      topics: await readTopics(),
    };
    const findings = check(recording);
    const summary = summaryOf(faults, restarts(), recording, findings);
    process.stdout.write(`${JSON.stringify({ seed, seconds, ...summary }, null, 2)}\n`);
    if (findings.length > 0) {
      const file = join(mkdtempSync(join(tmpdir(), 'skillog-faults-')), 'recording.json');
      writeFileSync(file, JSON.stringify({ faults, findings, ...recording }));
      process.stdout.write(`The findings and the whole recording are in ${file}\n`);
    }

    expect(findings.filter(({ isExcused }) => !isExcused).slice(0, 20)).toEqual([]);
    // A cluster that refused everything would break no rule.
    for (const { ok } of [summary.writes, summary.callsWithMinSeq, summary.callsWithout]) {
      expect(ok).toBeGreaterThan(count);
    }
    for (const kind of ['revocation', 'term']) expect(summary.restrictions[kind]).toBeGreaterThan(count);
    // Registries that each sent everything would break no rule either.
    expect(summary.webhooks.repeats).toBeLessThan(summary.webhooks.events / 4);
    if (count >= FAULTS_PER_ROUND) expect(Object.keys(summary.restarts)).toEqual(['replayed', 'resumed']);
    expectPlantedFaultsCaught(recording);
  });
});
