import { Automaton } from './automaton.js';
import { isWholeWord } from './characters.js';
import type { Finding, Span } from './finding.js';
import { checkMatchCount } from './workload.js';

/** Up to this many values, a native search for each is quicker than building an automaton. */
const FEW = 16;

/** A shorter value is masked only where a detector found it, and in an LLM's reply. */
const MIN_LENGTH = 4;
/** A shorter value, such as the name `Li`, is part of too many words to be masked inside one. */
const MIN_LENGTH_INSIDE_WORD = 3;
const MIN_DISTINCTIVE_LENGTH = 7;
const MAX_WORD_LENGTH = 24;

const NEEDS_JSON_ESCAPE = /["\\\n\r\t]/;

/** Whether a match repeats a value, and is not a chance part of a word: `admin` in `badminton`. */
function isRepeat(text: string, span: Span, typeByValue: ReadonlyMap<string, string>): boolean {
  const length = span.end - span.start;
  if (length < MIN_LENGTH) return false;
  if (length > MAX_WORD_LENGTH || isWholeWord(text, span)) return true;
  const value = text.slice(span.start, span.end);
  return length >= MIN_DISTINCTIVE_LENGTH && (/[\d@]/.test(value) || typeByValue.get(value) === 'SECRET');
}

const mayBeRestored = (text: string, span: Span) =>
  span.end - span.start >= MIN_LENGTH_INSIDE_WORD || isWholeWord(text, span);

/** Remembers the values found so far, so that they are also masked where they have no label. */
export class KnownValues {
  private readonly typeByValue = new Map<string, string>();
  private recent: string[] = [];
  /** Each batch is at least twice the next, so a value's automaton is rebuilt O(log n) times. */
  private readonly batches: { values: string[]; automaton: Automaton }[] = [];
  /** Holds values that a reply had inside a longer word, since a user may repeat that word. */
  private readonly seenInsideWords = new Set<string>();

  get size(): number {
    return this.typeByValue.size;
  }

  add(value: string, type: string): void {
    if (this.typeByValue.has(value)) return;
    this.addForm(value, type);
    // A value that is restored into a JSON reply is escaped, and may come back in that form.
    if (NEEDS_JSON_ESCAPE.test(value)) this.addForm(JSON.stringify(value).slice(1, -1), type);
  }

  /** Finds the repeats of known values. The findings are unsorted, and may overlap. */
  find(text: string): Finding[] {
    const isCopiedFromReply = (span: Span) =>
      this.seenInsideWords.has(text.slice(span.start, span.end)) && mayBeRestored(text, span);
    return this.search(text, (span) => isRepeat(text, span, this.typeByValue) || isCopiedFromReply(span));
  }

  /** Also searches inside words, since an LLM can write a mask anywhere: `my[SECRET_1]x`. */
  findInReply(text: string): Finding[] {
    const findings = this.search(text, (span) => mayBeRestored(text, span));
    for (const span of findings)
      if (!isRepeat(text, span, this.typeByValue)) this.seenInsideWords.add(text.slice(span.start, span.end));
    return findings;
  }

  /** Call this before a second pass, so that a reply does not affect the turns before it. */
  forgetReplies(): void {
    this.seenInsideWords.clear();
  }

  private addForm(form: string, type: string): void {
    if (this.typeByValue.has(form)) return;
    this.typeByValue.set(form, type);
    this.recent.push(form);
  }

  private search(text: string, accepts: (span: Span) => boolean): Finding[] {
    if (this.recent.length > FEW) this.batchRecent();
    const spans = this.batches.flatMap(({ automaton }) => automaton.find(text, accepts));
    for (const value of this.recent) {
      for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + value.length)) {
        const span = { start, end: start + value.length };
        if (accepts(span)) checkMatchCount(spans.push(span));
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
