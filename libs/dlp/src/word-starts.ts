import { isLower, isUpper, plainLetterOf } from './characters.js';

/** Characters are read as symbols: a break between words, the letters `a` to `z`, a dot, or any other letter. */
const [BREAK, DOT, OTHER_LETTER, SYMBOLS] = [0, 27, 28, 32];
/** Flags beside a symbol. A capital after a small letter starts a word of its own, as in `customerCpf`. */
const [CAPITAL, SMALL] = [32, 64];
/** From here on are combining accents and other scripts. A text with one of these may hold any word. */
const FIRST_UNREAD = 0x300;

const SYMBOL_BY_CODE = Uint8Array.from({ length: FIRST_UNREAD }, (_, code) => {
  const letter = plainLetterOf(code);
  if (letter === 0) return String.fromCharCode(code) === '.' ? DOT : BREAK;
  return (isLower(letter) ? letter - 0x60 : OTHER_LETTER) | (isUpper(code) ? CAPITAL : isLower(code) ? SMALL : 0);
});
const isLetter = (symbol: number) => symbol !== BREAK && symbol !== DOT;

const [BETWEEN_WORDS, IN_OTHER_WORD] = [0, 1];
/** A step holds the next state, and below it two bits for the signs that it shows. */
const SIGN_BITS = 2;
export const ALL_SIGNS = (1 << SIGN_BITS) - 1;

/**
 * An automaton that notices words by their first letters, whatever their case and accents. It takes
 * one look-up for each character, and spares most texts the slower search for the words themselves.
 */
export class WordStarts {
  /** By state and symbol. */
  private readonly steps: Uint16Array;

  /**
   * A start is the first letters of a word. With a space after them they are the whole word, so `dl `
   * is found in `DL:` and `dlNumber` but not in `dlopen`. With a dot after them they need that dot.
   */
  constructor(startsBySign: [sign: 1 | 2, starts: string[]][]) {
    const blank = Array.from({ length: SYMBOLS }, (_, symbol) =>
      isLetter(symbol) ? IN_OTHER_WORD << SIGN_BITS : BETWEEN_WORDS,
    );
    const steps = [...blank, ...blank];
    for (const [sign, starts] of startsBySign) {
      for (const start of starts.flatMap((it) => (it.endsWith(' ') ? [it, it.replace(' ', '.')] : [it]))) {
        const symbols = Array.from(start, (it) => (SYMBOL_BY_CODE[it.charCodeAt(0)] ?? OTHER_LETTER) % SYMBOLS);
        let at = BETWEEN_WORDS + (symbols.shift() ?? BREAK);
        for (const symbol of symbols) {
          if ((steps[at] ?? 0) >> SIGN_BITS === IN_OTHER_WORD) {
            steps[at] = ((steps[at] ?? 0) & ALL_SIGNS) | ((steps.length / SYMBOLS) << SIGN_BITS);
            steps.push(...blank);
          }
          at = ((steps[at] ?? 0) >> SIGN_BITS) * SYMBOLS + symbol;
        }
        steps[at] = (steps[at] ?? 0) | sign;
      }
    }
    this.steps = Uint16Array.from(steps);
  }

  /** The signs of the words in the first `count` code units. */
  signsIn(units: Uint16Array, count: number): number {
    const { steps } = this;
    let signs = 0;
    let state = BETWEEN_WORDS;
    for (let at = 0, previous = 0; at < count; at++) {
      const code = units[at] ?? 0;
      if (code >= FIRST_UNREAD) return ALL_SIGNS;
      const symbol = SYMBOL_BY_CODE[code] ?? 0;
      if (symbol & CAPITAL && previous & SMALL) {
        // A known start may end at the hump or go on after it, as in `personNummer`.
        if (state !== IN_OTHER_WORD) return ALL_SIGNS;
        state = BETWEEN_WORDS;
      }
      const step = steps[state * SYMBOLS + (symbol & (SYMBOLS - 1))] ?? 0;
      signs |= step;
      state = step >> SIGN_BITS;
      previous = symbol;
    }
    return (signs | (steps[state * SYMBOLS + BREAK] ?? 0)) & ALL_SIGNS;
  }
}
