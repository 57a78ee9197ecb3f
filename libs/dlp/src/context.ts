import type { Span } from './finding.js';
import {
  LABEL_WORDS,
  LINKING_WORDS,
  MEANINGS,
  NUMBER_WORDS,
  PERSONS,
  PLACES,
  POSSESSIVES,
  type Topic,
} from './vocabulary.js';

/** What the words near a value, or the key above it, say that it is. */
export interface Cue {
  topic: Topic;
  /** Nothing of substance lies between the word and the value. */
  direct: boolean;
  vague: boolean;
}

/** How far a context word can stand from its value, in characters. */
export const REACH = 64;
const MAX_WORDS_BEFORE = 4;

const isUnspaced = (word: string) => word.charCodeAt(0) >= 0x3040 && word.charCodeAt(0) <= 0xd7a3;
const UNSPACED_WORDS = [...MEANINGS.keys()].filter((word) => isUnspaced(word)).sort((a, b) => b.length - a.length);
const [UPPER, LOWER] = ['A-ZÀ-ÞА-Я', 'a-zß-ÿа-я'];
const TOKEN = new RegExp(
  [
    String.raw`\b[TMPF]:`, // the labels of a signature
    'WhatsApp|WeChat|UnionPay|iPhone|wa\\.me', // names whose parts mean something else
    `[${UPPER}]?[${LOWER}]+|[${UPPER}]+(?![${LOWER}])`, // a word, or a hump of a camel-case key
    String.raw`\d(?:[\d ().-]*\d)?|[,?]|\n(?<!:\s{1,3})`, // breaks
    String.raw`[;!。}]|\.(?<=\w{5}\.)\s`, // stops, unlike the dot of `Tel.`
    ...UNSPACED_WORDS,
    String.raw`[\u3040-\ud7a3]`,
  ].join('|'),
  'g',
);
const BREAKS = new Set('0123456789,?\n');
const STOPS = new Set(';!。}.');
/** The rest of a clause, unless it ends as the label of something else. */
const CLAUSE_AFTER = /[^\n\r,;:=|\d.。]{1,40}(?=[\n\r,;|.。]|$|(?<= )[a-z]+ [a-z]+ |(?<=\) ?)[+(\d])/y;

export const tokensOf = (text: string): string[] => text.match(TOKEN) ?? [];

/** The first context word that reaches a value, among tokens that lead away from it. */
function nearestCue(tokens: string[], maxWords: number): Cue | undefined {
  let words = 0;
  let isLabel = true;
  let isAimed = false;
  let previous = '';
  for (const token of tokens) {
    const word = token.toLowerCase();
    if (NUMBER_WORDS.has(previous) && POSSESSIVES.has(word))
      return { topic: 'PHONE', direct: words === 0, vague: true };
    const meaning = MEANINGS.get(word);
    // `text me later on`, `contact number`: however vague or far the word, it means a phone.
    if (meaning?.topic === 'PHONE' && isAimed) return { topic: 'PHONE', direct: true, vague: false };
    if (meaning) {
      const { topic, vague } = meaning;
      const direct = isSensitive(meaning) ? words === 0 : isLabel;
      const isMereWord = PLACES.has(word) ? !direct || tokens.includes('at') : topic === 'REFERENCE' && !direct;
      if (!isMereWord) return { topic, direct, vague };
    }
    if (STOPS.has(word.charAt(0))) break;
    previous = word;
    isAimed = PERSONS.has(word) || word === 'number';
    if (LABEL_WORDS.has(word)) continue;
    isLabel = false;
    // The numbers of a list share its context word.
    if (!LINKING_WORDS.has(word) && !BREAKS.has(word.charAt(0))) words += isUnspaced(word) ? 0.5 : 1;
    if (words > maxWords) break;
  }
  return undefined;
}

/** From 0 to 3: a clear word is worth one more than a vague one, and so is a direct word. */
export function weightFor(topic: Topic, cue: Cue | undefined): number {
  return cue?.topic === topic ? 1 + Number(cue.direct) + Number(!cue.vague) : 0;
}

/** The cue for a span: a direct word before it, else the label, else the better of the words around it. */
export function cueAt(text: string, { start, end }: Span, label: Cue | undefined): Cue | undefined {
  const from = Math.max(0, start - REACH);
  const tokens = tokensOf(text.slice(from, start));
  // The tail of a longer word is no word.
  if (from > 0 && /^[A-Za-z]{2}/.test(text.slice(from - 1, from + 1))) tokens.shift();
  const before = nearestCue(tokens.reverse(), MAX_WORDS_BEFORE);
  if (before?.direct && !before.vague) return before;

  // A key such as `order` speaks against its own number, not against every number in a long text.
  if (label && (isSensitive(label) || end - start === text.length)) return label;

  CLAUSE_AFTER.lastIndex = end;
  const after = nearestCue(tokensOf(CLAUSE_AFTER.exec(text)?.[0] ?? ''), 1);
  if (!after || !isSensitive(after)) return before;
  return before && weightFor(after.topic, before) >= weightFor(after.topic, after) ? before : after;
}

const isSensitive = ({ topic }: { topic: Topic }) => topic === 'PHONE' || topic === 'CARD';

/** What a key says of its value. A clear key holds for all below it, as in `{"phones": {"anna": ...}}`. */
export function cueOfKey(key: string, outer?: Cue): Cue | undefined {
  const own = nearestCue(tokensOf(key.slice(-REACH)).reverse(), MAX_WORDS_BEFORE);
  // Parameters named `text` or `message` hold anything at all.
  if (own && !(own.vague && /text|message/i.test(key))) return own.vague && outer?.topic === own.topic ? outer : own;
  return outer && isSensitive(outer) && !outer.vague ? outer : undefined;
}

const isContextWord = (word: string) => MEANINGS.has(word) || POSSESSIVES.has(word);

export const hasContextWord = (text: string) => tokensOf(text).some((token) => isContextWord(token.toLowerCase()));
