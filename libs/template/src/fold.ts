const BEYOND_ASCII = /[^\t\n\r -~]/;
// The cheap class comes first, so that most characters are never looked up in the large one.
const FOLDABLE = /[^\t\n\r -~](?<=[\p{Changes_When_NFKC_Casefolded}\p{Cf}\p{Cc}])/gu;
const INVISIBLE = /[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Cc}]/u;

/** Bounded by the number of foldable characters, which is about 10,000. */
const folds = new Map<string, string>();

/**
 * Drops invisible characters, and spells the wide, styled and joined forms of ASCII as ASCII. Letter case is left to
 * the search. It works by single characters: normalising a whole text would let a combining mark swallow a `>`, and
 * takes quadratic time on a long run of marks.
 */
export function fold(text: string): string {
  return BEYOND_ASCII.test(text) ? text.replace(FOLDABLE, foldCharacter) : text;
}

/** For each unit of `fold(text)`, which has `length` of them, the offset in `text` that it came from. */
export function originsOfFold(text: string, length: number): Uint32Array {
  const origins = new Uint32Array(length);
  let from = 0;
  let to = 0;
  for (const { 0: character, index } of text.matchAll(FOLDABLE)) {
    while (from < index) origins[to++] = from++;
    for (let units = foldCharacter(character).length; units > 0; units--) origins[to++] = from;
    from += character.length;
  }
  while (to < length) origins[to++] = from++;
  return origins;
}

function foldCharacter(character: string): string {
  let folded = folds.get(character);
  if (folded === undefined) {
    const plain = character.normalize('NFKC').toUpperCase();
    if (INVISIBLE.test(character)) folded = '';
    else folded = /[!-~]/.test(plain) ? plain : character;
    folds.set(character, folded);
  }
  return folded;
}
