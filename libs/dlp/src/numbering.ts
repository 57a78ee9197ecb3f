import { maskOf, type Originals } from './mask.js';

/** Gives each value of a conversation one mask, and never changes what a mask means. */
export class Numbering {
  readonly originals: Map<string, string>;
  private readonly maskByValue = new Map<string, string>();
  private readonly lastNumberByType = new Map<string, number>();

  constructor(previous: Originals | undefined) {
    this.originals = new Map(previous);
    for (const [mask, value] of this.originals) if (mask !== value) this.maskByValue.set(value, mask);
  }

  /** Keeps a typed mask shape from ever becoming a real mask. False when it already is one. */
  reserve(shape: string): boolean {
    if (!this.originals.has(shape)) this.originals.set(shape, shape);
    return this.originals.get(shape) === shape;
  }

  maskFor(value: string, type: string): string {
    const known = this.maskByValue.get(value);
    if (known !== undefined) return known;

    let number = (this.lastNumberByType.get(type) ?? 0) + 1;
    while (this.originals.has(maskOf(type, number))) number++;
    const mask = maskOf(type, number);
    this.lastNumberByType.set(type, number);
    this.originals.set(mask, value);
    this.maskByValue.set(value, mask);
    return mask;
  }
}
