import type { DlpPolicy } from '#api';
import { Automaton } from './automaton.js';
import type { Finding } from './finding.js';
import { fold, type Folded, rewrite } from './fold.js';
import { isInsideWord } from './word-edges.js';

/** Letters that lower case alone does not settle, and any white space but a single blank. */
const UNEVEN = /[İıςßẞ]|\s{2,}|[^\S ]/g;
const EVEN: Record<string, string> = { İ: 'i', ı: 'i', ς: 'σ', ß: 'ss', ẞ: 'ss' };

function caseless(input: string): Folded {
  const even = rewrite(input, UNEVEN, (found) => EVEN[found] ?? ' ');
  // A final capital sigma would become ς again.
  return { ...even, text: even.text.replaceAll('Σ', 'σ').toLowerCase() };
}

/** The form in which a term is looked for. */
export const searchFormOf = (term: string) => caseless(fold(term).text).text.trim();

/** An org's term lists, all found in one pass. */
export class OwnTerms {
  private readonly typesByTerm = new Map<string, Set<string>>();
  private readonly automaton: Automaton;

  constructor(lists: DlpPolicy['terms']) {
    for (const { type, terms } of lists) {
      for (const term of terms.flatMap((it) => [it.normalize('NFC'), it.normalize('NFD')]).map(searchFormOf)) {
        this.typesByTerm.set(term, (this.typesByTerm.get(term) ?? new Set<string>()).add(type));
      }
    }
    this.automaton = new Automaton([...this.typesByTerm.keys()]);
  }

  find(folded: Folded): Finding[] {
    const lower = caseless(folded.text);
    const { text } = lower;
    return this.automaton
      .find(
        text,
        ({ start }) => !isInsideWord(text, start),
        (end) => !isInsideWord(text, end),
      )
      .flatMap((span) =>
        Array.from(this.typesByTerm.get(text.slice(span.start, span.end)) ?? [], (type) => ({
          type,
          ...folded.unfold(lower.unfold(span)),
        })),
      );
  }
}
