import type { Skill } from '#api';
import { evolve, isVersionEvent, OrgState, readEvent, viewSkill } from '#domain';
import { type Commit, erasuresOf, FORMAT, type JournalEvent } from '#journal';

/** Folds an export's events up to a `seq`, which may lie inside a commit. */
export class Replayer {
  /** The first event that this version cannot apply. */
  obstacle: { seq: number; reason: string } | undefined;
  private state: OrgState | undefined;
  /** For each live skill, the event that gave it its version. */
  private readonly versions = new Map<unknown, JournalEvent>();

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
    return skills.sort((a, b) => (`${a.slug} ${a.id}` < `${b.slug} ${b.id}` ? -1 : 1));
  }

  private fold(state: OrgState, stored: JournalEvent, bodyLine: string | undefined): void {
    const event = readEvent(stored, bodyLine);
    if ('halt' in event) {
      this.obstacle = { seq: stored.seq, reason: `${event.reason} (${stored.type})` };
      return;
    }
    state.apply(evolve(state, event));
    if (isVersionEvent(event)) this.versions.set(event.data.skillId, stored);
    else if (event.type === 'SkillTombstoned') this.versions.delete(event.data.skillId);
  }

  /** Hides erased text, which an export taken during the erasure can still hold. */
  private applyErasure(state: OrgState, event: JournalEvent): void {
    const version = this.versions.get(event.data.skillId);
    if (version?.body !== undefined && erasuresOf(event).includes(version.body)) this.fold(state, version, undefined);
  }
}
