import { setImmediate } from 'node:timers/promises';
import type { Page, PageQuery, Skill } from '#api';
import { approvalsNeeded, calledVersion, type OrgState } from '#domain';
import { type Bounds, decodeCursor, encodeCursor, pageOf, takePage } from '#http';
import type { Query, SkillText } from './query.js';
import { keyOf, TextIndex } from './text-index.js';

/** How long indexing may keep other requests waiting. */
const SLICE_MS = 5;

/** An index is built anew once its removed texts outnumber both this and its present ones. */
const MAX_GAPS = 1000;

interface PageRequest<T> extends Pick<PageQuery, 'cursor'>, Bounds<T> {
  /** Gives the item for a matching skill's id, or undefined if the caller is not to get it. */
  select: (id: string) => T | undefined;
  /** Puts every slug that starts with `q` first, and not only the one that equals it. */
  completesSlug?: boolean;
}

/**
 * Searches one org's skills. It is built by the first search, so a start pays nothing for it.
 * A write only marks a skill as changed, and the next search reads what the org then holds. So a
 * search is exact, and rows that were applied tentatively never reach the index.
 */
export class SkillIndex {
  private static readonly latest = new WeakMap<OrgState, SkillIndex>();
  private static readonly called = new WeakMap<OrgState, SkillIndex>();

  private texts: TextIndex | undefined;
  private changed = new Set<string>();
  private catchingUp: Promise<void> | undefined;

  /** The index of each skill's latest version, or its `live` one under a review rule, and of the builtins, which must never change. */
  static ofLatest(org: OrgState, builtins: readonly Skill[]): SkillIndex {
    if (!this.latest.has(org)) this.latest.set(org, new SkillIndex(org, 'latest', builtins));
    return this.latest.get(org) as SkillIndex;
  }

  /** The index of the version of each skill that a call gets. */
  static ofCalled(org: OrgState): SkillIndex {
    if (!this.called.has(org)) this.called.set(org, new SkillIndex(org, 'called', []));
    return this.called.get(org) as SkillIndex;
  }

  private constructor(
    private readonly org: OrgState,
    private readonly version: 'latest' | 'called',
    private readonly builtins: readonly Skill[],
  ) {
    org.onSkillChange((id) => {
      if (this.texts === undefined) return;
      this.changed.add(id);
      // An org that goes on writing after its last search must not collect ids forever.
      if (this.changed.size > 2 * (org.count('skills') + MAX_GAPS)) this.drop();
    });
  }

  /**
   * Does the indexing that `page` would have to do, in slices that let other requests through.
   * The org may change meanwhile, so check the caller's access again afterwards.
   */
  async prepare(query: Query): Promise<void> {
    if (query.isEmpty) return;
    if (this.texts && this.texts.gaps > Math.max(this.texts.size, MAX_GAPS)) this.drop();
    if (this.catchingUp === undefined && this.update(SLICE_MS)) return;
    await (this.catchingUp ??= this.catchUp());
  }

  /** One page of the matches, best first. An empty query lists every skill by slug. */
  page<T>(query: Query, request: PageRequest<T>): Page<T> {
    const { cursor, select, completesSlug = false, limit, bytesOf, maxBytes } = request;
    const bounds = { limit, maxBytes, bytesOf: ({ item }: { item: T }) => bytesOf?.(item) ?? 0 };
    if (query.isEmpty) {
      const all = this.all().flatMap(({ id, slug }) => {
        const item = select(id);
        return item === undefined ? [] : { item, key: keyOf(slug, id) };
      });
      const { items, next } = pageOf(all, { cursor }, ({ key }) => key, bounds);
      return { items: items.map(({ item }) => item), next };
    }
    const { taken, hasMore } = takePage(this.find(query, completesSlug, decodeCursor(cursor), select), bounds);
    const last = hasMore ? taken.at(-1) : undefined;
    return { items: taken.map(({ item }) => item), next: last ? encodeCursor(last.key) : null };
  }

  private *find<T>(query: Query, completesSlug: boolean, after: string, select: PageRequest<T>['select']) {
    this.update(Infinity);
    const { slug } = query;
    const lead = completesSlug && slug !== '' ? slug : keyOf(slug, '');
    for (const { id, key } of this.texts?.find(query, lead, after) ?? []) {
      const item = select(id);
      if (item !== undefined) yield { item, key };
    }
  }

  private async catchUp(): Promise<void> {
    try {
      do await setImmediate();
      while (!this.update(SLICE_MS));
    } finally {
      this.catchingUp = undefined;
    }
  }

  /** Indexes changed skills for about this long, and says whether none is left. */
  private update(ms: number): boolean {
    const deadline = performance.now() + ms;
    if (this.texts === undefined) {
      this.texts = new TextIndex();
      this.changed = new Set(this.all().map(({ id }) => id));
    }
    for (const id of this.changed) {
      if (performance.now() > deadline) return false;
      this.texts.set(id, this.textOf(id));
      this.changed.delete(id);
    }
    return true;
  }

  private drop(): void {
    this.texts = undefined;
    this.changed.clear();
  }

  private all(): { id: string; slug: string }[] {
    return [...this.org.all('skills'), ...this.builtins];
  }

  private textOf(id: string): SkillText | undefined {
    const latest = this.org.get('skills', id);
    // Under a review rule, a search must not tell a viewer which words a draft has.
    const isCalled = latest && (this.version === 'called' || approvalsNeeded(this.org, latest) > 0);
    const skill = (isCalled ? calledVersion(this.org, latest) : undefined) ?? latest;
    if (skill === undefined) return this.builtins.find((builtin) => builtin.id === id);
    const { name, description, tags } = skill.content;
    return { slug: skill.slug, name, description, tags };
  }
}
