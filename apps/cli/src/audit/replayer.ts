import type { Skill } from '#api';
import { evolve, isVersionEvent, OrgState, readEvent, viewSkill } from '#domain';
import { type Commit, erasuresOf, FORMAT, type JournalEvent } from '#journal';
import { Approvals, type Served } from './approvals.js';

type Named = Pick<Skill, 'id' | 'slug'>;

const bySlug = (a: Named, b: Named) => (`${a.slug} ${a.id}` < `${b.slug} ${b.id}` ? -1 : 1);

/** Folds an export's events up to a `seq`, which may lie inside a commit. */
export class Replayer {
  /** The first event that this version cannot apply. */
  obstacle: { seq: number; reason: string } | undefined;
  private state: OrgState | undefined;
  /** For each live skill, the event that gave it its version. */
  private readonly versions = new Map<unknown, JournalEvent>();
  private readonly approvals = new Approvals();

  constructor(private readonly at: number) {}

  apply({ org, format, n, events }: Commit, bodies: (Buffer | undefined)[]): void {
    const state = (this.state ??= new OrgState(org));
    events.forEach((event, i) => {
      if (this.obstacle) return;
      if (event.seq > this.at) this.applyErasure(state, event);
      else if (format <= FORMAT) this.fold(state, event, bodies[i]?.toString());
      else this.obstacle = { seq: event.seq, reason: `commit ${n} is in format ${format}, which is newer than this` };
    });
  }

  /** The live skills, in the order of `GET /api/skills`. */
  skills(): Skill[] {
    const { state } = this;
    const skills = state?.all('skills').map((skill) => viewSkill(state, skill)) ?? [];
    return skills.sort(bySlug);
  }

  /** What a call of each live skill got, in the order of `skills`. It is undefined if the org has had no rule and no review. */
  served(): Served[] | undefined {
    const { state, approvals } = this;
    if (!state || !approvals.isUsed) return undefined;
    return state
      .all('skills')
      .toSorted(bySlug)
      .map((skill) => approvals.served(state, skill));
  }

  private fold(state: OrgState, stored: JournalEvent, bodyLine: string | undefined): void {
    const event = readEvent(stored, bodyLine);
    if ('halt' in event) {
      this.obstacle = { seq: stored.seq, reason: `${event.reason} (${stored.type})` };
      return;
    }
    state.apply(evolve(state, event));
    this.approvals.apply(state, event);
    if (isVersionEvent(event)) this.versions.set(event.data.skillId, stored);
    else if (event.type === 'SkillTombstoned') this.versions.delete(event.data.skillId);
  }

  /** Hides erased text, which an export taken during the erasure can still hold. */
  private applyErasure(state: OrgState, event: JournalEvent): void {
    const version = this.versions.get(event.data.skillId);
    if (version?.body !== undefined && erasuresOf(event).includes(version.body)) this.fold(state, version, undefined);
  }
}
