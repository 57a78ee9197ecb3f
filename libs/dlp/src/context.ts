import type { Span } from './finding.js';
import { PHONE_INITIALS } from './phone-labels.js';
import {
  ADJACENT_LABELS,
  LABEL_WORDS,
  LINKING_WORDS,
  MEANINGS,
  NUMBER_WORDS,
  PERSONS,
  plainWord,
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
/** The weight of a clear word that stands directly at its value. */
export const MAX_WEIGHT = 3;

/** Thai, Japanese, Chinese and Korean set no spaces around a label. Their known words are tokens, as is each other letter. */
const UNSPACED = String.raw`[\u0e00-\u0e7f\u3040-\ud7a3]`;
const IS_UNSPACED = new RegExp(`^${UNSPACED}`);
const UNSPACED_WORDS = [...MEANINGS.keys()]
  .filter((word) => IS_UNSPACED.test(word))
  .sort((a, b) => b.length - a.length);
const [UPPER, LOWER] = [String.raw`\p{Lu}\p{Mn}*`, String.raw`[\p{Ll}\u0300-\u036f]`];
const TOKEN = new RegExp(
  [
    String.raw`(?<![\p{L}\d.])[${PHONE_INITIALS}][:.](?!\p{L})`, // the initial of a label
    String.raw`WhatsApp|WeChat|UnionPay|iPhone|wa\.me|[Ee]164|[Cc]aller[ _]?(?:I[Dd]|id)`, // names with misleading parts
    `\\p{Lu}?${LOWER}+|(?:${UPPER}(?!${LOWER}))+`, // a word, or a hump of a camel-case key
    String.raw`\d(?:[\d ().-]*\d)?|[,?]|\n(?<!:\s{1,3})`, // breaks
    String.raw`[;!。}©]|\.(?<=\w{5}\.)\s`, // stops, unlike the dot of `Tel.`
    `(?=${UNSPACED})(?:${UNSPACED_WORDS.join('|')}|.)`,
    String.raw`(?:(?!${UNSPACED})\p{Lo}\p{M}*)+(?<!º)`, // a word in a script without capitals, such as Arabic
    '[☎☏✆℡📞📱📲📠]',
  ].join('|'),
  'gu',
);
const BREAKS = new Set('0123456789,?\n');
const STOPS = new Set(';!。}©.');
/** The rest of a clause, unless it ends as the label of something else. */
const CLAUSE_AFTER = /[^\n\r,;:=|\d.。]{1,40}(?=[\n\r,;|.。]|$|(?<= )[a-z]+ [a-z]+ |(?<=\) ?)[+(\d])/y;
/** A line with a time to the second is an entry of a log, and the entry before says nothing of it. */
const EARLIER_LOG_ENTRY = /^[^]*\n(?=.*\d:\d\d:\d\d)/;

export const tokensOf = (text: string): string[] => text.match(TOKEN) ?? [];

const isSensitive = ({ topic }: { topic: Topic }) => topic === 'PHONE' || topic === 'CARD';

/** The first context word that reaches a value, among tokens that lead away from it. */
function nearestCue(tokens: string[], maxWords: number): Cue | undefined {
  let words = 0;
  let isLabel = true;
  let previous = '';
  let vagueLabel: Cue | undefined;
  for (const token of tokens) {
    const word = plainWord(token);
    const meaning = MEANINGS.get(word);
    if (vagueLabel) {
      // In `Phone (home):` and `Teléfono de contacto:`, the vague word only qualifies a clear one.
      if (meaning?.topic === 'PHONE' && !meaning.vague) return { ...vagueLabel, vague: false };
      if (!LABEL_WORDS.has(word) && !LINKING_WORDS.has(word)) break;
      continue;
    }
    if (NUMBER_WORDS.has(previous) && POSSESSIVES.has(word))
      return { topic: 'PHONE', direct: words === 0, vague: true };
    if (meaning) {
      const { topic, vague } = meaning;
      // In `text me later on` and `contact number`, however vague or far the word is, it means a phone.
      if (topic === 'PHONE' && (PERSONS.has(previous) || previous === 'number'))
        return { topic, direct: true, vague: false };
      const direct = isSensitive(meaning) ? words === 0 : isLabel;
      const isMereWord = ADJACENT_LABELS.has(word)
        ? !direct || tokens.includes('at')
        : topic === 'REFERENCE' && !direct;
      if (!isMereWord) {
        if (topic !== 'PHONE' || !direct || !vague) return { topic, direct, vague };
        vagueLabel = { topic, direct, vague };
      }
    }
    if (STOPS.has(word.charAt(0))) break;
    previous = word;
    if (LABEL_WORDS.has(word)) continue;
    isLabel = false;
    // The numbers of a list share its context word.
    if (!LINKING_WORDS.has(word) && !BREAKS.has(word.charAt(0))) words += IS_UNSPACED.test(word) ? 0.5 : 1;
    if (words > maxWords) break;
  }
  return vagueLabel;
}

/** From 0 to `MAX_WEIGHT`: a clear word is worth one more than a vague one, and so is a direct word. */
export function weightFor(topic: Topic, cue: Cue | undefined): number {
  return cue?.topic === topic ? 1 + Number(cue.direct) + Number(!cue.vague) : 0;
}

/** A path, as in `GET /img/telegram.png 200 4859`. Its words are not about the numbers that follow it. */
const PATH = /\/[\w-]+[./][\w./-]+(?=[ ?"])/g;

function cueBefore(text: string, start: number): Cue | undefined {
  const from = Math.max(0, start - REACH);
  const near = text.slice(from, start);
  const own = near.includes('\n') ? near.replace(EARLIER_LOG_ENTRY, '') : near;
  const tokens = tokensOf(own.includes('/') ? own.replace(PATH, ' path ') : own);
  // The tail of a longer word is no word.
  if (from > 0 && own === near && /^[A-Za-z]{2}/.test(text.slice(from - 1, from + 1))) tokens.shift();
  // The dot of a long abbreviation, as in `Telefonnr. 98765432`, ends no sentence.
  if (tokens.at(-1) === '. ' && MEANINGS.get(plainWord(tokens.at(-2) ?? ''))?.topic === 'PHONE') tokens.pop();
  return nearestCue(tokens.reverse(), MAX_WORDS_BEFORE);
}

/** The cue for a span: a direct word before it, else the label, else the better of the words around it. */
export function cueAt(text: string, { start, end }: Span, label: Cue | undefined): Cue | undefined {
  const before = cueBefore(text, start);
  if (before?.direct && !before.vague) return before;

  // A key such as `order` speaks against its own number, not against every number in a long text.
  if (label && (isSensitive(label) || end - start === text.length)) return label;

  CLAUSE_AFTER.lastIndex = end;
  const after = nearestCue(tokensOf(CLAUSE_AFTER.exec(text)?.[0] ?? ''), 1);
  if (!after || !isSensitive(after)) return before;
  return before && weightFor(after.topic, before) >= weightFor(after.topic, after) ? before : after;
}

/** What a key says of its value. A clear key holds for all below it, as in `{"phones": {"anna": ...}}`. */
export function cueOfKey(key: string, outer?: Cue): Cue | undefined {
  const own = nearestCue(tokensOf(key.slice(-REACH)).reverse(), MAX_WORDS_BEFORE);
  // Parameters named `text` or `message` hold anything at all.
  if (own && !(own.vague && /text|message/i.test(key))) return own.vague && outer?.topic === own.topic ? outer : own;
  return outer && isSensitive(outer) && !outer.vague ? outer : undefined;
}

const isContextWord = (word: string) => MEANINGS.has(word) || POSSESSIVES.has(word);

export const hasContextWord = (text: string) => tokensOf(text).some((token) => isContextWord(plainWord(token)));
