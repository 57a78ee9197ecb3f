/*
 * How the words start that name a document or a national id, in the form that `WordStarts` takes.
 * A text with none of a list is not searched for its words.
 */
import { NATIONAL_ID_KINDS } from './detectors/national-id-kinds.js';

/** A new word in Latin letters in `named-documents.ts` needs its start here. */
export const DOCUMENT_MARKS = [
  ...`ssn soc itin passp passa passe passn pasap reisep driv licen dl patente führer permis nric
    nationa state governm residen tax citizen idcard identit codice carta personalaus`.split(/\s+/),
  // The last letters of `S.S.N.` and `D/L` are rarer words than the first.
  ...['ss ', 'id ', 'n ', 'l '],
];

/** More letters than this would tell few more words apart. */
const MAX_LETTERS = 9;
/** `C.P.F.` may have a dot after any of its letters. */
const MAX_DOTTED = 4;

/** The parts of a name may be written apart, as in `Tax File Number`, or joined, as in `taxfilenumber`. */
function startsOf(name: string): string[] {
  const words = name.match(/\p{L}+/gu) ?? [];
  const letters = words.join('');
  if (letters >= '\u0300') return [];
  const joinings = words.map((_, index) => words.slice(0, index + 1).join(''));
  // A single letter is too common a word, so `D-nummer` is known by its second part.
  const starts = [...joinings, `${letters}s`].map((it) => (it.length === 1 ? (words[1] ?? it) : it));
  const dotted = letters.length <= MAX_DOTTED ? [`${letters.charAt(0)}.`] : [];
  return [...starts.map((it) => (it.length < MAX_LETTERS ? `${it} ` : it.slice(0, MAX_LETTERS))), ...dotted];
}

export const NATIONAL_ID_MARKS = NATIONAL_ID_KINDS.flatMap(({ names }) => names.flatMap(startsOf));
