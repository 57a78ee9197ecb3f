const CLOSERS = new Map([
  ['"', /(?<!\\)"/g],
  ['“', /”/g],
]);

/** Finds the quoted spans of one text. Ask from left to right. */
export class Quotes {
  /** Remembered so that a text full of opening quotes is not searched to its end for each of them. */
  private readonly unclosed = new Set<RegExp>();

  constructor(private readonly text: string) {}

  /** The offset after the span that opens at `start`; undefined if no quote stands there, or it is never closed. */
  endOfSpan(start: number): number | undefined {
    const closer = CLOSERS.get(this.text.charAt(start));
    if (!closer || this.unclosed.has(closer)) return undefined;
    closer.lastIndex = start + 1;
    if (closer.test(this.text)) return closer.lastIndex;
    this.unclosed.add(closer);
    return undefined;
  }
}

export const unquote = (span: string): string => span.slice(1, -1).replaceAll('\\"', '"');
