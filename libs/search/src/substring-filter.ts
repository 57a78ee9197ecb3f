const BITS = 2048;
const TEXTS_PER_BLOCK = 32;
const MAX_GRAM_LENGTH = 3;

/** More of a part, or more parts, would hardly narrow the candidates further. */
const MAX_PART_LENGTH = 64;
const MAX_PARTS = 32;

/**
 * Finds the texts that may contain given substrings, of any length and any characters. Each text
 * has a Bloom filter of its runs of one to three characters, so it costs 256 bytes whatever it
 * holds. The filters are stored by bit, so that one machine word tests 32 texts.
 */
export class SubstringFilter {
  private readonly blocks: Int32Array[] = [];

  add(number: number, text: string): void {
    const block = (this.blocks[Math.floor(number / TEXTS_PER_BLOCK)] ??= new Int32Array(BITS));
    const mask = 1 << (number % TEXTS_PER_BLOCK);
    forEachBit(text, (bit) => (block[bit] = (block[bit] ?? 0) | mask));
  }

  /** Visits the number of each text that contains every part, and of a few that do not. */
  forEachCandidate(parts: readonly string[], visit: (number: number) => void): void {
    const wanted = new Set<number>();
    for (const part of parts.slice(0, MAX_PARTS)) forEachBit(part.slice(0, MAX_PART_LENGTH), (bit) => wanted.add(bit));
    const bits = [...wanted];
    this.blocks.forEach((block, index) => {
      let found = -1;
      for (let at = 0; at < bits.length && found !== 0; at++) found &= block[bits[at] ?? 0] ?? 0;
      for (; found !== 0; found &= found - 1) visit(index * TEXTS_PER_BLOCK + 31 - Math.clz32(found & -found));
    });
  }
}

/** The longest runs come first, because they are the rarest and so rule out a block soonest. */
function forEachBit(text: string, visit: (bit: number) => void): void {
  for (let length = MAX_GRAM_LENGTH; length > 0; length--) {
    for (let start = 0; start + length <= text.length; start++) {
      let hash = length;
      for (let at = start; at < start + length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x9e3779b1);
      visit(hash >>> Math.clz32(BITS - 1));
    }
  }
}
