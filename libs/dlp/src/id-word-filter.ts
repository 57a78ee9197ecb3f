import { isLower, isUpper, plainLetterOf } from './characters.js';
import { NATIONAL_ID_KINDS } from './detectors/national-id-kinds.js';

/** Each character maps to a symbol: a word break, `a` to `z` (1 to 26), a dot or another letter. */
const [BREAK, DOT, OTHER_LETTER, SYMBOLS] = [0, 27, 28, 32];
/** These bits record a letter's case, since a capital starts a word in `customerCpf`. */
const [CAPITAL, SMALL] = [32, 64];
/** The filter does not read combining accents or later scripts. Such a text always passes. */
const FIRST_UNREAD = 0x300;

const SYMBOL_BY_CODE = Uint8Array.from({ length: FIRST_UNREAD }, (_, code) => {
  const letter = plainLetterOf(code);
  if (letter === 0) return String.fromCharCode(code) === '.' ? DOT : BREAK;
  return (isLower(letter) ? letter - 0x60 : OTHER_LETTER) | (isUpper(code) ? CAPITAL : isLower(code) ? SMALL : 0);
});
const isLetter = (symbol: number) => symbol !== BREAK && symbol !== DOT;

const [BETWEEN_WORDS, IN_OTHER_WORD] = [0, 1];
/** A transition holds the next state, with two low bits for the flags of matched prefixes. */
const FLAG_BITS = 2;
export const ALL_FLAGS = (1 << FLAG_BITS) - 1;

/**
 * A finite automaton that finds word prefixes in any case and with any accents. It costs one
 * look-up per character, and lets most texts skip the slower search for the names of ids.
 */
export class WordPrefixFilter {
  /** The transition table, indexed by state and symbol. */
  private readonly transitions: Uint16Array;

  // A prefix that ends in a space is a whole word: `dl ` matches `DL:` and `dlNumber`, but not
  // `dlopen`. A prefix that ends in a dot needs that dot.
  constructor(prefixesByFlag: [flag: 1 | 2, prefixes: string[]][]) {
    const blank = Array.from({ length: SYMBOLS }, (_, symbol) =>
      isLetter(symbol) ? IN_OTHER_WORD << FLAG_BITS : BETWEEN_WORDS,
    );
    const transitions = [...blank, ...blank];
    for (const [flag, prefixes] of prefixesByFlag) {
      for (const prefix of prefixes.flatMap((it) => (it.endsWith(' ') ? [it, it.replace(' ', '.')] : [it]))) {
        const symbols = Array.from(prefix, (it) => (SYMBOL_BY_CODE[it.charCodeAt(0)] ?? OTHER_LETTER) % SYMBOLS);
        let at = BETWEEN_WORDS + (symbols.shift() ?? BREAK);
        for (const symbol of symbols) {
          if ((transitions[at] ?? 0) >> FLAG_BITS === IN_OTHER_WORD) {
            transitions[at] = ((transitions[at] ?? 0) & ALL_FLAGS) | ((transitions.length / SYMBOLS) << FLAG_BITS);
            transitions.push(...blank);
          }
          at = ((transitions[at] ?? 0) >> FLAG_BITS) * SYMBOLS + symbol;
        }
        transitions[at] = (transitions[at] ?? 0) | flag;
      }
    }
    this.transitions = Uint16Array.from(transitions);
  }

  /** Returns the flags of the prefixes that occur in the first `count` code units. */
  flagsIn(units: Uint16Array, count: number): number {
    const { transitions } = this;
    let flags = 0;
    let state = BETWEEN_WORDS;
    for (let at = 0, previous = 0; at < count; at++) {
      const code = units[at] ?? 0;
      if (code >= FIRST_UNREAD) return ALL_FLAGS;
      const symbol = SYMBOL_BY_CODE[code] ?? 0;
      if (symbol & CAPITAL && previous & SMALL) {
        // A prefix may end at this capital or continue past it, as in `personNummer`.
        if (state !== IN_OTHER_WORD) return ALL_FLAGS;
        state = BETWEEN_WORDS;
      }
      const transition = transitions[state * SYMBOLS + (symbol & (SYMBOLS - 1))] ?? 0;
      flags |= transition;
      state = transition >> FLAG_BITS;
      previous = symbol;
    }
    return (flags | (transitions[state * SYMBOLS + BREAK] ?? 0)) & ALL_FLAGS;
  }
}

/** Every Latin-script keyword in `named-documents.ts` must start with one of these. */
export const DOCUMENT_PREFIXES = [
  ...`ssn soc itin passp passa passe passn pasap reisep driv licen dl patente führer permis nric
    nationa state governm residen tax citizen idcard identit codice carta personalaus`.split(/\s+/),
  // `S.S.N.` and `D/L` are matched by their last letters, which are rarer as words.
  ...['ss ', 'id ', 'n ', 'l '],
];

/** A longer prefix would filter out few more texts. */
const MAX_LETTERS = 9;
/** An abbreviation of up to this many letters may have dots, as `C.P.F.` does. */
const MAX_DOTTED = 4;

/** Lists a name's prefixes, whether it is written `Tax File Number` or `taxfilenumber`. */
function prefixesOf(name: string): string[] {
  const words = name.match(/\p{L}+/gu) ?? [];
  const letters = words.join('');
  if (letters >= '\u0300') return [];
  const joinings = words.map((_, index) => words.slice(0, index + 1).join(''));
  // A single letter is too common a word, so `D-nummer` is known by its second part.
  const prefixes = [...joinings, `${letters}s`].map((it) => (it.length === 1 ? (words[1] ?? it) : it));
  const dotted = letters.length <= MAX_DOTTED ? [`${letters.charAt(0)}.`] : [];
  return [...prefixes.map((it) => (it.length < MAX_LETTERS ? `${it} ` : it.slice(0, MAX_LETTERS))), ...dotted];
}

export const NATIONAL_ID_PREFIXES = NATIONAL_ID_KINDS.flatMap(({ names }) => names.flatMap(prefixesOf));
