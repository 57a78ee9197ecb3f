/** The first items are kept in a plain array, because a typed array is slow to create. */
const HEAD_LENGTH = 1024;
const EMPTY = new Int32Array(0);

/** A growing list of 32-bit integers. A long one is stored outside the JavaScript heap. */
export class IntList {
  /** Lowering the length drops the last items. */
  length = 0;
  readonly #head: number[] = [];
  #tail = EMPTY;

  /** Returns 0 for an index outside the list. */
  at(index: number): number {
    if (index < 0 || index >= this.length) return 0;
    return (index < HEAD_LENGTH ? this.#head[index] : this.#tail[index - HEAD_LENGTH]) ?? 0;
  }

  push(item: number): void {
    const index = this.length++;
    if (index < HEAD_LENGTH) {
      this.#head[index] = item;
      return;
    }
    if (index - HEAD_LENGTH === this.#tail.length) {
      const grown = new Int32Array(2 * index);
      grown.set(this.#tail);
      this.#tail = grown;
    }
    this.#tail[index - HEAD_LENGTH] = item;
  }
}
