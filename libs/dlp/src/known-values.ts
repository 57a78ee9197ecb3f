import { Automaton } from './automaton.js';
import type { Finding, Span } from './finding.js';
import { isWholeWord } from './word-edges.js';

/** Up to this many values, a native search for each is quicker than building an automaton. */
const FEW = 16;

/** A shorter value is masked only where it is found. */
const MIN_LENGTH = 4;
const MIN_TELLING_LENGTH = 7;
const MAX_WORD_LENGTH = 24;

/** A PIN, a name or a password such as `admin` is also part of innocent words and numbers. */
function isRepeat(text: string, span: Span): boolean {
  const length = span.end - span.start;
  if (length > MAX_WORD_LENGTH || isWholeWord(text, span)) return true;
  return length >= MIN_TELLING_LENGTH && /[\d@]/.test(text.slice(span.start, span.end));
}

/** The values found so far, to be found again where nothing around them gives them away. */
export class KnownValues {
  private readonly typeByValue = new Map<string, string>();
  private recent: string[] = [];
  /** Each is at least twice the next, so a long conversation rebuilds a value's automaton only log n times. */
  private readonly batches: { values: string[]; automaton: Automaton }[] = [];

  get size(): number {
    return this.typeByValue.size;
  }

  add(value: string, type: string): void {
    if (value.length < MIN_LENGTH || this.typeByValue.has(value)) return;
    this.typeByValue.set(value, type);
    this.recent.push(value);
  }

  /** Unsorted and overlapping. No repeat of a known value is left whole outside them. */
  find(text: string): Finding[] {
    if (this.recent.length > FEW) this.batchRecent();
    const spans = this.batches.flatMap(({ automaton }) => automaton.find(text, (span) => isRepeat(text, span)));
    for (const value of this.recent) {
      for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length)) {
        const span = { start, end: start + value.length };
        if (isRepeat(text, span)) spans.push(span);
      }
    }
    return spans.map(({ start, end }) => {
      const type = this.typeByValue.get(text.slice(start, end));
      if (type === undefined) throw new Error('The search for known values matched an unknown one');
      return { type, start, end };
    });
  }

  private batchRecent(): void {
    let values = this.recent;
    for (let last = this.batches.at(-1); last && last.values.length < 2 * values.length; last = this.batches.at(-1)) {
      values = last.values.concat(values);
      this.batches.pop();
    }
    this.batches.push({ values, automaton: new Automaton(values) });
    this.recent = [];
  }
}
