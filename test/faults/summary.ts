import type { Finding } from './checker.js';
import { historiesOf } from './history.js';
import type { Recording } from './recording.js';
import { type Fault, nameOf } from './schedule.js';

function tally(names: string[]) {
  const counts: Record<string, number> = {};
  for (const name of names.toSorted()) counts[name] = (counts[name] ?? 0) + 1;
  return counts;
}

export function summaryOf(
  faults: Fault[],
  restarts: string[],
  { writes, calls, restrictions, probes, topics, hooks }: Recording,
  findings: Finding[],
) {
  const { histories, superseded } = historiesOf(topics.journal);
  const callsWhere = (hasMinSeq: boolean) =>
    tally(
      calls
        .filter(({ minSeq }) => (minSeq !== undefined) === hasMinSeq)
        .map(({ outcome, answer }) => (answer?.stale ? 'marked stale' : outcome)),
    );
  const delivered = hooks.flatMap(({ accepted }) => accepted.map(({ id }) => id));
  const distinct = new Set(delivered).size;
  return {
    faults: tally(faults.map(nameOf)),
    restarts: tally(restarts),
    writes: tally(writes.map(({ outcomes }) => outcomes.at(-1))),
    retriesAfter: tally(writes.flatMap(({ outcomes }) => outcomes.slice(0, -1))),
    callsWithMinSeq: callsWhere(true),
    callsWithout: callsWhere(false),
    restrictions: tally(restrictions.map(({ kind }) => kind)),
    probes: tally(probes.map(({ kind, outcome, answer }) => `${kind}: ${answer?.stale ? 'marked stale' : outcome}`)),
    acceptedEvents: [...histories.values()].flat().length,
    supersededCommits: superseded,
    webhooks: { events: distinct, repeats: delivered.length - distinct },
    records: Object.fromEntries(Object.entries(topics).map(([topic, values]) => [topic, values.flat().length])),
    findings: tally(findings.map(({ detail, isExcused }) => `${isExcused ? 'excused: ' : ''}${detail.split(':')[0]}`)),
  };
}
