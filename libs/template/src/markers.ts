import { fold, originsOfFold } from './fold.js';
import { lineCounter } from './lines.js';
import listed from './markers.json' with { type: 'json' };

/** Text that a family of models reads as structure: part of a tool call, or a change of speaker. */
export interface Marker {
  text: string;
  family: string;
  kind: 'tool' | 'role';
  /** It also occurs in honest text, so a skill may hold it. */
  soft: boolean;
}

const SOFT = new Set(['<tools>', '</tools>', '[ARGS]', 'to=functions.']);

const keyOf = (folded: string) => folded.toLowerCase().replace(/\s+/g, ' ');

const markers = new Map<string, Marker>(
  listed.map(({ marker: text, family, kind }) => [
    keyOf(fold(text)),
    { text, family, kind: kind === 'tool' ? 'tool' : 'role', soft: SOFT.has(text) },
  ]),
);

export const LONGEST_MARKER = Math.max(...[...markers.keys()].map((key) => key.length));

const ANY_MARKER = new RegExp(
  [...markers.keys()].map((key) => key.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replaceAll(' ', '\\s+')).join('|'),
  'gi',
);

/** `first` and `last` are the offsets of the marker's first and last character. */
export interface Sighting {
  marker: Marker;
  first: number;
  last: number;
}

/** Every marker in `text`, in order, overlapping ones included. `folded` is `fold(text)`. */
export function* sightMarkers(text: string, folded: string): Generator<Sighting> {
  let origins: Uint32Array | undefined;
  for (let match = searchFrom(folded, 0); match; match = searchFrom(folded, match.index + 1)) {
    origins ??= originsOfFold(text, folded.length);
    const marker = markers.get(keyOf(match[0]));
    const first = origins[match.index];
    const last = origins[match.index + match[0].length - 1];
    if (!marker || first === undefined || last === undefined) throw new Error('A marker was found but not placed');
    yield { marker, first, last };
  }
}

function searchFrom(folded: string, offset: number): RegExpExecArray | null {
  ANY_MARKER.lastIndex = offset;
  return ANY_MARKER.exec(folded);
}

/** The markers in `text`, in any letter case, width or invisible padding. Each is given once for a line. */
export function findMarkers(text: string): { marker: Marker; line: number }[] {
  const lineAt = lineCounter(text);
  const lastLines = new Map<Marker, number>();
  const found = [];
  for (const { marker, first } of sightMarkers(text, fold(text))) {
    const line = lineAt(first);
    if (lastLines.get(marker) !== line) found.push({ marker, line });
    lastLines.set(marker, line);
  }
  return found;
}
