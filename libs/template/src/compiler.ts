import { Refusal } from '#api';
import { holdsTag, type MeasuredPrompt, weightOf } from './envelope.js';
import { type Layout, layOut, type Segment } from './layout.js';
import { defuse, type Marker, type Range } from './markers.js';
import { normalize } from './normalize.js';
import { type Piece, writeTemplate } from './syntax.js';

export const MAX_PROMPT_BYTES = 4 * 1024 * 1024;

const MOST_BYTES_PER_UNIT = 3;

export interface Compiled extends MeasuredPrompt {
  /** The markers that were defused because a value supplied all or part of them. */
  defused: Marker[];
}

/** A prepared template. Building it reads the whole text, so a call only pays for its values. */
export class Compiler {
  readonly layout: Layout;
  private readonly own: { bytes: number; weight: number; holdsTag: boolean };

  /** Placeholders that are not `declared` stay as they are written. */
  constructor(template: string, declared: ReadonlySet<string>) {
    this.layout = layOut(template, declared);
    const ownText = this.layout.texts.join('\n');
    const newlines = this.layout.texts.length - 1;
    this.own = {
      bytes: bytesOf(ownText) - newlines,
      weight: weightOf(ownText) - newlines * weightOf('\n'),
      holdsTag: holdsTag(normalize(ownText)),
    };
  }

  /** Compiles what `piecesOf` gave, after the caller has changed it. */
  static compilePieces(pieces: readonly string[]): Compiled {
    const values = new Map<string, string>();
    const parts = pieces.map((text, i): Piece => {
      if (i % 2 === 0) return { kind: 'text', text };
      values.set(`value${i}`, text);
      return { kind: 'placeholder', name: `value${i}` };
    });
    return new Compiler(writeTemplate(parts), new Set(values.keys())).compile(values);
  }

  /** Returns the prompt in pieces: template text at even indexes, and values between them. */
  piecesOf(values: ReadonlyMap<string, unknown>): string[] {
    const rendered = this.renderAll(values);
    const { texts, names } = this.layout;
    return texts.flatMap((text, i) => (i === 0 ? [text] : [rendered.get(names[i - 1] ?? '') ?? '', text]));
  }

  compile(values: ReadonlyMap<string, unknown>): Compiled {
    const rendered = this.renderAll(values);
    if (this.own.bytes + this.total(rendered, (text) => text.length * MOST_BYTES_PER_UNIT) > MAX_PROMPT_BYTES) {
      checkSize(this.own.bytes + this.total(rendered, bytesOf));
    }

    const defused = new Set<Marker>();
    let prompt = '';
    let tagged = this.own.holdsTag;
    for (const section of this.layout.sections) {
      if (typeof section === 'string') {
        prompt += section;
        continue;
      }
      const { text, own } = fill(section, rendered);
      const normalized = normalize(text);
      tagged ||= holdsTag(normalized);
      prompt += defuse(text, normalized, own, defused);
    }

    // Defusing makes a prompt longer than the sum of its pieces.
    if (defused.size > 0) checkSize(bytesOf(prompt));
    const weight = defused.size > 0 ? weightOf(prompt) : this.own.weight + this.total(rendered, weightOf);
    return { prompt, weight, holdsTag: tagged, defused: [...defused] };
  }

  private renderAll(values: ReadonlyMap<string, unknown>): Map<string, string> {
    const rendered = new Map<string, string>();
    for (const name of this.layout.uses.keys()) rendered.set(name, render(values.get(name)));
    return rendered;
  }

  private total(rendered: ReadonlyMap<string, string>, measure: (text: string) => number): number {
    let total = 0;
    for (const [name, text] of rendered) total += measure(text) * (this.layout.uses.get(name) ?? 0);
    return total;
  }
}

function render(value: unknown): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function fill({ lead, slots }: Segment, rendered: ReadonlyMap<string, string>): { text: string; own: Range[] } {
  let text = lead;
  const own = [{ start: 0, end: lead.length }];
  for (const { name, after } of slots) {
    text += rendered.get(name) ?? '';
    own.push({ start: text.length, end: text.length + after.length });
    text += after;
  }
  return { text, own };
}

const encoder = new TextEncoder();
const bytesOf = (text: string) => encoder.encode(text).length;

function checkSize(bytes: number): void {
  if (bytes <= MAX_PROMPT_BYTES) return;
  const detail = `The prompt would be ${bytes} bytes, and the limit is ${MAX_PROMPT_BYTES}. Send shorter values.`;
  throw new Refusal('too_large', detail);
}
