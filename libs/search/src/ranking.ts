import { Index, type IndexOptions } from 'flexsearch';
import type { SkillText } from './query.js';
import { fold, termsOf } from './words.js';

interface Field {
  textOf: (skill: SkillText) => string;
  /** Later terms are not ranked, which bounds the memory that one skill can take. */
  maxTerms: number;
  /** What a term earns in each of the grades that `options.score` puts it in. */
  points: number[];
  options?: Pick<IndexOptions, 'tokenize' | 'score'>;
}

const titleOf = ({ slug, name, tags = [] }: SkillText) => [slug, name, ...tags].join(' ');

const FIELDS: Field[] = [
  // The fewer words a slug has, the more each says: `pdf` is about `pdf-tools` more than `md-to-pdf`.
  {
    textOf: ({ slug }) => slug,
    maxTerms: 8,
    points: [16, 12, 8, 4],
    options: { score: (terms) => Math.min(terms.length - 1, 3) },
  },
  { textOf: titleOf, maxTerms: 32, points: [8] },
  { textOf: titleOf, maxTerms: 12, points: [4], options: { tokenize: 'forward' } },
  // A description starts with what the skill does, and goes on to what it merely touches.
  {
    textOf: ({ description }) => description.slice(0, 1024),
    maxTerms: 48,
    points: [3, 2, 1],
    options: { score: (_terms, _term, position) => (position < 8 ? 0 : position < 20 ? 1 : 2) },
  },
];

/**
 * Scores skills for a query's terms, with a FlexSearch index for each field. A score depends on the
 * skill's own text alone. One that weighs a word by its rarity, as BM25 does, would tell of skills
 * that the caller cannot see, and would reorder the results between two pages.
 */
export class Ranking {
  private size = 0;
  private readonly fields = FIELDS.map((field) => ({
    ...field,
    index: new Index({ score: () => 0, ...field.options, encode: (terms) => terms.split(' ') }),
  }));

  add(number: number, skill: SkillText): void {
    this.size = number + 1;
    for (const { index, textOf, maxTerms } of this.fields) {
      index.add(number, termsOf(fold(textOf(skill)), maxTerms).join(' '));
    }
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
