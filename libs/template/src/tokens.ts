/** Weights are hundredths of a token. Being whole numbers, those of a text's pieces add up to the text's exactly. */
const PER_TOKEN = 100;

const ASCII_WEIGHTS = Uint8Array.from({ length: 0x80 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (/[a-z ]/.test(character)) return 22;
  return /[A-Z0-9]/.test(character) ? 50 : 60;
});

/** Accented Latin, Greek, Cyrillic, Hebrew, Arabic, the Indic scripts and Thai end here. */
const END_OF_ALPHABETS = 0x0e80;
const ALPHABET_WEIGHT = 45;

/** Chinese, Japanese, Korean, rarer scripts and symbols. An emoji is two units, and so counts twice. */
const OTHER_WEIGHT = 100;

export function weightOf(text: string): number {
  let weight = 0;
  // Strings come here in many of V8's inner forms, which makes each look-up on `text` slow: so the loop has none.
  for (let index = text.length - 1; index >= 0; index--) {
    const code = String.prototype.charCodeAt.call(text, index);
    if (code < 0x80) weight += ASCII_WEIGHTS[code] ?? 0;
    else weight += code < END_OF_ALPHABETS ? ALPHABET_WEIGHT : OTHER_WEIGHT;
  }
  return weight;
}

/** An estimate that follows no one model's tokenizer. */
export const tokensOf = (weight: number): number => Math.ceil(weight / PER_TOKEN);
