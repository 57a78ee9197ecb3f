import { LONGEST_MARKER } from './markers.js';
import { normalize } from './normalize.js';
import { parseTemplate } from './syntax.js';

/** A part of the prompt that changes with each call: values, and the template text near them. */
export interface Segment {
  lead: string;
  slots: { name: string; after: string }[];
}

export interface Layout {
  /** The prompt's parts in order. A string is too far from any value to share a marker with it. */
  sections: (string | Segment)[];
  /** The template's own texts. A slot is one use of a placeholder, and lies between two texts. */
  texts: string[];
  /** The name of each slot, in order. */
  names: string[];
  /** How many slots each name has. */
  uses: Map<string, number>;
}

/** Arranges a template so that a call reads only its values and the few characters around them. */
export function layOut(template: string, declared: ReadonlySet<string>): Layout {
  const segment: Segment = { lead: '', slots: [] };
  for (const part of parseTemplate(template)) {
    if (part.kind === 'placeholder' && declared.has(part.name)) {
      segment.slots.push({ name: part.name, after: '' });
      continue;
    }
    const text = part.kind === 'placeholder' ? template.slice(part.start, part.end) : part.text;
    const slot = segment.slots.at(-1);
    if (slot) slot.after += text;
    else segment.lead += text;
  }

  const uses = new Map<string, number>();
  for (const { name } of segment.slots) uses.set(name, (uses.get(name) ?? 0) + 1);
  const texts = [segment.lead, ...segment.slots.map((slot) => slot.after)];
  return { sections: splitOffStaticText(segment), texts, names: segment.slots.map((slot) => slot.name), uses };
}

function splitOffStaticText({ lead, slots }: Segment): Layout['sections'] {
  const leadStart = startOfTail(lead);
  let current: Segment = { lead: lead.slice(leadStart), slots: [] };
  const sections = [lead.slice(0, leadStart), current];
  for (const { name, after } of slots) {
    const [headEnd, tailStart] = [endOfHead(after), startOfTail(after)];
    if (headEnd >= tailStart) {
      current.slots.push({ name, after });
      continue;
    }
    current.slots.push({ name, after: after.slice(0, headEnd) });
    current = { lead: after.slice(tailStart), slots: [] };
    sections.push(after.slice(headEnd, tailStart), current);
  }
  return sections;
}

/** A marker can be padded with invisible characters and spaces, so these are not counted. */
const visibleLength = (text: string) => normalize(text).replace(/[\s\p{Surrogate}]/gu, '').length;

function marginOf(text: string, edge: (length: number) => string): number {
  let length = LONGEST_MARKER;
  while (length < text.length && visibleLength(edge(length)) < LONGEST_MARKER) length *= 2;
  return Math.min(length, text.length);
}

const endOfHead = (text: string) => marginOf(text, (length) => text.slice(0, length));
const startOfTail = (text: string) => text.length - marginOf(text, (length) => text.slice(-length));
