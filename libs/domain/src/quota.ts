// The two limits on an org's growth: its tier's number of skills, and its size in memory.
import { type FileEntry, type Quota, Refusal, type Tier } from '#api';
import { allFilesOf } from '#call';
import { evolve } from './evolve.js';
import type { DomainEvent } from './events.js';
import type { Caller } from './access.js';
import type { OrgState } from './org-state.js';
import { isOwnToDelete } from './scopes.js';

const MAX_SKILLS: Record<Tier, number | null> = { community: 3, enterprise: null };

/** A refusal lists at most this many skills, since a downgraded org may have thousands. */
const MAX_DELETABLE_LISTED = 100;

export function quotaOf(org: OrgState): Quota {
  const tier = org.get('org')?.tier ?? 'community';
  return { feature: 'max_skills', tier, current: org.get('quota')?.current ?? 0, limit: MAX_SKILLS[tier] };
}

/** Refuses a new custom skill if the quota is used up. No other change checks the quota. */
export function requireRoom(org: OrgState, caller: Caller): void {
  const { feature, tier, current, limit } = quotaOf(org);
  if (limit === null || current < limit) return;

  const deletable = org
    .all('skills')
    .filter((skill) => isOwnToDelete(org, caller, skill))
    .slice(0, MAX_DELETABLE_LISTED)
    .map(({ id, slug }) => ({ id, slug }));
  const deleting = deletable.length > 0 ? 'Delete one of yours (skillog delete SLUG)' : 'Ask an author to delete one';
  throw new Refusal(
    'quota_exceeded',
    `The ${tier} tier allows ${limit} skills (${feature}), and this org has ${current}. ${deleting}, ` +
      `or have the operator lift the limit: skillog org set-tier ${org.id} enterprise`,
    { feature, tier, limit, current, deletable },
  );
}

/** Limits an org's current state, whatever its tier, because every instance holds it in memory. */
export class Capacity {
  constructor(private readonly mib: number) {}

  /** Refuses a command that would add to a full org, or whose files do not fit. A larger journal still opens. */
  require(org: OrgState, events: readonly DomainEvent[]): void {
    const [before, limit] = [org.weight, this.mib * 2 ** 20];
    if (events.flatMap(filesListedBy).reduce((sum, { size }) => sum + size, before) < limit) return;
    const after = org.tentatively(() => {
      for (const event of events) org.apply(evolve(org, event));
      return org.weight;
    });
    if (after <= before || after < limit) return;
    throw new Refusal(
      'too_large',
      `This org has ${before < limit ? 'no room for these files in' : 'filled'} its ${this.mib} MiB. Delete skills, labels or keys, ` +
        'or ask the operator to raise --org-capacity.',
    );
  }
}

const filesListedBy = (event: DomainEvent): FileEntry[] =>
  'text' in event && 'template' in event.text ? allFilesOf(event.text) : [];
