// What a UTF-16 code unit is, for the loops in which a regular expression would be too slow.

/** These four know only ASCII. They are false for the `NaN` that `charCodeAt` gives outside a text. */
export const isDigit = (code: number) => code >= 48 && code <= 57;
export const isUpper = (code: number) => code >= 65 && code <= 90;
export const isLower = (code: number) => code >= 97 && code <= 122;
export const isLetter = (code: number) => isLower(code | 32);

/** The small letter without accents, as `e` is for `É`, or 0 if the code is no letter's. It is for building tables. */
export function plainLetterOf(code: number): number {
  const character = String.fromCharCode(code);
  return /\p{L}/u.test(character) ? character.toUpperCase().toLowerCase().normalize('NFD').charCodeAt(0) : 0;
}
