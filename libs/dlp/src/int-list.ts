const EMPTY = new Int32Array(0);
const FIRST_CAPACITY = 16;

/** A growing list of 32-bit integers. It lies outside the JavaScript heap, so millions of them cannot fill that. */
export class IntList {
  /** Lower it to drop the last items. */
  length = 0;
  #items = EMPTY;

  /** Zero outside the list. */
  at(index: number): number {
    return index >= 0 && index < this.length ? (this.#items[index] ?? 0) : 0;
  }

  push(item: number): void {
    if (this.length === this.#items.length) {
      const grown = new Int32Array(Math.max(FIRST_CAPACITY, 2 * this.length));
      grown.set(this.#items);
      this.#items = grown;
    }
    this.#items[this.length++] = item;
  }
}
