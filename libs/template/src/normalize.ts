const BEYOND_ASCII = /[^\t\n\r -~]/;
// The cheap class comes first, so that most characters are never looked up in the large one.
const NORMALIZABLE = /[^\t\n\r -~](?<=[\p{Changes_When_NFKC_Casefolded}\p{Cf}\p{Cc}])/gu;
const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cc}]/u;

/** This cache is bounded, since only about 10,000 characters can be normalized. */
const cache = new Map<string, string>();

/**
 * Drops invisible characters, and rewrites wide, styled and joined letters as ASCII. It works by
 * character, because NFKC on a whole text can merge `>` with a combining mark, and is quadratic.
 */
export function normalize(text: string): string {
  return BEYOND_ASCII.test(text) ? text.replace(NORMALIZABLE, normalizeCharacter) : text;
}

/** Maps each offset of `normalize(text)`, which is `length` long, to its offset in `text`. */
export function originalOffsets(text: string, length: number): Uint32Array {
  const origins = new Uint32Array(length);
  let from = 0;
  let to = 0;
  for (const { 0: character, index } of text.matchAll(NORMALIZABLE)) {
    while (from < index) origins[to++] = from++;
    for (let units = normalizeCharacter(character).length; units > 0; units--) origins[to++] = from;
    from += character.length;
  }
  while (to < length) origins[to++] = from++;
  return origins;
}

function normalizeCharacter(character: string): string {
  let normalized = cache.get(character);
  if (normalized === undefined) {
    const plain = character.normalize('NFKC').toUpperCase();
    if (INVISIBLE.test(character)) normalized = '';
    else normalized = /[!-~]/.test(plain) ? plain : character;
    cache.set(character, normalized);
  }
  return normalized;
}
