import { type Placement, placementKey } from './placement.js';
import { type KeyRow, ONLY, type Row, type SkillRow, type Table, type Tables } from './rows.js';

const NO_SKILLS: ReadonlyMap<string, SkillRow> = new Map();

/**
 * One org's rows, indexed for the questions that a call asks. The registry and the projector fill it from events, and
 * the invocation service from the model, so all three answer through the same rules.
 */
export class OrgState {
  private readonly tables = new Map<Table, Map<string, unknown>>();
  private readonly keysByHash = new Map<string, KeyRow>();
  private readonly skillsByPlacement = new Map<string, Map<string, SkillRow>>();
  private undo: Row[] | undefined;

  constructor(readonly id: string) {}

  get seq(): number {
    return this.get('position')?.seq ?? 0;
  }

  get<T extends Table>(table: T, key = ONLY): Tables[T] | undefined {
    return this.rowsOf(table).get(key);
  }

  all<T extends Table>(table: T): Tables[T][] {
    return [...this.rowsOf(table).values()];
  }

  keyWithHash(hash: string): KeyRow | undefined {
    return this.keysByHash.get(hash);
  }

  /** By slug. */
  skillsAt(placement: Placement): ReadonlyMap<string, SkillRow> {
    return this.skillsByPlacement.get(placementKey(placement)) ?? NO_SKILLS;
  }

  apply(rows: readonly Row[]): void {
    for (const row of rows) {
      if (row.table === 'skills') this.indexSkill(this.get('skills', row.key), row.value);
      if (row.table === 'keys') this.indexKey(this.get('keys', row.key), row.value);
      const table = this.rowsOf(row.table);
      this.undo?.push({ ...row, value: table.get(row.key) ?? null } as Row);
      if (row.value === null) table.delete(row.key);
      else table.set(row.key, row.value);
    }
  }

  /**
   * Runs `work`, then takes back every row that it applied. This lets a command see the effects of earlier ones in
   * its commit without a copy of the org. `work` must be synchronous, so that nobody else sees those effects.
   */
  tentatively<R>(work: () => R): R {
    const undo: Row[] = [];
    this.undo = undo;
    try {
      return work();
    } finally {
      this.undo = undefined;
      this.apply(undo.reverse());
    }
  }

  private rowsOf<T extends Table>(table: T): Map<string, Tables[T]> {
    let rows = this.tables.get(table);
    if (rows === undefined) this.tables.set(table, (rows = new Map()));
    return rows as Map<string, Tables[T]>;
  }

  private indexKey(before: KeyRow | undefined, after: KeyRow | null): void {
    if (before) this.keysByHash.delete(before.hash);
    if (after) this.keysByHash.set(after.hash, after);
  }

  private indexSkill(before: SkillRow | undefined, after: SkillRow | null): void {
    if (before) this.skillsByPlacement.get(placementKey(before))?.delete(before.slug);
    if (!after) return;
    const key = placementKey(after);
    const skills = this.skillsByPlacement.get(key) ?? new Map<string, SkillRow>();
    this.skillsByPlacement.set(key, skills.set(after.slug, after));
  }
}
