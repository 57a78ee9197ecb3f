import { type FoldedText, foldText, type Query, type SkillText } from './query.js';
import { Ranking } from './ranking.js';
import { SubstringFilter } from './substring-filter.js';

/** A match. Matches are in the order of their keys, and a key depends on no other skill. */
export interface Hit {
  id: string;
  key: string;
}

interface Entry extends FoldedText {
  id: string;
  number: number;
  /** The slug and the id, by which equal scores are ordered. */
  key: string;
  source: SkillText;
}

/** A hit's key starts with its rank in four digits. Rank 0 is for the slugs that lead. */
const RANK_DIGITS = 4;
const LAST_RANK = 9999;

export const keyOf = (slug: string, id: string): string => [slug, id].join(' ');

/** Finds the matches of a query, best first, and does the work for later ones only when asked. */
export class TextIndex {
  private readonly byId = new Map<string, Entry>();
  /** The entries' numbers, in the order of their keys. */
  private readonly order: number[] = [];
  /** FlexSearch reads its whole index to remove a text, so a removed one only leaves a gap here. */
  private readonly byNumber: (Entry | undefined)[] = [];
  private readonly filter = new SubstringFilter();
  private readonly ranking = new Ranking();

  get size(): number {
    return this.byId.size;
  }

  get gaps(): number {
    return this.byNumber.length - this.size;
  }

  /** Adds or replaces a skill's text, or removes it if there is none. */
  set(id: string, source: SkillText | undefined): void {
    const before = this.byId.get(id);
    if (before && source && isSame(before.source, source)) return;
    if (before) {
      this.byId.delete(id);
      this.order.splice(this.positionOf(before.key), 1);
      this.byNumber[before.number] = undefined;
    }
    if (source === undefined) return;
    const { all, tags } = foldText(source);
    const entry = { id, number: this.byNumber.length, key: keyOf(source.slug, id), all, tags, source };
    this.byId.set(id, entry);
    this.order.splice(this.positionOf(entry.key), 0, entry.number);
    this.byNumber.push(entry);
    this.filter.add(entry.number, all);
    this.ranking.add(entry.number, source);
  }

  /** The hits whose keys come after `after`. Skills whose own key starts with `lead` come first. */
  *find(query: Query, lead: string, after: string): Generator<Hit> {
    const [firstRank, firstKey] = [Number(after.slice(0, RANK_DIGITS)), after.slice(RANK_DIGITS)];
    const leads = (entry: Entry) => entry.key.startsWith(lead);
    for (const [rank, entriesFrom] of this.ranks(query, lead)) {
      if (rank < firstRank) continue;
      const start = rank === firstRank ? firstKey : '';
      for (const entry of entriesFrom(start)) {
        if (entry.key <= start || (rank > 0 && leads(entry)) || !query.matchesFolded(entry)) continue;
        yield { id: entry.id, key: String(rank).padStart(RANK_DIGITS, '0') + entry.key };
      }
    }
  }

  /** Each rank that has candidates, with a way to read them in order, skipping to near a key. */
  private *ranks(query: Query, lead: string): Generator<[number, (key: string) => Iterable<Entry>]> {
    yield [0, (key) => this.between(key > lead ? key : lead, `${lead}\uffff`)];
    const scores = this.ranking.score(this.filter.candidates(query.parts), query.terms);
    const { byNumber } = scores;
    for (const { score, count } of scores.descending()) {
      // Many entries lie so close together in `order` that a page is quicker read there than sorted.
      const isMany = count ** 2 > 2 * this.size;
      yield [LAST_RANK - score, (key) => (isMany ? this.readAt(score, byNumber, key) : this.sortAt(score, byNumber))];
    }
  }

  private *between(from: string, to: string): Generator<Entry> {
    const end = this.positionOf(to);
    for (let at = this.positionOf(from); at < end; at++) yield this.entryAt(at);
  }

  private *readAt(score: number, scores: Uint16Array, from: string): Generator<Entry> {
    const { order } = this;
    const nextFrom = (position: number) => {
      while (position < order.length && scores[order[position] ?? 0] !== score) position++;
      return position;
    };
    for (let at = nextFrom(this.positionOf(from)); at < order.length; at = nextFrom(at + 1)) yield this.entryAt(at);
  }

  private sortAt(score: number, scores: Uint16Array): Entry[] {
    const entries = [];
    for (let number = -1; (number = scores.indexOf(score, number + 1)) >= 0;) entries.push(this.byNumber[number]);
    return entries.filter((entry) => entry !== undefined).sort((a, b) => (a.key < b.key ? -1 : 1));
  }

  private entryAt(position: number): Entry {
    return this.byNumber[this.order[position] ?? 0] as Entry;
  }

  /** The position in `order` of the first entry whose key is not before this one. */
  private positionOf(key: string): number {
    let [low, high] = [0, this.order.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.entryAt(middle).key < key) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

function isSame(a: SkillText, b: SkillText): boolean {
  return a.slug === b.slug && a.name === b.name && a.description === b.description && a.tags?.join() === b.tags?.join();
}
