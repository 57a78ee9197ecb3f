// How text is made comparable and cut into words. Skills and queries go through the same steps.

/** The scripts that put no spaces between words, with the signs that lengthen and voice kana. */
const UNSPACED = String.raw`[\u3099-\u309a\u30fc\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]`;
const IS_UNSPACED = new RegExp(`^${UNSPACED}`, 'u');

/** A run of an unspaced script, or a word with the signs that end it, as in `c++` and `c#`. */
const RUN = new RegExp(String.raw`${UNSPACED}+|(?:(?!${UNSPACED})[\p{L}\p{M}\p{N}])+(?:[+#]+(?![\p{L}\p{N}]))?`, 'gu');

/** The letters whose plain form Unicode's decomposition does not give. */
const PLAIN: Record<string, string> = { ß: 'ss', æ: 'ae', œ: 'oe', ø: 'o', đ: 'd', ł: 'l', ı: 'i', ς: 'σ' };

/** A few ligatures decompose into whole sentences, and are left as they are. */
const MAX_DECOMPOSED_LENGTH = 4;

/** Words that hold a sentence together, and say nothing of its subject. */
const FILLERS = new Set(
  'a an and for from how i in is it my of on or that the this to when with 的 の を に は と'.split(' '),
);

export const isFiller = (word: string): boolean => FILLERS.has(word);

/**
 * Takes letter case, accents and character width out of text. Each character is changed by itself,
 * so a part of a text is still a part of it afterwards.
 */
export function fold(text: string): string {
  return text.toLowerCase().replace(/[^ -~\u4e00-\u9fff]/gu, (character) => {
    const parts = character.normalize('NFKD').toLowerCase();
    if (parts.length > MAX_DECOMPOSED_LENGTH) return character;
    return parts.replace(/[\u0300-\u036fßæœøđłıς]/g, (part) => PLAIN[part] ?? '');
  });
}

export const isUnspaced = (word: string): boolean => IS_UNSPACED.test(word);

/** Drops the "s" of an English plural, but not that of `aws`, `class`, `redis` or `status`. */
const singular = (word: string): string =>
  word.endsWith('s') && /[a-z]{2}[a-hj-rtv-z]s$/.test(word) ? word.slice(0, -1) : word;

let segmenter: Intl.Segmenter | undefined;

/**
 * The distinct words of a folded query, without fillers unless it has nothing else. A dictionary
 * finds those of the unspaced scripts.
 */
export function wordsOf(query: string): string[] {
  const words = (query.match(RUN) ?? []).flatMap((run) => {
    if (!isUnspaced(run)) return singular(run);
    segmenter ??= new Intl.Segmenter('zh', { granularity: 'word' });
    return Array.from(segmenter.segment(run.normalize('NFC')), ({ segment }) => fold(segment));
  });
  return [...new Set(words.every(isFiller) ? words : words.filter((word) => !isFiller(word)))];
}

/**
 * The first distinct terms of folded text, by which it is ranked. In an unspaced script each pair
 * of characters is a term, because a dictionary may cut a text elsewhere than it cuts the query.
 */
export function termsOf(text: string, limit: number): string[] {
  const terms = new Set<string>();
  for (const run of text.match(RUN) ?? []) {
    if (!isUnspaced(run) || run.length === 1) terms.add(singular(run));
    else for (let at = 0; at + 1 < run.length && terms.size < limit; at++) terms.add(run.slice(at, at + 2));
    if (terms.size === limit) break;
  }
  return [...terms];
}
