import { hash } from 'node:crypto';
import { expect, it } from 'vitest';
import { check } from './checker.js';
import type { Probe, Recording, Write } from './recording.js';

const org = 'acme';
type Step = [kind: Write['kind'], skillId: string, slug?: string];

/** These leave the org full. */
const STEPS: Step[] = [
  ['create', 'id-1', 'echo'],
  ['edit', 'id-1'],
  ['create', 'id-2', 'b'],
  ['create', 'id-3', 'c'],
  ['delete', 'id-3'],
  ['create', 'id-4', 'd'],
];
const TYPES = { create: 'SkillCreated', edit: 'SkillPatched', delete: 'SkillTombstoned' };
const SUBJECTS = { revocation: 'key-1', term: 'Bluebird' };
const during = (seq: number) => ({ start: seq * 10, end: seq * 10 + 5 });
const AFTERWARDS = during(100);

/**
 * What a faultless cluster would record of these writes, if it enforced no rule. Step i gets `seq` i + 2.
 * A revocation and a masking term follow the steps.
 */
function recordingOf(steps: Step[]): Recording {
  const [journal, model, events, writes, published] = [[], [], [], [], []];
  const skills = new Map();
  let prev = null;
  function commit(type: string, data: object, template?: string, rows = []) {
    const seq = journal.length + 1;
    const body = template && JSON.stringify({ template });
    const event = { seq, type, time: new Date(seq * 10), data, body: body && hash('sha256', body) };
    const line = JSON.stringify({ org, n: seq, prev, events: [event] });
    prev = hash('sha256', line);
    journal.push(`${line}\n${body ?? ''}`);
    rows.push({ table: 'quota', value: { current: skills.size } }, { table: 'position', value: { seq } });
    model.push(JSON.stringify({ offset: seq - 1, org, rows }));
    events.push(JSON.stringify({ id: `${org}:${seq}`, org, seq, type, data: { ...data, template } }));
    published.push({ ...JSON.parse(events.at(-1)), commithash: prev });
    return seq;
  }

  commit('OrgCreated', { tier: 'community' });
  steps.forEach(([kind, id, slug], i) => {
    const token = `write ${i}`;
    const template = kind === 'delete' ? undefined : token;
    const skill = { id, slug: slug ?? skills.get(id).slug, version: (skills.get(id)?.version ?? 0) + 1 };
    if (template) skills.set(id, skill);
    else skills.delete(id);
    const row = { table: 'skills', key: id, value: template ? { ...skill, content: { template } } : null };
    const seq = commit(TYPES[kind], { skillId: id, ...skill }, template, [row]);
    writes.push({ org, kind, subject: slug ?? id, token, outcomes: ['ok'], seq, ...during(seq) });
  });
  const views = [{ instance: 'one', org, skills: [...skills.values()], quota: skills.size }];
  const policy = { secret: { terms: [{ type: 'PROJECT', terms: [SUBJECTS.term] }] } };
  const restrictions = Object.entries({
    revocation: commit('KeyRevoked', { keyId: SUBJECTS.revocation }),
    term: commit('DlpPolicySet', policy),
  }).map(([kind, seq]) => ({ org, kind: kind as Probe['kind'], subject: SUBJECTS[kind], seq, ...during(seq) }));
  return {
    writes,
    calls: [],
    restrictions,
    probes: [],
    views,
    hooks: [{ org, after: 1, accepted: published.slice(1) }],
    cutOffs: [],
    outages: [],
    topics: { journal: [journal], model: [model], events: [events] },
  };
}

const TWO_EDITS: Step[] = [STEPS[0], STEPS[1], STEPS[1]];
const call = (version: number, { stale = false, ...more } = {}) => ({
  org,
  outcome: 'ok',
  answer: { prompt: `write ${version - 1}`, version, stale },
  ...AFTERWARDS,
  ...more,
});
/** An answer that ignores the restriction, and is marked stale. */
const probe = (kind: Probe['kind'], more: Partial<Probe> = {}): Probe => ({
  org,
  kind,
  subject: SUBJECTS[kind],
  outcome: 'ok',
  answer: { text: SUBJECTS[kind], stale: true },
  ...AFTERWARDS,
  ...more,
});
const refusal = (outcome: string) => ({ outcome, answer: undefined });
const create = (subject: string, outcome: string, span = AFTERWARDS): Write => ({
  org,
  kind: 'create',
  subject,
  token: 'another',
  outcomes: [outcome],
  ...span,
});
const rewrite = (values: string[], index: number, from: string, to: string) =>
  (values[index] = values[index].replace(from, to));

function findingsAfter(plant: (recording: Recording) => unknown, steps = STEPS) {
  const recording = recordingOf(steps);
  plant(recording);
  return check(recording).map(({ rule, detail, isExcused }) => `${isExcused ? 'excused' : rule}/${detail}`);
}

it('passes repeats, true refusals and undecided writes', () => {
  const harmless = ({ topics, writes, hooks: [{ accepted }] }: Recording) => {
    accepted.splice(4, 0, accepted[2], accepted[3]);
    for (const [values] of Object.values(topics)) values.push(values[2]);
    writes.push(create('echo', 'slug_taken'), create('e', 'quota_exceeded'), create('f', 'no_answer'));
    Object.assign(writes[1], { outcomes: ['outcome_unknown', 'unavailable'], seq: undefined });
  };
  expect(findingsAfter(harmless)).toEqual([]);
});

it('passes an old answer that is marked, or that raced with the write', () => {
  const harmless = ({ calls }: Recording) => calls.push(call(3), call(1, { stale: true }), call(2, during(4)));
  expect(findingsAfter(harmless, TWO_EDITS)).toEqual([]);
});

it('passes a restriction that is obeyed, refused for now, or raced with', () => {
  const harmless = ({ probes, restrictions }: Recording) =>
    probes.push(
      probe('revocation', refusal('unauthenticated')),
      probe('term', { answer: { text: '[PROJECT_1]', stale: false } }),
      ...restrictions.flatMap(({ kind, seq }) => [probe(kind, refusal('unavailable')), probe(kind, during(seq))]),
    );
  expect(findingsAfter(harmless)).toEqual([]);
});

it.each<[string, (recording: Recording) => unknown, Step[]?]>([
  ['writes/acknowledged and lost', ({ topics }) => topics.journal[0].splice(STEPS.length)],
  ['writes/applied twice', ({ writes }) => writes.pop(), [...STEPS, ['delete', 'id-4'], ...STEPS.slice(3, 5)]],
  ['writes/acknowledged with the event of another', ({ writes }) => writes.push({ ...writes[4], token: 'another' })],
  [
    'writes/refused and applied',
    ({ writes }) => Object.assign(writes[1], { outcomes: ['unavailable'], seq: undefined }),
  ],
  ['writes/unexpected answer', ({ writes }) => writes.push(create('e', 'internal'))],
  ['writes/commit 3 of acme does not follow', ({ topics }) => topics.journal[0].splice(1, 1)],
  ['slugs and quota/over quota', () => {}, [...STEPS, ['create', 'id-5', 'e']]],
  ['slugs and quota/slug given twice', () => {}, [STEPS[0], ['create', 'id-2', 'echo']]],
  ['slugs and quota/refused for no reason', ({ writes }) => writes.push(create('e', 'quota_exceeded', during(3)))],
  ['slugs and quota/refused on an old state', ({ writes }) => writes.push(create('c', 'slug_taken'))],
  ['freshness/stale and not marked', ({ calls }) => calls.push(call(2)), TWO_EDITS],
  ['freshness/older than Skillog-Min-Seq', ({ calls }) => calls.push(call(2, { stale: true, minSeq: 4 })), TWO_EDITS],
  ['freshness/a prompt that the journal lacks', ({ calls }) => calls.push(call(4)), TWO_EDITS],
  ['freshness/unexpected answer', ({ calls }) => calls.push({ org, outcome: 'unknown_command', ...AFTERWARDS })],
  ['restrictions/ignores a revocation', ({ probes }) => probes.push(probe('revocation'))],
  ['restrictions/ignores a term', ({ probes }) => probes.push(probe('term'))],
  ['restrictions/acknowledged and lost', ({ topics }) => topics.journal[0].pop()],
  ['restrictions/unexpected answer', ({ probes }) => probes.push(probe('term', refusal('unauthenticated')))],
  [
    'restrictions/a good key was called unknown',
    ({ probes }) => probes.push(probe('revocation', { ...refusal('unauthenticated'), ...during(3) })),
  ],
  ['model/differs from the fold', ({ topics }) => rewrite(topics.model[0], 2, 'write 1', 'write 0')],
  ['model/differs from the fold', ({ topics }) => rewrite(topics.model[0], 3, '"current":2', '"current":1')],
  ['model/ends before the journal', ({ topics }) => topics.model[0].splice(3, 1)],
  ['model/an instance differs', ({ views }) => views[0].skills.pop()],
  ["model/a registry's history differs", ({ views }) => (views[0].events = [])],
  ['events/skips an event', ({ topics }) => topics.events[0].splice(3, 1)],
  ['events/lacks the last event', ({ topics }) => topics.events[0].pop()],
  ['events/not in the journal', ({ topics }) => rewrite(topics.events[0], 2, 'write 1', 'a lost race')],
  ['webhooks/skips an event', ({ hooks }) => hooks[0].accepted.shift()],
  ['webhooks/skips an event', ({ hooks }) => hooks[0].accepted.splice(2, 1)],
  ['webhooks/skips an event', ({ hooks: [{ accepted }] }) => accepted.splice(2, 2, accepted[3], accepted[2])],
  ['webhooks/lacks the last event', ({ hooks }) => hooks[0].accepted.pop()],
  ['webhooks/not in the journal', ({ hooks }) => (hooks[0].accepted[1].data.template = 'a lost race')],
  ["webhooks/not its commit's hash", ({ hooks: [{ accepted }] }) => (accepted[1].commithash = accepted[0].commithash)],
])('catches %s', (finding, plant, steps) => {
  expect(findingsAfter(plant, steps)).toContainEqual(expect.stringContaining(finding));
});

it('catches an edit that was applied twice', () => {
  const plant = ({ topics: { journal } }: Recording) => {
    const [first, second] = ['write 1', 'write 2'].map((template) => JSON.stringify({ template }));
    rewrite(journal[0], 3, second, first);
    rewrite(journal[0], 3, hash('sha256', second), hash('sha256', first));
  };
  expect(findingsAfter(plant, TWO_EDITS)).toContainEqual(expect.stringMatching(/applied twice.*"write 1"/));
});

it('excuses an unmarked old answer only beside a cut-off broker, and only without Skillog-Min-Seq', () => {
  const plant = ({ calls, cutOffs }: Recording) => {
    cutOffs.push(AFTERWARDS);
    calls.push(call(2), call(2, during(101)), call(2, { minSeq: 4 }));
  };
  const rules = findingsAfter(plant, TWO_EDITS).map((finding) => finding.split('/')[0]);
  expect(rules).toEqual(['excused', 'freshness', 'freshness']);
});

it('lets an answer ignore a restriction only while Kafka is down, and only if it is marked stale', () => {
  const unmarked = { answer: { text: SUBJECTS.term, stale: false } };
  const findingsOf = (more: Partial<Probe>) =>
    findingsAfter(({ probes, outages }) => {
      outages.push(AFTERWARDS);
      probes.push(probe('term', more));
    }).map((finding) => finding.split(':')[0]);
  const caught = ['restrictions/ignores a term'];
  expect([{}, unmarked, during(101)].map(findingsOf)).toEqual([[], caught, caught]);
});
