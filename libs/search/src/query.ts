import { fold, isUnspaced, termsOf, wordsOf } from './words.js';

/** A query past either limit is not cut into words, and finds only the skills that hold it whole. */
const MAX_QUERY_WORDS = 16;
const MAX_QUERY_LENGTH = 256;

const MAX_QUERY_TERMS = 32;

/** What a search reads of a skill. */
export interface SkillText {
  slug: string;
  name: string;
  description: string;
  tags?: readonly string[];
}

/** A skill's text, folded. `all` has every field, each on a line of its own. */
export interface FoldedText {
  all: string;
  tags: readonly string[];
}

export function foldText({ slug, name, description, tags = [] }: SkillText): FoldedText {
  const fields = name === slug ? [slug, description] : [slug, name, description];
  return { all: [...fields, ...tags].map(fold).join('\n'), tags };
}

/** A request's `q` and `tag`. It decides which skills match; `SkillIndex` finds and orders them. */
export class Query {
  /** The whole of `q`, folded. */
  readonly phrase: string;
  /** The terms that matches are ranked by. */
  readonly terms: string[];
  /** Texts that the folded text of every match contains. */
  readonly parts: string[];
  private readonly tags: string[];
  private readonly wordPatterns: RegExp[];

  constructor({ q = '', tag = '' }: { q?: string; tag?: string }) {
    this.phrase = fold(q);
    this.tags = [...new Set(tag.split(',').map((each) => comparable(each.trim())))].filter(Boolean);
    const found = q.length > MAX_QUERY_LENGTH ? [] : wordsOf(this.phrase);
    const words = found.length > MAX_QUERY_WORDS ? [] : found;
    this.terms = words.length > 0 ? termsOf(this.phrase, MAX_QUERY_TERMS) : [];
    // Cutting out a word can reorder its Thai marks, and a text that holds the phrase then lacks that word.
    const wordsAsTyped = words.filter((word) => this.phrase.includes(word));
    this.parts = [...(words.length > 0 ? wordsAsTyped : [this.phrase]), ...this.tags.map(fold)];
    this.wordPatterns = words.map(patternOf);
  }

  /** `q` as the slug that it may be. */
  get slug(): string {
    return this.phrase.trim().replace(/^\//, '');
  }

  get isEmpty(): boolean {
    return this.phrase === '' && this.tags.length === 0;
  }

  matches(skill: SkillText): boolean {
    return this.isEmpty || this.matchesFolded(foldText(skill));
  }

  /** A match has every tag. It holds the whole of `q` anywhere, or each word at the start of one. */
  matchesFolded({ all, tags }: FoldedText): boolean {
    if (!this.tags.every((wanted) => tags.some((tag) => comparable(tag) === wanted))) return false;
    if (all.includes(this.phrase)) return true;
    return this.wordPatterns.length > 0 && this.wordPatterns.every((pattern) => pattern.test(all));
  }
}

const comparable = (tag: string): string => tag.toLowerCase().normalize();

/**
 * The range stands for the alphabets from Latin to Sinhala, since `\p{L}` takes longer to compile
 * than a search takes to run. Of a pattern's special characters, a word can hold only "+".
 */
function patternOf(word: string): RegExp {
  return new RegExp(isUnspaced(word) ? word : String.raw`(?<![a-z\d\u00f8-\u0dff])` + word.replaceAll('+', '\\+'));
}
