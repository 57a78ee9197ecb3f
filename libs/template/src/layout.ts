import { fold } from './fold.js';
import { LONGEST_MARKER } from './markers.js';
import { parseTemplate } from './syntax.js';

/** A part of the prompt that changes with each call: values, each between two texts of the template. */
export interface Stretch {
  lead: string;
  slots: { name: string; after: string }[];
}

export interface Layout {
  /** In order. A string is text so far from every value that no marker can reach from one into it. */
  sections: (string | Stretch)[];
  /** The template's own texts: one more than there are slots. */
  texts: string[];
  /** The name of each slot, in order. */
  names: string[];
  /** How many slots each name has. */
  uses: Map<string, number>;
}

/** Arranges a template so that a call reads only its values and the few characters around them. */
export function layOut(template: string, whitelist: ReadonlySet<string>): Layout {
  const stretch: Stretch = { lead: '', slots: [] };
  for (const part of parseTemplate(template)) {
    if (part.kind === 'placeholder' && whitelist.has(part.name)) {
      stretch.slots.push({ name: part.name, after: '' });
      continue;
    }
    const text = part.kind === 'placeholder' ? template.slice(part.start, part.end) : part.text;
    const slot = stretch.slots.at(-1);
    if (slot) slot.after += text;
    else stretch.lead += text;
  }

  const uses = new Map<string, number>();
  for (const { name } of stretch.slots) uses.set(name, (uses.get(name) ?? 0) + 1);
  const texts = [stretch.lead, ...stretch.slots.map((slot) => slot.after)];
  return { sections: cutOutFarText(stretch), texts, names: stretch.slots.map((slot) => slot.name), uses };
}

function cutOutFarText({ lead, slots }: Stretch): Layout['sections'] {
  const leadStart = startOfTail(lead);
  let current: Stretch = { lead: lead.slice(leadStart), slots: [] };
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

/** A marker can be padded without end, so its reach is counted in the units that padding cannot supply. */
const solidLength = (text: string) => fold(text).replace(/[\s\p{Surrogate}]/gu, '').length;

function reach(text: string, edge: (length: number) => string): number {
  let length = LONGEST_MARKER;
  while (length < text.length && solidLength(edge(length)) < LONGEST_MARKER) length *= 2;
  return Math.min(length, text.length);
}

const endOfHead = (text: string) => reach(text, (length) => text.slice(0, length));
const startOfTail = (text: string) => text.length - reach(text, (length) => text.slice(-length));
