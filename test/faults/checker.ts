import { isDeepStrictEqual } from 'node:util';
import { historiesOf, type LiveSkill, type Moment } from './history.js';
import type { PublishedEvent, Recording, Skill, Span, Write } from './recording.js';

export interface Finding {
  rule: 'writes' | 'slugs and quota' | 'freshness' | 'restrictions' | 'model' | 'events' | 'webhooks';
  detail: string;
  /** An old answer, to a request without `Skillog-Min-Seq`, while a broker was cut off. Skillog allows for these. */
  isExcused?: boolean;
}

type Histories = Map<string, Moment[]>;
type Complaint = Omit<Finding, 'rule'>;

/** After these, an attempt may or may not take effect. */
const UNDECIDED = ['no_answer', 'outcome_unknown'];
const EXPECTED = {
  create: ['slug_taken', 'quota_exceeded'],
  edit: [],
  delete: ['not_found'],
  call: [],
  revocation: ['unauthenticated'],
  term: [],
};

export function check(recording: Recording): Finding[] {
  const { histories, broken } = historiesOf(recording.topics.journal);
  const under = (rule: Finding['rule'], complaints: Iterable<Complaint>) =>
    [...complaints].map((complaint) => ({ rule, ...complaint }));
  return [
    ...under('writes', [...broken.map((detail) => ({ detail })), ...checkWrites(recording, histories)]),
    ...under('slugs and quota', [...checkLimits(histories), ...checkRefusals(recording, histories)]),
    ...under('freshness', checkCalls(recording, histories)),
    ...under('restrictions', checkProbes(recording, histories)),
    ...under('model', checkModel(recording, histories)),
    ...under('events', checkEvents(recording, histories)),
    ...under('webhooks', checkHooks(recording, histories)),
  ];
}

const about = (what: string, subject: object, isExcused?: boolean): Complaint => ({
  detail: `${what}: ${JSON.stringify(subject)}`,
  isExcused,
});

const isExpected = (kind: keyof typeof EXPECTED, outcome: string) =>
  ['ok', 'unavailable', ...UNDECIDED, ...EXPECTED[kind]].includes(outcome);

const overlaps = (spans: Span[], { start, end }: Span) => spans.some((span) => span.start <= end && start <= span.end);

/** The highest `seq` of the org that any client had been given before a request began. */
const floorOf = (writes: Write[], { org, start }: Span & { org: string }) =>
  writes.reduce(
    (floor, write) => (write.org === org && write.end < start ? Math.max(floor, write.seq ?? 0) : floor),
    0,
  );

function* checkWrites({ writes }: Recording, histories: Histories) {
  const acknowledged = new Set<string>();
  for (const write of writes) {
    const { org, kind, subject, token, outcomes, seq } = write;
    const effects = (histories.get(org) ?? []).filter(({ type, skillId, template }) =>
      kind === 'delete' ? type === 'SkillTombstoned' && skillId === subject : template === token,
    );
    if (!outcomes.every((outcome) => isExpected(kind, outcome))) yield about('unexpected answer', write);
    if (effects.length > 1) yield about('applied twice', write);
    if (seq !== undefined) {
      if (!effects.some((effect) => effect.seq === seq)) yield about('acknowledged and lost', write);
      if (acknowledged.has(`${org} ${seq}`)) yield about('acknowledged with the event of another write', write);
      acknowledged.add(`${org} ${seq}`);
    } else if (kind !== 'delete' && effects.length > 0 && !outcomes.some((outcome) => UNDECIDED.includes(outcome))) {
      yield about('refused and applied', write);
    }
  }
}

function* checkLimits(histories: Histories) {
  for (const [org, history] of histories) {
    for (const { seq, skills, limit } of history) {
      if (skills.length > limit) yield about('over quota', { org, seq });
      if (new Set(skills.map(({ slug }) => slug)).size < skills.length) yield about('slug given twice', { org, seq });
    }
  }
}

/** A refusal must have been true of some state that the org had while the request was under way. */
function* checkRefusals({ writes, cutOffs }: Recording, histories: Histories) {
  for (const write of writes) {
    const isTrueOf = {
      slug_taken: ({ skills }: Moment) => skills.some(({ slug }) => slug === write.subject),
      quota_exceeded: ({ skills, limit }: Moment) => skills.length === limit,
      not_found: ({ skills }: Moment) => skills.every(({ id }) => id !== write.subject),
    }[write.outcomes.at(-1)];
    if (!isTrueOf) continue;
    const grounds = (histories.get(write.org) ?? []).filter((moment) => moment.time <= write.end && isTrueOf(moment));
    if (grounds.length === 0) yield about('refused for no reason', write);
    else if (grounds.at(-1).seq < floorOf(writes, write)) {
      yield about('refused on an old state', write, overlaps(cutOffs, write));
    }
  }
}

function* checkCalls({ writes, calls, cutOffs }: Recording, histories: Histories) {
  for (const call of calls) {
    const { org, outcome, answer, minSeq } = call;
    if (!isExpected('call', outcome)) yield about('unexpected answer', call);
    if (!answer) continue;
    const seen = histories
      .get(org)
      ?.findLast(({ skills }) => skills[0]?.version === answer.version && skills[0]?.template === answer.prompt);
    if (!seen) yield about('a prompt that the journal lacks', call);
    else if (seen.seq < (minSeq ?? 0)) yield about('older than Skillog-Min-Seq', call);
    else if (!answer.stale && seen.seq < floorOf(writes, call)) {
      yield about('stale and not marked', call, !minSeq && overlaps(cutOffs, call));
    }
  }
}

/**
 * No answer may ignore a revocation or a term that was acknowledged before its call. Marking it stale is enough only
 * while Kafka itself is down, because the service can then not read the journal.
 */
function* checkProbes({ restrictions, probes, outages, cutOffs }: Recording, histories: Histories) {
  for (const restriction of restrictions) {
    const { org, seq, subject } = restriction;
    if (!histories.get(org)?.[seq - 1]?.restricts.includes(subject)) yield about('acknowledged and lost', restriction);
  }
  const acknowledgedAt = new Map(restrictions.map(({ subject, end }) => [subject, end]));
  for (const probe of probes) {
    const { org, kind, subject, outcome, answer, start, end } = probe;
    if (!isExpected(kind, outcome)) yield about('unexpected answer', probe);
    const isGround = ({ restricts, time }: Moment) => restricts.includes(subject) && time <= end;
    if (outcome === 'unauthenticated' && !histories.get(org)?.some(isGround)) {
      // A model that cannot be brought up to date may lack a new key.
      if (!overlaps(outages, probe)) yield about('a good key was called unknown', probe);
    }
    const isIgnored = answer && (kind === 'revocation' || answer.text.includes(subject));
    if (!isIgnored || start <= (acknowledgedAt.get(subject) ?? Infinity)) continue;
    if (answer.stale && overlaps(outages, probe)) continue;
    yield about(`ignores a ${kind}`, probe, overlaps(cutOffs, probe));
  }
}

const byId = <T extends Skill>(skills: T[]) => skills.toSorted((a, b) => a.id.localeCompare(b.id));

/** The model must equal the fold after each of its records, and every instance must hold the last. */
function* checkModel({ topics, views }: Recording, histories: Histories) {
  const orgs = new Map<string, { seq: number; quota: number; skills: Map<string, LiveSkill> }>();
  for (const [partition, values] of topics.model.entries()) {
    let next = 0;
    for (const { offset, org, rows } of values.map((value) => JSON.parse(value))) {
      if (offset !== next) continue;
      next++;
      if (rows.length === 0) continue;
      const model = orgs.get(org) ?? { seq: 0, quota: 0, skills: new Map() };
      orgs.set(org, model);
      for (const { table, key, value } of rows) {
        if (table === 'position') model.seq = value.seq;
        else if (table === 'quota') model.quota = value.current;
        else if (table === 'skills' && value === null) model.skills.delete(key);
        else if (table === 'skills') {
          model.skills.set(key, {
            id: key,
            slug: value.slug,
            version: value.version,
            template: value.content.template,
          });
        }
      }
      const skills = histories.get(org)?.[model.seq - 1]?.skills;
      if (model.quota !== skills?.length || !isDeepStrictEqual(byId([...model.skills.values()]), byId(skills))) {
        yield about('differs from the fold', { org, partition, offset });
      }
    }
  }
  for (const [org, history] of histories) {
    if (orgs.get(org)?.seq !== history.length) yield about('ends before the journal', { org });
  }
  for (const view of views) {
    const skills = histories.get(view.org)?.at(-1).skills ?? [];
    const expected = skills.map(({ template, ...skill }) => skill);
    if (view.quota !== skills.length || !isDeepStrictEqual(byId(view.skills), byId(expected))) {
      yield about('an instance differs from the fold', view);
    }
    const events = histories.get(view.org)?.map(({ seq, type, template }) => [seq, type, template]);
    if (view.events && !isDeepStrictEqual(view.events, events)) {
      yield about("a registry's history differs from the journal", { instance: view.instance, org: view.org });
    }
  }
}

/**
 * Repeats are allowed. A consumer that drops each `seq` it has seen must be left with the org's events that follow
 * `after`, in order.
 */
function* checkStream(org: string, history: Moment[], events: PublishedEvent[], after = 0) {
  let highest = after;
  for (const event of events) {
    const { id, seq, type, data } = event;
    const moment = history[seq - 1];
    if (id !== `${org}:${seq}` || type !== moment?.type || data.template !== moment.template) {
      yield about('not in the journal', event);
    }
    if (seq > highest + 1) yield about('skips an event', event);
    highest = Math.max(highest, seq);
  }
  if (highest < history.length) yield about('lacks the last event', { org });
}

function* checkEvents({ topics }: Recording, histories: Histories) {
  const events: PublishedEvent[] = topics.events.flat().map((value) => JSON.parse(value));
  for (const org of new Set([...histories.keys(), ...events.map((event) => event.org)])) {
    const own = events.filter((event) => event.org === org);
    yield* checkStream(org, histories.get(org) ?? [], own);
  }
}

function* checkHooks({ hooks }: Recording, histories: Histories) {
  for (const { org, after, accepted } of hooks) {
    const history = histories.get(org) ?? [];
    yield* checkStream(org, history, accepted, after);
    for (const event of accepted) {
      if (event.commithash !== history[event.seq - 1]?.commitHash) yield about("not its commit's hash", event);
    }
  }
}
