/** Weights are hundredths of a token. Being whole numbers, those of a text's pieces add up to the text's exactly. */
const PER_TOKEN = 100;

/** In UTF-8, the first byte of a character tells its script closely enough, and the others weigh nothing. */
const WEIGHTS = Uint8Array.from({ length: 0x100 }, (_, byte) => {
  const character = String.fromCharCode(byte);
  if (/[a-z ]/.test(character)) return 22;
  if (/[A-Z0-9]/.test(character)) return 50;
  if (byte < 0x80) return 60;
  if (byte < 0xc0) return 0;
  // Accented Latin, Greek, Cyrillic, Hebrew, Arabic, the Indic scripts and Thai.
  if (byte <= 0xe0) return 45;
  // Chinese, Japanese, Korean, rarer scripts and symbols. An emoji weighs as much as its two halves.
  return byte < 0xf0 ? 100 : 200;
});

const encoder = new TextEncoder();
const bytes = new Uint8Array(4096);

export function weightOf(text: string): number {
  let weight = 0;
  for (let rest = text; rest !== '';) {
    const { read, written } = encoder.encodeInto(rest.slice(0, bytes.length + 1), bytes);
    for (let index = 0; index < written; index++) weight += WEIGHTS[bytes[index] ?? 0] ?? 0;
    rest = rest.slice(read);
  }
  return weight;
}

/** An estimate that follows no one model's tokenizer. */
export const tokensOf = (weight: number): number => Math.ceil(weight / PER_TOKEN);
