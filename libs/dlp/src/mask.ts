import type { Span } from './finding.js';

/** What each mask stands for. A mask-shaped text that a user typed, and that was left in place, stands for itself. */
export type Originals = ReadonlyMap<string, string>;

/** It holds no inner bracket, so a mask put into a text can never form another with its neighbours. */
const MASK_SHAPE = /\[[A-Z][A-Z0-9_]{0,63}_\d{1,9}\]/g;

export const maskOf = (type: string, number: number) => `[${type}_${number}]`;

export const typeOf = (mask: string) => mask.slice(1, mask.lastIndexOf('_'));

/** The type of the mask that stands in for a typed mask shape which already means something else. */
export const LITERAL = 'LITERAL';

/** The longest that a mask shape can be. */
export const MAX_SHAPE_LENGTH = 76;

export const hasMaskShape = (text: string) => text.search(MASK_SHAPE) >= 0;

export function maskShapesIn(text: string): Span[] {
  if (!text.includes('[')) return [];
  return Array.from(text.matchAll(MASK_SHAPE), ({ 0: shape, index }) => ({ start: index, end: index + shape.length }));
}

/** Puts the originals back in one pass: what is restored is never read again, and an unknown mask stays. */
export function unmask(text: string, originals: Originals): string {
  return text.replace(MASK_SHAPE, (mask) => originals.get(mask) ?? mask);
}

/** The masks that `unmask` would replace, each once. */
export function masksIn(text: string, originals: Originals): string[] {
  return [...new Set(text.match(MASK_SHAPE))].filter((mask) => (originals.get(mask) ?? mask) !== mask);
}
