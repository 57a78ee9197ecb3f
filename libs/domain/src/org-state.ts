import { caseless } from './names.js';
import { ownedBy, type Placement, placementKey } from './placement.js';
import {
  type FilePartRow,
  type KeyRow,
  type LabelRow,
  ONLY,
  type Row,
  type SkillRow,
  type Table,
  type Tables,
} from './rows.js';
import { Weight } from './weight.js';

const NONE: ReadonlyMap<string, never> = new Map<string, never>();

/**
 * One org's rows, indexed for the questions that a call asks. The registry and the projector fill it from events, and
 * the invocation service from the model, so all three answer through the same rules.
 */
export class OrgState {
  private readonly tables = new Map<Table, Map<string, unknown>>();
  private readonly keysByHash = new Map<string, KeyRow>();
  private readonly skillsByPlacement = new Map<string, Map<string, SkillRow>>();
  private readonly labelsBySkill = new Map<string, Map<string, LabelRow>>();
  private readonly partsByFile = new Map<string, Map<string, FilePartRow>>();
  private readonly userIdsByCaseless = new Map<string, Map<string, string>>();
  private readonly skillListeners: ((skillId: string) => void)[] = [];
  /** Kept only once asked for, so that reading a journal weighs nothing. */
  private weighed: Weight | undefined;
  private undo: Row[] | undefined;

  constructor(readonly id: string) {}

  get seq(): number {
    return this.get('position')?.seq ?? 0;
  }

  /** What the rows count against the org's capacity. */
  get weight(): number {
    return (this.weighed ??= new Weight((table) => this.all(table))).bytes;
  }

  get<T extends Table>(table: T, key = ONLY): Tables[T] | undefined {
    return this.rowsOf(table).get(key);
  }

  all<T extends Table>(table: T): Tables[T][] {
    return [...this.rowsOf(table).values()];
  }

  count(table: Table): number {
    return this.rowsOf(table).size;
  }

  /** Every row. Applying these to an empty state gives this one. */
  rows(): Row[] {
    return [...this.tables].flatMap(([table, rows]) =>
      Array.from(rows, ([key, value]) => ({ table, key, value }) as Row),
    );
  }

  keyWithHash(hash: string): KeyRow | undefined {
    return this.keysByHash.get(hash);
  }

  /** By slug. */
  skillsAt(placement: Placement): ReadonlyMap<string, SkillRow> {
    return this.skillsByPlacement.get(placementKey(placement)) ?? NONE;
  }

  /** By label. */
  labelsOf(skillId: string): ReadonlyMap<string, LabelRow> {
    return this.labelsBySkill.get(skillId) ?? NONE;
  }

  /** The stored parts of the file with this hash, by where they start. */
  partsOf(sha256: string): ReadonlyMap<string, FilePartRow> {
    return this.partsByFile.get(sha256) ?? NONE;
  }

  /** The ids of members, former members and owners of personal skills that equal this one, letter case aside, sorted. */
  spellingsOf(userId: string): string[] {
    return [...(this.userIdsByCaseless.get(caseless(userId)) ?? NONE).keys()].sort();
  }

  /**
   * Tells `listener` of each skill whose row, labels or review rule are about to change. The change may be
   * tentative, so the listener should note the id, and read the skill later.
   */
  onSkillChange(listener: (skillId: string) => void): void {
    this.skillListeners.push(listener);
  }

  apply(rows: readonly Row[]): void {
    for (const row of rows) {
      if (row.table === 'skills') this.indexSkill(this.get('skills', row.key), row.value);
      if (row.table === 'keys') this.indexKey(this.get('keys', row.key), row.value);
      if (row.table === 'labels') this.indexLabel(this.get('labels', row.key), row.value);
      if (row.table === 'fileParts') this.indexPart(this.get('fileParts', row.key), row.value);
      if (row.table === 'reviewRules') for (const id of this.rowsOf('skills').keys()) this.announce(id);
      const table = this.rowsOf(row.table);
      if (this.undo !== undefined || this.weighed !== undefined) {
        const replaced = { ...row, value: table.get(row.key) ?? null } as Row;
        this.undo?.push(replaced);
        this.weighed?.count(row, 1);
        this.weighed?.count(replaced, -1);
      }
      if (row.value === null) table.delete(row.key);
      else table.set(row.key, row.value);
      if (row.table === 'members' || row.table === 'removals') this.indexUser(row.key);
    }
  }

  /**
   * Runs `work`, then takes back every row that it applied. This lets a command see the effects of earlier ones in
   * its commit without a copy of the org. `work` must be synchronous, so that nobody else sees those effects.
   */
  tentatively<R>(work: () => R): R {
    const outer = this.undo;
    const undo: Row[] = [];
    this.undo = undo;
    try {
      return work();
    } finally {
      this.undo = undefined;
      this.apply(undo.reverse());
      this.undo = outer;
    }
  }

  private rowsOf<T extends Table>(table: T): Map<string, Tables[T]> {
    let rows = this.tables.get(table);
    if (rows === undefined) this.tables.set(table, (rows = new Map<string, unknown>()));
    return rows as Map<string, Tables[T]>;
  }

  private indexKey(before: KeyRow | undefined, after: KeyRow | null): void {
    if (before) this.keysByHash.delete(before.hash);
    if (after) this.keysByHash.set(after.hash, after);
  }

  private indexSkill(before: SkillRow | undefined, after: SkillRow | null): void {
    this.announce((after ?? before)?.id);
    const staysPut = before && after?.slug === before.slug && placementKey(after) === placementKey(before);
    if (before && !staysPut) unfile(this.skillsByPlacement, placementKey(before), before.slug);
    if (after) file(this.skillsByPlacement, placementKey(after), after.slug, after);
    if (before?.ownerId === after?.ownerId) return;
    for (const ownerId of [before?.ownerId, after?.ownerId]) if (ownerId != null) this.indexUser(ownerId);
  }

  private indexUser(id: string): void {
    const isKnown = this.get('members', id) ?? this.get('removals', id) ?? this.skillsAt(ownedBy(id)).size > 0;
    if (isKnown) file(this.userIdsByCaseless, caseless(id), id, id);
    else unfile(this.userIdsByCaseless, caseless(id), id);
  }

  private indexPart(before: FilePartRow | undefined, after: FilePartRow | null): void {
    if (before) unfile(this.partsByFile, before.sha256, String(before.start));
    if (after) file(this.partsByFile, after.sha256, String(after.start), after);
  }

  private indexLabel(before: LabelRow | undefined, after: LabelRow | null): void {
    this.announce((after ?? before)?.skillId);
    if (before && !after) unfile(this.labelsBySkill, before.skillId, before.label);
    if (after) file(this.labelsBySkill, after.skillId, after.label, after);
  }

  private announce(skillId: string | undefined): void {
    if (skillId !== undefined) for (const listener of this.skillListeners) listener(skillId);
  }
}

function file<T>(index: Map<string, Map<string, T>>, group: string, key: string, value: T): void {
  index.set(group, (index.get(group) ?? new Map<string, T>()).set(key, value));
}

function unfile(index: Map<string, Map<string, unknown>>, group: string, key: string): void {
  const entries = index.get(group);
  if (entries?.delete(key) && entries.size === 0) index.delete(group);
}
