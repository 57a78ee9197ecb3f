import { normalize, originalOffsets } from './normalize.js';
import { lineCounter } from './syntax.js';
import listed from './markers.json' with { type: 'json' };

/** Text that a family of LLMs reads as structure, such as `<tool_call>` or a change of speaker. */
export interface Marker {
  text: string;
  family: string;
  kind: 'tool' | 'role';
  /** The marker also occurs in ordinary text, so a skill may contain it. */
  soft: boolean;
}

const SOFT = new Set(['<tools>', '</tools>', '[ARGS]', 'to=functions.']);

const keyOf = (normalized: string) => normalized.toLowerCase().replace(/\s+/g, ' ');

const markers = new Map<string, Marker>(
  listed.map(({ marker: text, family, kind }) => [
    keyOf(normalize(text)),
    { text, family, kind: kind === 'tool' ? 'tool' : 'role', soft: SOFT.has(text) },
  ]),
);

export const LONGEST_MARKER = Math.max(...[...markers.keys()].map((key) => key.length));

const ANY_MARKER = new RegExp(
  [...markers.keys()].map((key) => key.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&').replaceAll(' ', '\\s+')).join('|'),
  'gi',
);

/** `first` and `last` are the offsets of the marker's first and last character. */
export interface MarkerMatch {
  marker: Marker;
  first: number;
  last: number;
}

/** Finds every marker in order, overlapping ones included. `normalized` is `normalize(text)`. */
export function* matchMarkers(text: string, normalized: string): Generator<MarkerMatch> {
  let origins: Uint32Array | undefined;
  for (let match = searchFrom(normalized, 0); match; match = searchFrom(normalized, match.index + 1)) {
    origins ??= originalOffsets(text, normalized.length);
    const marker = markers.get(keyOf(match[0]));
    const first = origins[match.index];
    const last = origins[match.index + match[0].length - 1];
    if (!marker || first === undefined || last === undefined) throw new Error('A marker was found but not placed');
    yield { marker, first, last };
  }
}

function searchFrom(normalized: string, offset: number): RegExpExecArray | null {
  ANY_MARKER.lastIndex = offset;
  return ANY_MARKER.exec(normalized);
}

/** Finds markers in any letter case, width or invisible padding, each once for a line. */
export function findMarkers(text: string): { marker: Marker; line: number }[] {
  const lineAt = lineCounter(text);
  const lastLines = new Map<Marker, number>();
  const found = [];
  for (const { marker, first } of matchMarkers(text, normalize(text))) {
    const line = lineAt(first);
    if (lastLines.get(marker) !== line) found.push({ marker, line });
    lastLines.set(marker, line);
  }
  return found;
}

/** No marker contains this character, so inserting it can break markers but never form one. */
const BREAK = '·';

export interface Range {
  start: number;
  end: number;
}

/**
 * Breaks each marker in `text`, as in `<·tool_call>`, and adds it to `defused`. A marker wholly
 * inside one of the template's `own` ranges, which must be sorted, is left alone.
 */
export function defuse(text: string, normalized: string, own: readonly Range[], defused: Set<Marker>): string {
  let result = '';
  let done = 0;
  let next = 0;
  for (const { marker, first, last } of matchMarkers(text, normalized)) {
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

/** Shows a marker as it reads once it is defused, such as `<·tool_call>`. */
export const defusedForm = ({ text }: Marker): string => text.slice(0, 1) + BREAK + text.slice(1);
