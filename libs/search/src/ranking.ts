import { Index, type IndexOptions } from 'flexsearch';
import type { SkillText } from './query.js';
import type { NumberSet } from './substring-filter.js';
import { fold, isFiller, termsOf } from './words.js';

/** The terms of a skill's fields. Later ones are not ranked, which bounds the memory that a skill can take. */
function termsIn({ slug, name, description, tags = [] }: SkillText) {
  return {
    slug: termsOf(slug, 8),
    title: termsOf(fold([slug, ...tags, name].join(' ')), 24),
    description: termsOf(fold(description.slice(0, 1024)), 32).filter((term) => !isFiller(term)),
  };
}

interface Field {
  termsOf: (terms: ReturnType<typeof termsIn>) => string[];
  /** Terms are cut to this length, in a skill and in a query. */
  termLength: number;
  /** What a term earns in each of the grades that `options.score` puts it in. */
  points: number[];
  options?: Pick<IndexOptions, 'tokenize' | 'score'>;
}

const FIELDS: Field[] = [
  // The fewer words a slug has, the more each says: `pdf-tools` is more about PDF than `md-to-pdf` is.
  {
    termsOf: ({ slug }) => slug,
    termLength: 20,
    points: [24, 20, 16, 12],
    options: { score: (terms) => Math.min(terms.length - 1, 3) },
  },
  { termsOf: ({ slug, title }) => title.filter((term) => !slug.includes(term)), termLength: 20, points: [8] },
  { termsOf: ({ title }) => title.slice(0, 10), termLength: 6, points: [4], options: { tokenize: 'forward' } },
  // A description starts with what the skill does, and goes on to what it merely touches.
  {
    termsOf: ({ description }) => description,
    termLength: 20,
    points: [3, 2, 1],
    options: { score: (_terms, _term, position) => (position < 6 ? 0 : position < 14 ? 1 : 2) },
  },
];

/** The score of a candidate that earned no points. Every other score is higher. */
const LOWEST_SCORE = 1;

/** The scores of a query's candidates, with a count for each, so that no list of them need be sorted. */
export class Scores {
  /** By a skill's number. It is 0 for a skill that is no candidate. */
  readonly byNumber: Uint16Array;
  private readonly counts: number[] = [];

  constructor(
    size: number,
    private readonly candidates: NumberSet,
  ) {
    this.byNumber = new Uint16Array(size);
  }

  award(numbers: readonly number[], points: number): void {
    const { byNumber, counts, candidates } = this;
    for (let at = 0; at < numbers.length; at++) {
      const number = numbers[at] ?? 0;
      if (!candidates.has(number)) continue;
      const before = byNumber[number] ?? 0;
      const after = (byNumber[number] = (before || LOWEST_SCORE) + points);
      while (counts.length <= after) counts.push(0);
      counts[before] = (counts[before] ?? 0) - 1;
      counts[after] = (counts[after] ?? 0) + 1;
    }
  }

  /** Each score that candidates have, highest first. Those without points are marked only when they are reached. */
  *descending(): Generator<{ score: number; count: number }> {
    for (let score = this.counts.length - 1; score > LOWEST_SCORE; score--) {
      const count = this.counts[score] ?? 0;
      if (count > 0) yield { score, count };
    }
    let count = 0;
    this.candidates.forEach((number) => {
      if (this.byNumber[number] !== 0) return;
      this.byNumber[number] = LOWEST_SCORE;
      count++;
    });
    if (count > 0) yield { score: LOWEST_SCORE, count };
  }
}

/**
 * Scores skills for a query's terms, with a FlexSearch index for each field. A score depends on the
 * skill's own text alone. One that weighs a word by its rarity, as BM25 does, would tell of skills
 * that the caller cannot see, and would reorder the results between two pages.
 */
export class Ranking {
  private size = 0;
  private readonly fields = FIELDS.map((field) => {
    const encode = (terms: string) => terms.split(' ').map((term) => term.slice(0, field.termLength));
    return { ...field, index: new Index({ score: () => 0, ...field.options, encode }) };
  });

  add(number: number, skill: SkillText): void {
    this.size = number + 1;
    const terms = termsIn(skill);
    for (const field of this.fields) field.index.add(number, field.termsOf(terms).join(' '));
  }

  score(candidates: NumberSet, terms: readonly string[]): Scores {
    const scores = new Scores(this.size, candidates);
    for (const { index, points } of this.fields) {
      for (const term of terms) {
        const grades = index.search(term, { resolve: false }).result as number[][];
        grades.forEach((numbers, grade) => scores.award(numbers, points[grade] ?? 0));
      }
    }
    return scores;
  }
}
