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
  private readonly byKey: Entry[] = [];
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
      this.byKey.splice(this.positionOf(before.key), 1);
      this.byNumber[before.number] = undefined;
    }
    if (source === undefined) return;
    const { all, tags } = foldText(source);
    const entry = { id, number: this.byNumber.length, key: keyOf(source.slug, id), all, tags, source };
    this.byId.set(id, entry);
    this.byKey.splice(this.positionOf(entry.key), 0, entry);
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
    const scores = this.ranking.scores(query.terms);
    const byScore: (number[] | undefined)[] = [];
    for (const number of this.filter.candidates(query.parts)) (byScore[scores[number] ?? 0] ??= []).push(number);
    for (let score = byScore.length - 1; score >= 0; score--) {
      const numbers = byScore[score];
      if (numbers) yield [LAST_RANK - score, (key) => this.inOrder(numbers, key)];
    }
  }

  private *between(from: string, to: string): Generator<Entry> {
    const end = this.positionOf(to);
    for (let at = this.positionOf(from); at < end; at++) yield this.byKey[at] as Entry;
  }

  /** A few entries are sorted. Many lie so close together in `byKey` that a page is quicker read there. */
  private *inOrder(numbers: number[], from: string): Generator<Entry> {
    if (numbers.length ** 2 <= this.size) {
      yield* numbers.flatMap((number) => this.byNumber[number] ?? []).sort((a, b) => (a.key < b.key ? -1 : 1));
      return;
    }
    const isWanted = new Uint8Array(this.byNumber.length);
    for (const number of numbers) isWanted[number] = 1;
    for (let at = this.positionOf(from); at < this.byKey.length; at++) {
      const entry = this.byKey[at];
      if (entry && isWanted[entry.number]) yield entry;
    }
  }

  /** The position in `byKey` of the first entry whose key is not before this one. */
  private positionOf(key: string): number {
    let [low, high] = [0, this.byKey.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((this.byKey[middle]?.key ?? '') < key) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

function isSame(a: SkillText, b: SkillText): boolean {
  return a.slug === b.slug && a.name === b.name && a.description === b.description && a.tags?.join() === b.tags?.join();
}
