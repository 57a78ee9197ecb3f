import { Index, type IndexOptions } from 'flexsearch';
import type { SkillText } from './query.js';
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

const MAX_POINTS = FIELDS.reduce((sum, { points }) => sum + Math.max(...points), 0);

export const maxScoreOf = (terms: readonly string[]): number => terms.length * MAX_POINTS;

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

  /** The score of each skill, by its number. */
  scores(terms: readonly string[]): Uint16Array {
    const scores = new Uint16Array(this.size);
    for (const { index, points } of this.fields) {
      for (const term of terms) {
        const grades = index.search(term, { resolve: false }).result as number[][];
        grades.forEach((numbers, grade) => {
          const earned = points[grade] ?? 0;
          for (const number of numbers) scores[number] = (scores[number] ?? 0) + earned;
        });
      }
    }
    return scores;
  }
}
