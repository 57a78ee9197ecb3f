const BITS = 4096;
const MAX_GRAM_LENGTH = 3;

/** More of a part, or more parts, would hardly narrow the candidates further. */
const MAX_PART_LENGTH = 64;
const MAX_PARTS = 32;

/** A set of numbers, with one bit for each. */
export class NumberSet {
  constructor(private readonly words: Int32Array) {}

  has(number: number): boolean {
    return ((this.words[number >>> 5] ?? 0) & (1 << (number & 31))) !== 0;
  }

  forEach(visit: (number: number) => void): void {
    for (let at = 0; at < this.words.length; at++) {
      for (let rest = this.words[at] ?? 0; rest !== 0; rest &= rest - 1) visit(at * 32 + 31 - Math.clz32(rest & -rest));
    }
  }
}

/**
 * Finds the texts that may contain given substrings, of any length and any characters. Each text
 * has a Bloom filter of its runs of one to three characters, so it costs 512 bytes whatever it
 * holds. The filters are stored by bit, so that one machine word tests 32 texts.
 */
export class SubstringFilter {
  /** A row of `width` words for each bit. Bit N of a row belongs to text number N. */
  private rows = new Int32Array(BITS);
  private width = 1;

  add(number: number, text: string): void {
    const [column, mask] = [number >>> 5, 1 << (number & 31)];
    if (column >= this.width) this.widen(Math.ceil(1.25 * (column + 1)));
    const { rows, width } = this;
    forEachBit(text, (bit) => (rows[bit * width + column] = (rows[bit * width + column] ?? 0) | mask));
  }

  /** The numbers of all texts that contain every part, and of a few that do not. */
  candidates(parts: readonly string[]): NumberSet {
    const { rows, width } = this;
    const bits = new Set<number>();
    for (const part of parts.slice(0, MAX_PARTS)) forEachBit(part.slice(0, MAX_PART_LENGTH), (bit) => bits.add(bit));
    const starts = [...bits].map((bit) => bit * width);
    const words = new Int32Array(width);
    for (let column = 0; column < width; column++) {
      let found = -1;
      for (let at = 0; at < starts.length && found !== 0; at++) found &= rows[(starts[at] ?? 0) + column] ?? 0;
      words[column] = found;
    }
    return new NumberSet(words);
  }

  private widen(width: number): void {
    const rows = new Int32Array(BITS * width);
    for (let bit = 0; bit < BITS; bit++)
      rows.set(this.rows.subarray(bit * this.width, (bit + 1) * this.width), bit * width);
    [this.rows, this.width] = [rows, width];
  }
}

/** The longest runs come first, because they are the rarest and so rule texts out soonest. */
function forEachBit(text: string, visit: (bit: number) => void): void {
  for (let length = MAX_GRAM_LENGTH; length > 0; length--) {
    for (let start = 0; start + length <= text.length; start++) {
      let hash = length;
      for (let at = start; at < start + length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x9e3779b1);
      // A short run has more bits, since it may be all that a query has.
      for (let count = length; count <= MAX_GRAM_LENGTH; count++) {
        visit(hash >>> Math.clz32(BITS - 1));
        hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca6b);
      }
    }
  }
}
