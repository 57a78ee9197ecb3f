import type { JsonObject } from '#api';
import {
  type DomainEvent,
  evolve,
  OrgState,
  type Past,
  type Placement,
  readEvent,
  type ReviewEventType,
  type Stamp,
  VERSION_EVENT_TYPES,
  type VersionEvent,
  viewEvent,
} from '#domain';
import { encodeRecord, hashPrefix, type JournalEvent } from '#journal';
import { keyOf } from './event-table.js';
import type { History, PastEvent } from './history.js';
import { subjectNamedBy } from './subjects.js';

const IS_VERSION = `type IN ('${VERSION_EVENT_TYPES.join("', '")}')`;

export interface EventSearch {
  /** Both exclusive. */
  after: number;
  before?: number;
  newestFirst?: boolean;
  limit: number;
  skillId?: string;
  /** A part of the slug of the event's skill. */
  q?: string;
  actor?: string;
  type?: string;
  /** Leaves out the parts of files, whose records are slow to read. */
  withoutFiles?: boolean;
}

export type DeletedSkill = Placement & { slug: string; id: string; version: number } & Stamp;

/** For an org that is running, and whose events have therefore all been read once before. */
export function typed({ event, bodyLine }: PastEvent): DomainEvent {
  const read = readEvent(event, bodyLine);
  if ('halt' in read) throw new Error(`A ${event.type} event cannot be read: ${read.reason}`);
  if (read.type === 'Ignored') throw new Error(`The event type ${event.type} is not declared`);
  return read;
}

/** The questions that are asked of one org's history. It is made for one moment, and not kept across an `await`. */
export class OrgHistory implements Past {
  constructor(
    private readonly history: History,
    private readonly org: string,
  ) {}

  version(skillId: string, version: number): VersionEvent | undefined {
    const [found] = this.ofSkill(skillId, `version = ? AND ${IS_VERSION}`, version);
    return found && (typed(found) as VersionEvent);
  }

  /** From the version after `after`, or before it if the newest are wanted first. */
  versions(skillId: string, after: number | undefined, newestFirst: boolean, limit: number): Iterable<PastEvent> {
    const range = newestFirst ? 'version < ? ORDER BY version DESC' : 'version > ? ORDER BY version';
    const from = after ?? (newestFirst ? Number.MAX_SAFE_INTEGER : 0);
    return this.ofSkill(skillId, `${IS_VERSION} AND ${range} LIMIT ?`, from, limit);
  }

  tombstone(skillId: string): DomainEvent<'SkillTombstoned'> | undefined {
    const [found] = this.ofSkill(skillId, `type = 'SkillTombstoned' ORDER BY seq DESC LIMIT 1`);
    return found && (typed(found) as DomainEvent<'SkillTombstoned'>);
  }

  /** Each skill that was ever deleted, as it was the last time, in the order of slug and id, from after this pair. */
  *everDeleted(slug: string, id: string): Generator<DeletedSkill> {
    // SQLite takes the other columns from the row that has the greatest `seq`.
    const sql = `SELECT slug, skill AS id, version, ownerId, workspaceId, actor, time, max(seq) AS seq FROM events
      WHERE org = ? AND slug IS NOT NULL AND (slug, skill) > (?, ?) GROUP BY slug, skill ORDER BY slug, skill LIMIT 500`;
    for (let last: { slug: string; id: string } | undefined = { slug, id }; last !== undefined;) {
      const found: DeletedSkill[] = this.history.rows(sql, this.org, last.slug, last.id);
      yield* found;
      last = found.at(-1);
    }
  }

  review(reviewId: string): DomainEvent<ReviewEventType>[] {
    const found = this.history.events('WHERE review = ? AND +org = ? ORDER BY seq', reviewId, this.org);
    return Array.from(found, (past) => typed(past) as DomainEvent<ReviewEventType>);
  }

  /** The reviews that were requested before a `seq`, newest first. */
  reviewsBefore(seq: number, limit: number, skillId: string | undefined): { id: string; seq: number }[] {
    const [clause, ...values] =
      skillId === undefined ? ['org = ?'] : ['skillKey = ? AND skill = ? AND +org = ?', keyOf(skillId), skillId];
    const sql = `SELECT review AS id, seq FROM events
      WHERE ${clause} AND type = 'ReviewRequested' AND seq < ? ORDER BY seq DESC LIMIT ?`;
    return this.history.rows(sql, ...values, this.org, seq, limit);
  }

  lostLabelSince(skillId: string, seq: number): boolean {
    return !this.search({ after: seq, limit: 1, skillId, type: 'LabelRemoved' }).next().done;
  }

  bodiesOf(skillId: string, version: number): string[] {
    const found = this.ofSkill(skillId, 'version = ?', version);
    return Array.from(found, ({ event, bodyLine }) => (bodyLine === undefined ? [] : (event.body ?? []))).flat();
  }

  countVersionsWith(sha256: string, limit: number): number {
    const sql = `SELECT 1 FROM listings WHERE file = ? AND org = ?
      AND NOT EXISTS (SELECT 1 FROM erased WHERE erased.org = listings.org AND hash = listings.body) LIMIT ?`;
    return this.history.rows(sql, hashPrefix(sha256), this.org, limit).length;
  }

  search(wanted: EventSearch) {
    const { after, before = Number.MAX_SAFE_INTEGER, newestFirst, limit, skillId, q, actor, type } = wanted;
    const filters = Object.entries({ actor, type }).flatMap(([column, value]) =>
      value === undefined ? [] : { clause: `${column} = ? AND`, values: [value] },
    );
    if (q !== undefined) {
      const clause = 'skill IN (SELECT id FROM subjects WHERE org = ? AND instr(slug, lower(?))) AND';
      filters.push({ clause, values: [this.org, q] });
    }
    if (wanted.withoutFiles) filters.push({ clause: `type != 'FilePartStored' AND`, values: [] });
    const order = newestFirst ? 'DESC' : 'ASC';
    const clauses = `${filters.map(({ clause }) => clause).join(' ')} seq > ? AND seq < ? ORDER BY seq ${order} LIMIT ?`;
    const values = [...filters.flatMap(({ values }) => values), after, before, limit];
    return skillId === undefined ? this.where(clauses, ...values) : this.ofSkill(skillId, clauses, ...values);
  }

  /** For an event that holds only its subject's id, the data of an earlier event that says what the subject is. */
  about(event: JournalEvent): JsonObject | undefined {
    const id = subjectNamedBy(event);
    if (id === undefined) return undefined;
    // A skill can move, so its last version says where it is.
    const [found] =
      event.data.skillId === id
        ? this.ofSkill(id, `${IS_VERSION} AND seq < ? ORDER BY seq DESC LIMIT 1`, event.seq)
        : this.where('seq = (SELECT min(seq) FROM subjects WHERE org = ? AND id = ?)', this.org, id);
    return found && viewEvent(found.event, undefined).data;
  }

  /** For each skill that is or was shared with followers, its latest such event, if that is after `after`. */
  latestShared(after: number, limit: number): { seq: number; skill: string }[] {
    const sql = `SELECT seq, skill FROM events AS this WHERE org = ? AND seq > ? AND shared AND NOT EXISTS (
      SELECT 1 FROM events INDEXED BY by_skill
      WHERE skillKey = this.skillKey AND skill = this.skill AND org = this.org AND seq > this.seq AND shared
    ) ORDER BY seq LIMIT ?`;
    return this.history.rows(sql, this.org, after, limit);
  }

  /** The last event dated at or before an ISO time in UTC. Those before it count too, whatever a wrong clock said. */
  seqAt(time: string): number {
    const sql = 'SELECT seq FROM events WHERE org = ? AND time <= ? ORDER BY seq DESC LIMIT 1';
    return this.history.rows<{ seq: number }>(sql, this.org, time)[0]?.seq ?? 0;
  }

  /**
   * The skills and labels as they were at `seq`. Each event carries all that it sets, so it is enough to fold the last
   * of each type for each skill and label, each skill's last move, and the review rules.
   */
  skillsAt(seq: number): OrgState {
    const state = new OrgState(this.org);
    const lasts = `SELECT max(seq) FROM events WHERE org = ? AND seq <= ? AND (skill IS NOT NULL OR type = 'ReviewRuleSet')
      GROUP BY coalesce(skill, seq), type, label, moved`;
    for (const past of this.where(`seq IN (${lasts}) ORDER BY seq`, this.org, seq))
      state.apply(evolve(state, typed(past)));
    return state;
  }

  /** The hash of the commit that holds this event. */
  hashAt(seq: number): string | undefined {
    const [found] = this.where('seq = ?', seq);
    return found?.record.hash;
  }

  /** The export's lines for the events after `seq`, until they make about `characters`, and the last `seq` in them. */
  exportAfter(seq: number, characters: number): { text: string; seq: number } {
    const chunk = { text: '', seq };
    for (const { record, event, bodyLine } of this.where('seq > ? ORDER BY seq LIMIT 200', seq)) {
      if (event === record.commit.events[0]) chunk.text += encodeRecord([record.line]);
      if (bodyLine !== undefined) chunk.text += encodeRecord([bodyLine]);
      chunk.seq = event.seq;
      if (chunk.text.length >= characters) break;
    }
    return chunk;
  }

  /** The plus sign keeps SQLite from walking through the org's events instead of the skill's. */
  private ofSkill(id: string, clauses: string, ...parameters: (string | number)[]) {
    const sql = `WHERE skillKey = ? AND skill = ? AND +org = ? AND ${clauses}`;
    return this.history.events(sql, keyOf(id), id, this.org, ...parameters);
  }

  private where(clauses: string, ...parameters: (string | number)[]) {
    return this.history.events(`WHERE org = ? AND ${clauses}`, this.org, ...parameters);
  }
}
