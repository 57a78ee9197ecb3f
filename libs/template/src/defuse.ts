import { type Marker, sightMarkers } from './markers.js';

/** It is visible and part of no marker, so putting it into a text can break markers but never make one. */
const BREAK = '·';

export interface Range {
  start: number;
  end: number;
}

/**
 * Breaks each marker in `text` after its first character, unless it lies wholly within one of the `own` ranges, which
 * are in order. `folded` is `fold(text)`. The markers that were broken are added to `defused`.
 */
export function defuse(text: string, folded: string, own: readonly Range[], defused: Set<Marker>): string {
  let result = '';
  let done = 0;
  let next = 0;
  for (const { marker, first, last } of sightMarkers(text, folded)) {
    let range = own[next];
    while (range && range.end <= first) range = own[++next];
    if (range && range.start <= first && last < range.end) continue;

    const cut = first + ((text.codePointAt(first) ?? 0) > 0xffff ? 2 : 1);
    result += text.slice(done, cut) + BREAK;
    done = cut;
    defused.add(marker);
  }
  return result + text.slice(done);
}

/** How a marker reads once it is defused. */
export const defusedForm = ({ text }: Marker): string => text.slice(0, 1) + BREAK + text.slice(1);
