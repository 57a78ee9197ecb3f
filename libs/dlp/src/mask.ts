import type { Span } from './finding.js';

/** Maps each mask to its value. A mask that a user typed, and that was kept, maps to itself. */
export type Originals = ReadonlyMap<string, string>;

/** Matches a "mask shape": text such as `[EMAIL_1]`, whether Skillog or a user wrote it. */
const MASK_SHAPE = /\[[A-Z][A-Z0-9_]{0,63}_\d{1,9}\]/g;

const maskOf = (type: string, number: number) => `[${type}_${number}]`;

export const typeOf = (mask: string) => mask.slice(1, mask.lastIndexOf('_'));

/** If a user types a mask that is already in use, that text is masked with this type. */
export const LITERAL = 'LITERAL';

/** The longest that a mask shape can be. */
export const MAX_SHAPE_LENGTH = 76;

export const hasMaskShape = (text: string) => text.search(MASK_SHAPE) >= 0;

export function maskShapesIn(text: string): Span[] {
  if (!text.includes('[')) return [];
  return Array.from(text.matchAll(MASK_SHAPE), ({ 0: shape, index }) => ({ start: index, end: index + shape.length }));
}

/** Restores the originals in one pass, so a restored value is never unmasked again. */
export function unmask(text: string, originals: Originals): string {
  return text.replace(MASK_SHAPE, (mask) => originals.get(mask) ?? mask);
}

/** The masks that `unmask` would replace, each once. */
export function masksIn(text: string, originals: Originals): string[] {
  return [...new Set(text.match(MASK_SHAPE))].filter((mask) => (originals.get(mask) ?? mask) !== mask);
}

/** The masks that `originals` says nothing about, each once. */
export function unknownMasksIn(text: string, originals: Originals): string[] {
  return [...new Set(text.match(MASK_SHAPE))].filter((mask) => !originals.has(mask));
}

/** Gives each value of a conversation one mask, and never changes what a mask means. */
export class Numbering {
  readonly originals: Map<string, string>;
  private readonly maskByValue = new Map<string, string>();
  private readonly lastNumberByType = new Map<string, number>();

  constructor(previous: Originals | undefined) {
    this.originals = new Map(previous);
    for (const [mask, value] of this.originals) if (mask !== value) this.maskByValue.set(value, mask);
  }

  /** Keeps a typed mask shape from being used as a real mask. False if it already is one. */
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
