import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Masker } from './masker.js';

/** Whatever stands between `«` and `»` must be hidden. `%alnum32%` and `%hex32%` stand for random characters. */
const CASES: { kind: string; text: string; expect: 'masked' | 'unchanged' }[] = JSON.parse(
  readFileSync(new URL('../../../test/cases/masking.json', import.meta.url), 'utf8'),
);

const LETTERS = 'abcdefghijklmnopqrstuvwxyz';
const ALPHABETS = { alnum: `${LETTERS}${LETTERS.toUpperCase()}0123456789`, hex: '0123456789abcdef' };
const PLACEHOLDER = /%(alnum|hex)(\d+)%/g;

/** Without bias and shrinking, since a token of all `a` would rightly pass as a placeholder. */
function expansionsOf(text: string): fc.Arbitrary<string> {
  const fillings = Array.from(text.matchAll(PLACEHOLDER), ([, alphabet, length]) =>
    fc.string({ unit: fc.constantFrom(...ALPHABETS[alphabet]), minLength: Number(length), maxLength: Number(length) }),
  );
  return fc.noShrink(fc.noBias(fc.tuple(...fillings))).map((values) => {
    let next = 0;
    return text.replace(PLACEHOLDER, () => values[next++]);
  });
}

/** The text with each value that the masker hides between marks. */
function withHiddenMarked(text: string): string {
  return new Masker()
    .find(text)
    .findings.reduceRight(
      (result, { start, end }) => `${result.slice(0, start)}«${result.slice(start, end)}»${result.slice(end)}`,
      text,
    );
}

/** The offsets, in the text without its marks, of the characters that stand between marks. */
function markedOffsets(marked: string): number[] {
  let offset = 0;
  return marked.split(/[«»]/).flatMap((part, index) => {
    const start = offset;
    offset += part.length;
    return index % 2 === 1 ? Array.from({ length: part.length }, (_, at) => start + at) : [];
  });
}

describe.each([...new Set(CASES.map(({ kind }) => kind))])('%s', (kind) => {
  it.each(CASES.filter((it) => it.kind === kind).map((it) => [it.expect, it.text]))('%s: %j', (result, template) => {
    fc.assert(
      fc.property(expansionsOf(template), (marked) => {
        const text = marked.replace(/[«»]/g, '');
        const found = withHiddenMarked(text);
        if (result === 'unchanged') expect(found).toBe(text);
        // A mask may cover more than is marked, such as the id that opens a Telegram token.
        else expect(markedOffsets(found), found).toEqual(expect.arrayContaining(markedOffsets(marked)));
      }),
      { numRuns: template.includes('%') ? 50 : 1 },
    );
  });
});
