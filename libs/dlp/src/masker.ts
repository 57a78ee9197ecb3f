import type { Mask } from '#api';
import type { Cue } from './context.js';
import { mergeOverlaps } from './finding.js';
import { KnownValues } from './known-values.js';
import { maskShapesIn, type Originals, typeOf } from './mask.js';
import { Numbering } from './numbering.js';
import { rewriteTexts } from './parameter-texts.js';
import { isScannedWithin, scanLabelled } from './scan.js';

/** The type of the mask that stands in for a typed mask shape which already means something else. */
const LITERAL = 'LITERAL';

/**
 * Masks one request. Each call of `mask` or `maskText` is one turn of a conversation: it is read whole before any
 * of it is masked, and its result depends only on it and the turns before it. So masking a longer conversation
 * again from its start gives the earlier turns the same masks.
 *
 * A mask shape that the user typed stays as it is, and its number is never given out. If an earlier turn has
 * given it out already, the typed text is itself masked, as `[LITERAL_n]`.
 */
export class Masker {
  private readonly numbering: Numbering;
  private readonly known = new KnownValues();
  private readonly used = new Set<string>();

  /** `previous` continues the numbering of an earlier request. */
  constructor(previous?: Originals) {
    this.numbering = new Numbering(previous);
    for (const [mask, value] of previous ?? []) if (mask !== value) this.known.add(value, typeOf(mask));
  }

  /** The masks put into this request, by first appearance. */
  get masks(): Mask[] {
    return Array.from(this.used, (mask) => ({ mask, type: typeOf(mask) }));
  }

  /** What to seal: those of this request and of the earlier ones. */
  get originals(): Originals {
    return this.numbering.originals;
  }

  maskText(text: string): string {
    this.learn(text, undefined);
    return this.hide(text);
  }

  mask({ message, params }: { message: string | undefined; params: ReadonlyMap<string, unknown> }): {
    message: string | undefined;
    params: Map<string, unknown>;
  } {
    if (message !== undefined) this.learn(message, undefined);
    rewriteTexts(params, (text, label) => {
      if (label !== undefined || message === undefined || !isScannedWithin(message, text)) this.learn(text, label);
      return text;
    });
    return {
      message: message === undefined ? undefined : this.hide(message),
      params: rewriteTexts(params, (text) => this.hide(text)),
    };
  }

  private learn(text: string, label: Cue | undefined): void {
    for (const { type, start, end } of scanLabelled(text, label)) this.known.add(text.slice(start, end), type);
    for (const { start, end } of maskShapesIn(text)) {
      const shape = text.slice(start, end);
      if (!this.numbering.reserve(shape)) this.known.add(shape, LITERAL);
    }
  }

  private hide(text: string): string {
    const findings = mergeOverlaps(this.known.find(text));
    let masked = '';
    let copied = 0;
    for (const { type, start, end } of findings) {
      const mask = this.numbering.maskFor(text.slice(start, end), type);
      this.used.add(mask);
      masked += text.slice(copied, start) + mask;
      copied = end;
    }
    return masked + text.slice(copied);
  }
}
