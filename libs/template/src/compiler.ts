import { Refusal } from '#api';
import { defuse, type Range } from './defuse.js';
import { holdsTag, type MeasuredPrompt } from './envelope.js';
import { fold } from './fold.js';
import { type Layout, layOut, type Stretch } from './layout.js';
import type { Marker } from './markers.js';
import { type Piece, writeTemplate } from './syntax.js';
import { weightOf } from './tokens.js';

export const MAX_PROMPT_BYTES = 4 * 1024 * 1024;

const MOST_BYTES_PER_UNIT = 3;

export interface Compiled extends MeasuredPrompt {
  /** The markers that came from a value or crossed a seam, each once. */
  defused: Marker[];
}

/** A template, ready to be called. Making one reads the whole template; a call then costs only what its values do. */
export class Compiler {
  /** The template's own texts, around its placeholders. */
  readonly texts: readonly string[];
  private readonly names: Layout['names'];
  private readonly sections: Layout['sections'];
  private readonly uses: Layout['uses'];
  private readonly own: { bytes: number; weight: number; holdsTag: boolean };

  /** Placeholders that are not in the `whitelist` stay as they are written. */
  constructor(template: string, whitelist: ReadonlySet<string>) {
    const { sections, uses, texts, names } = layOut(template, whitelist);
    const ownText = texts.join('\n');
    const joints = texts.length - 1;
    this.texts = texts;
    this.names = names;
    this.sections = sections;
    this.uses = uses;
    this.own = {
      bytes: bytesOf(ownText) - joints,
      weight: weightOf(ownText) - joints * weightOf('\n'),
      holdsTag: holdsTag(fold(ownText)),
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

  /** The prompt before it is joined: the template's own texts at even positions, and values between them. */
  piecesOf(values: ReadonlyMap<string, unknown>): string[] {
    const rendered = this.renderAll(values);
    return this.texts.flatMap((text, i) => (i === 0 ? [text] : [rendered.get(this.names[i - 1] ?? '') ?? '', text]));
  }

  compile(values: ReadonlyMap<string, unknown>): Compiled {
    const rendered = this.renderAll(values);
    if (this.own.bytes + this.total(rendered, (text) => text.length * MOST_BYTES_PER_UNIT) > MAX_PROMPT_BYTES) {
      checkSize(this.own.bytes + this.total(rendered, bytesOf));
    }

    const defused = new Set<Marker>();
    let prompt = '';
    let tagged = this.own.holdsTag;
    for (const section of this.sections) {
      if (typeof section === 'string') {
        prompt += section;
        continue;
      }
      const { text, own } = fill(section, rendered);
      const folded = fold(text);
      tagged ||= holdsTag(folded);
      prompt += defuse(text, folded, own, defused);
    }

    // Defusing makes a prompt longer than the sum of its pieces.
    if (defused.size > 0) checkSize(bytesOf(prompt));
    const weight = defused.size > 0 ? weightOf(prompt) : this.own.weight + this.total(rendered, weightOf);
    return { prompt, weight, holdsTag: tagged, defused: [...defused] };
  }

  private renderAll(values: ReadonlyMap<string, unknown>): Map<string, string> {
    const rendered = new Map<string, string>();
    for (const name of this.uses.keys()) rendered.set(name, render(values.get(name)));
    return rendered;
  }

  private total(rendered: ReadonlyMap<string, string>, measure: (text: string) => number): number {
    let total = 0;
    for (const [name, text] of rendered) total += measure(text) * (this.uses.get(name) ?? 0);
    return total;
  }
}

function render(value: unknown): string {
  if (value === undefined || value === null) return '';
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function fill({ lead, slots }: Stretch, rendered: ReadonlyMap<string, string>): { text: string; own: Range[] } {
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
  throw new Refusal(
    'too_large',
    `The prompt would be ${bytes} bytes, and the limit is ${MAX_PROMPT_BYTES}. Send shorter values.`,
  );
}
