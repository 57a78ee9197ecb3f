import { isDigit } from './characters.js';
import type { Span } from './finding.js';
import { matchAt } from './match-at.js';
import { PHONE_INITIALS } from './phone-labels.js';
import { type Topics, topicsNear, topicsOf } from './topics-near.js';
import {
  ADJACENT_LABELS,
  GIVEN_NAMES,
  LABEL_WORDS,
  LINKING_WORDS,
  MEANINGS,
  NUMBER_WORDS,
  NUMBERED_LABELS,
  OWN,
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
/** As in `CLAUSE_AFTER`. */
const REACH_AFTER = 40;
const MAX_WORDS_BEFORE = 4;
/** The weight of a clear word that stands directly at its value. */
export const MAX_WEIGHT = 3;

/** Thai, Japanese, Chinese and Korean set no spaces around a label. Their known words are tokens, as is each other letter. */
const UNSPACED = String.raw`[\u0e00-\u0e7f\u3040-\ud7a3]`;
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`);
const isUnspaced = (word: string) => word.charCodeAt(0) > 127 && STARTS_UNSPACED.test(word);
const UNSPACED_WORDS = [...MEANINGS.keys()].filter(isUnspaced).sort((a, b) => b.length - a.length);
const [UPPER, LOWER] = [String.raw`\p{Lu}\p{Mn}*`, String.raw`[\p{Ll}\u0300-\u036f]`];
const TOKEN = new RegExp(
  [
    String.raw`(?<![\p{L}\d.])[${PHONE_INITIALS}][:.](?!\p{L})`, // the initial of a label
    String.raw`WhatsApp|WeChat|UnionPay|iPhone|wa\.me|[Ee]164|[Cc]aller[ _]?(?:I[Dd]|id)`, // names with misleading parts
    `\\p{Lu}?${LOWER}+|(?:${UPPER}(?!${LOWER}))+`, // a word, or a hump of a camel-case key
    String.raw`\d(?:[\d ().-]*\d)?|[,?]|\n(?<!:\s{1,3})`, // breaks
    String.raw`[;!。}©]|\.(?<=\w{5}\.)(?=\s)`, // stops, unlike the dot of `Tel.`
    `(?=${UNSPACED})(?:${UNSPACED_WORDS.join('|')}|.)`,
    String.raw`(?:(?!${UNSPACED})\p{Lo}\p{M}*)+(?<!º)`, // a word in a script without capitals, such as Arabic
    '[☎☏✆℡📞📱📲📠]',
  ].join('|'),
  'gu',
);
const STOPS = new Set([';', '!', '。', '}', '©', '.']);
/** Most words are none of these, and one look-up says so. */
const KNOWN_WORDS = new Set([...MEANINGS.keys(), ...POSSESSIVES, ...STOPS]);
/** The rest of a clause, unless it ends as the label of something else. */
const CLAUSE_AFTER = /(?! +\/[a-z]+\/)[^\n\r,;:=|\d.。]{1,40}(?=[\n\r,;|.。]|$|(?<= )[a-z]+ [a-z]+ |(?<=\) ?)[+(\d])/y;
/** A line with a time to the second is an entry of a log, and the entry before it says nothing of it. */
const LOG_TIME = /:\d\d:\d\d/;

export const tokensOf = (text: string): string[] => text.match(TOKEN) ?? [];

const SENSITIVE = topicsOf('PHONE', 'CARD');
export const isSensitive = (cue: Cue | undefined) => cue?.topic === 'PHONE' || cue?.topic === 'CARD';

/** The comma, line break or number between the items of a list, which share their context word. */
const isBreak = (token: string) => isDigit(token.charCodeAt(0)) || token === ',' || token === '?' || token === '\n';

/** Whether a clear label of a phone comes next, as it does after the vague one in `Phone (home):` read backwards. */
function leadsToClearLabel(tokens: string[]): boolean {
  const word = tokens.map(plainWord).find((it) => !LABEL_WORDS.has(it) && !LINKING_WORDS.has(it));
  const meaning = MEANINGS.get(word ?? '');
  return meaning?.topic === 'PHONE' && !meaning.vague;
}

/** The first context word that reaches a value, among tokens that lead away from it. */
function nearestCue(tokens: string[], maxWords: number): Cue | undefined {
  /** How many words of substance have been passed. */
  let distance = 0;
  /** Only words such as `number` and `is` have been passed. */
  let isLabel = true;
  let previous = '';
  for (let index = 0; index < tokens.length && distance <= maxWords; index++) {
    const token = tokens[index] ?? '';
    if (isBreak(token)) {
      isLabel = false;
      previous = '';
      continue;
    }
    const word = plainWord(token);
    if (KNOWN_WORDS.has(word) && !GIVEN_NAMES.has(token)) {
      if (STOPS.has(word)) break;
      const direct = distance === 0;
      if (NUMBER_WORDS.has(previous) && POSSESSIVES.has(word)) return { topic: 'PHONE', direct, vague: !OWN.has(word) };
      const { topic, vague = false } = MEANINGS.get(word) ?? {};
      if (topic === 'PHONE') {
        // In `text me later on` and `contact number`, however vague or far the word is, it means a phone.
        if (PERSONS.has(previous) || previous === 'number') return { topic, direct: true, vague: false };
        const isNumbered = NUMBER_WORDS.has(previous) || NUMBER_WORDS.has(plainWord(tokens[index + 1] ?? ''));
        if (direct && isNumbered && NUMBERED_LABELS.has(word)) return { topic, direct, vague: false };
        if (!ADJACENT_LABELS.has(word) || (direct && !tokens.includes('at'))) {
          return { topic, direct, vague: vague && !(direct && leadsToClearLabel(tokens.slice(index + 1))) };
        }
      } else if (topic === 'CARD') return { topic, direct, vague };
      // A word such as `order` counts only as a label: `charge the order to` says nothing of what follows.
      else if (topic && (isLabel || topic !== 'REFERENCE')) return { topic, direct: isLabel, vague };
    }
    previous = word;
    if (LABEL_WORDS.has(word)) continue;
    isLabel = false;
    if (!LINKING_WORDS.has(word)) distance += isUnspaced(word) ? 0.5 : 1;
  }
  return undefined;
}

/** From 0 to `MAX_WEIGHT`: a clear word is worth one more than a vague one, and so is a direct word. */
export function weightFor(topic: Topic, cue: Cue | undefined): number {
  return cue?.topic === topic ? 1 + Number(cue.direct) + Number(!cue.vague) : 0;
}

/** A path, as in `GET /img/telegram.png 200 4859`. Its words are not about the numbers that follow it. */
const PATH = /\/[\w-]+[./][\w./-]+(?=[ ?"])|^[^]* HTTP\/\d/g;
/** A remark inside a label, as in `Phone (after 5pm): `. */
const REMARK = /\([^()\n]{1,40}\)(?= ?:\s*$)/;

/** The commonest label of all: one word, perhaps `number` and `is`, and signs, as in `card number is: `. */
const PLAIN_LABEL = /(?<=(?:^|[\s"'(])([A-Za-z][a-z]{1,15})(?: number)?(?: is)?(?:[ :=#"']{1,4}|:\r?\n))/y;

/** The cue of a clear word that stands right before `start`. Finding it takes no splitting into words. */
function plainLabelBefore(text: string, start: number): Cue | undefined {
  const word = matchAt(PLAIN_LABEL, text, start)?.[1]?.toLowerCase() ?? '';
  const meaning = MEANINGS.get(word);
  return meaning && !meaning.vague ? { topic: meaning.topic, direct: true, vague: false } : undefined;
}

function cueBefore(text: string, start: number): Cue | undefined {
  const from = Math.max(0, start - REACH);
  let near = text.slice(from, start);
  // The tail of a longer word is no word.
  if (from > 0 && /[A-Za-z]/.test(text.charAt(from - 1))) near = near.replace(/^[A-Za-z][a-z]*/, '');
  const lineStart = near.lastIndexOf('\n') + 1;
  if (lineStart > 0 && LOG_TIME.test(near.slice(lineStart))) near = near.slice(lineStart);
  const tokens = tokensOf(near.includes('/') ? near.replace(PATH, ' path ') : near);
  // The dot of a long abbreviation, as in `Telefonnr. 98765432`, ends no sentence.
  if (tokens.at(-1) === '.' && MEANINGS.get(plainWord(tokens.at(-2) ?? ''))?.topic === 'PHONE') tokens.pop();
  const cue = nearestCue(tokens.reverse(), MAX_WORDS_BEFORE);
  if (cue?.direct === true || !near.includes(')') || !REMARK.test(near)) return cue;
  return nearestCue(tokensOf(near.replace(REMARK, '')).reverse(), MAX_WORDS_BEFORE) ?? cue;
}

/** The cue for a span: a direct word before it, else the label, else the better of the words around it. */
export function cueAt(text: string, { start, end }: Span, label: Cue | undefined): Cue | undefined {
  const plain = plainLabelBefore(text, start);
  if (plain) return plain;
  const before = topicsNear(text, start - REACH, start) === 0 ? undefined : cueBefore(text, start);
  if (before?.direct && !before.vague) return before;

  // A key such as `order` speaks against its own number, not against every number in a long text.
  if (label && (isSensitive(label) || end - start === text.length)) return label;

  if ((topicsNear(text, end, end + REACH_AFTER) & SENSITIVE) === 0) return before;
  CLAUSE_AFTER.lastIndex = end;
  const after = nearestCue(tokensOf(CLAUSE_AFTER.exec(text)?.[0] ?? ''), 1);
  if (!after || !isSensitive(after)) return before;
  return before && weightFor(after.topic, before) >= weightFor(after.topic, after) ? before : after;
}

/** False if `cueAt` cannot give one of these topics, and far cheaper. */
export function mayBeCued(text: string, { start, end }: Span, label: Cue | undefined, topics: Topics): boolean {
  if (label && (topicsOf(label.topic) & topics) !== 0) return true;
  if ((topicsNear(text, start - REACH, start) & topics) !== 0) return true;
  return (topics & SENSITIVE) !== 0 && (topicsNear(text, end, end + REACH_AFTER) & topics) !== 0;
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
