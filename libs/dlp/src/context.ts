import { isDigit, isLower, isUpper } from './characters.js';
import type { Span } from './finding.js';
import { matchAt, raw } from './regex.js';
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
  PHONE_INITIALS,
  plainWord,
  POSSESSIVES,
  type Topic,
} from './vocabulary.js';

// Finds the cue for a number: a nearby word that says what it is, as `Tel.` does in `Tel. 901820`.
// Splitting text into words is the slowest part of a scan, so `topicsNear` first checks a hash of
// each word. Like a Bloom filter, it may report a topic that is absent, but never misses one.

/** A set of topics, one bit for each. */
export type Topics = number;

const BITS: Record<Topic, Topics> = { PHONE: 1, CARD: 2, IP: 4, ACCOUNT: 8, VERSION: 16, REFERENCE: 32 };
const ALL_TOPICS = 63;
/** A possessive and a number word name a phone only together, as in `my number`. */
const [POSSESSIVE, NUMBER] = [64, 128];

export const topicsOf = (...topics: Topic[]): Topics => topics.reduce((bits, topic) => bits | BITS[topic], 0);

const HASHED_LETTERS = 6;
const TOPICS_BY_HASH = new Uint8Array(0x8000);
const nextHash = (hash: number, code: number) => (hash * 37 + (code & 31)) & 0x7fff;

function register(word: string, bit: number): void {
  if (/[^\0-~]/.test(word)) return;
  const letters = /^[a-z]*/.exec(word)?.[0].slice(0, HASHED_LETTERS) ?? '';
  const hash = Array.from(letters, (letter) => letter.charCodeAt(0)).reduce(nextHash, 0);
  TOPICS_BY_HASH[hash] = (TOPICS_BY_HASH[hash] ?? 0) | bit;
}

for (const [word, { topic }] of MEANINGS) register(word, BITS[topic]);
for (const word of POSSESSIVES) register(word, POSSESSIVE);
for (const word of NUMBER_WORDS) register(word, NUMBER);
// The filter reads `WeChat` and `UnionPay` as two words each.
register('chat', BITS.PHONE);
register('union', BITS.CARD);

/** Returns the topics that a range of text may mention. Non-ASCII text may mention any. */
export function topicsNear(text: string, from: number, to: number): Topics {
  const end = Math.min(to, text.length);
  let topics = 0;
  let hash = 0;
  let letters = 0;
  let previous = 0;
  for (let at = Math.max(0, from); at <= end; at++) {
    const code = at < end ? text.charCodeAt(at) : 0;
    if (!isLower(code)) {
      if (code > 127) return ALL_TOPICS;
      const isInCapitals =
        letters > 0 &&
        isUpper(code) &&
        isUpper(text.charCodeAt(at - 1)) &&
        !(at + 1 < end && isLower(text.charCodeAt(at + 1)));
      if (!isInCapitals) {
        if (letters > 0) {
          const bits = TOPICS_BY_HASH[hash] ?? 0;
          topics |= previous & POSSESSIVE && bits & NUMBER ? bits | BITS.PHONE : bits;
          previous = bits;
          hash = letters = 0;
        }
        if (!isUpper(code)) continue;
      }
    }
    if (letters++ < HASHED_LETTERS) hash = nextHash(hash, code);
  }
  return topics & ALL_TOPICS;
}

/** What a nearby word, or the value's key, says the value is. */
export interface Cue {
  topic: Topic;
  /** Only filler stands between the word and the value, as in `call me at 901820`. */
  direct: boolean;
  vague: boolean;
}

/** A cue word is looked for this many characters before a value. */
export const CUE_WINDOW = 64;
/** A cue word after a value must be this close. `CLAUSE_AFTER` has the same limit. */
const WINDOW_AFTER = 40;
const MAX_WORDS_BEFORE = 4;
/** The weight of an unambiguous cue word directly beside its value. */
export const MAX_WEIGHT = 3;

/** Thai, Japanese, Chinese and Korean have no spaces, so each known word or letter is a token. */
const UNSPACED = raw`[\u0e00-\u0e7f\u3040-\ud7a3]`;
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`);
const isUnspaced = (word: string) => word.charCodeAt(0) > 127 && STARTS_UNSPACED.test(word);
const UNSPACED_WORDS = [...MEANINGS.keys()].filter(isUnspaced).sort((a, b) => b.length - a.length);
const [UPPER, LOWER] = [raw`\p{Lu}\p{Mn}*`, raw`[\p{Ll}\u0300-\u036f]`];
const TOKEN = new RegExp(
  [
    raw`(?<![\p{L}\d.])[${PHONE_INITIALS}][:.](?!\p{L})`, // the initial of a label
    raw`WhatsApp|WeChat|UnionPay|iPhone|wa\.me|[Ee]164|[Cc]aller[ _]?(?:I[Dd]|id)`, // names with misleading parts
    `\\p{Lu}?${LOWER}+|(?:${UPPER}(?!${LOWER}))+`, // a word, or a hump of a camel-case key
    raw`\d(?:[\d ().-]*\d)?|[,?]|\n(?<!:\s{1,3})`, // breaks
    raw`[;!。}©]|\.(?<=\w{5}\.)(?=\s)`, // stops, unlike the dot of `Tel.`
    `(?=${UNSPACED})(?:${UNSPACED_WORDS.join('|')}|.)`,
    raw`(?:(?!${UNSPACED})\p{Lo}\p{M}*)+(?<!º)`, // a word in a script without capitals, such as Arabic
    '[☎☏✆℡📞📱📲📠]',
  ].join('|'),
  'gu',
);
const STOPS = new Set([';', '!', '。', '}', '©', '.']);
/** One look-up in this set dismisses the many words that cannot be a cue. */
const KNOWN_WORDS = new Set([...MEANINGS.keys(), ...POSSESSIVES, ...STOPS]);
/** Matches `(mobile)` in `901820 (mobile)`, but not the next label in `901820 Fax: 901821`. */
const CLAUSE_AFTER = /(?! +\/[a-z]+\/)[^\n\r,;:=|\d.。]{1,40}(?=[\n\r,;|.。]|$|(?<= )[a-z]+ [a-z]+ |(?<=\) ?)[+(\d])/y;
/** A time with seconds starts a log entry, so cues are not taken from the line before it. */
const LOG_TIME = /:\d\d:\d\d/;

export const tokensOf = (text: string): string[] => text.match(TOKEN) ?? [];

const SENSITIVE = topicsOf('PHONE', 'CARD');
export const isSensitive = (cue: Cue | undefined) => cue?.topic === 'PHONE' || cue?.topic === 'CARD';

/** Whether a token separates list items, which share one cue: `Phones: 901820, 901821`. */
const isBreak = (token: string) => isDigit(token.charCodeAt(0)) || token === ',' || token === '?' || token === '\n';

/** Whether the next word clearly means a phone, as `Phone` does behind `home` in `Phone (home)`. */
function leadsToClearLabel(tokens: string[]): boolean {
  const word = tokens.map(plainWord).find((it) => !LABEL_WORDS.has(it) && !LINKING_WORDS.has(it));
  const meaning = MEANINGS.get(word ?? '');
  return meaning?.topic === 'PHONE' && !meaning.vague;
}

/** Finds the cue closest to a value. `tokens` start at the value and lead away from it. */
function nearestCue(tokens: string[], maxWords: number): Cue | undefined {
  /** The number of words passed so far, not counting filler. */
  let distance = 0;
  /** True while only words such as `number` and `is` have been passed. */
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
        // A vague word surely means a phone in `text me later on` and in `contact number`.
        if (PERSONS.has(previous) || previous === 'number') return { topic, direct: true, vague: false };
        const isNumbered = NUMBER_WORDS.has(previous) || NUMBER_WORDS.has(plainWord(tokens[index + 1] ?? ''));
        if (direct && isNumbered && NUMBERED_LABELS.has(word)) return { topic, direct, vague: false };
        // `office` labels the number in `office: 901820`, but not in `the office at 12 3400 Main`.
        if (!ADJACENT_LABELS.has(word) || (direct && !tokens.includes('at'))) {
          return { topic, direct, vague: vague && !(direct && leadsToClearLabel(tokens.slice(index + 1))) };
        }
      } else if (topic === 'CARD') return { topic, direct, vague };
      // `order` counts only as a label: `charge the order to` says nothing of the number.
      else if (topic && (isLabel || topic !== 'REFERENCE')) return { topic, direct: isLabel, vague };
    }
    previous = word;
    if (LABEL_WORDS.has(word)) continue;
    isLabel = false;
    if (!LINKING_WORDS.has(word)) distance += isUnspaced(word) ? 0.5 : 1;
  }
  return undefined;
}

/** Scores a cue for a topic: 1 for a match, plus 1 if it is direct, plus 1 if it is clear. */
export function weightFor(topic: Topic, cue: Cue | undefined): number {
  return cue?.topic === topic ? 1 + Number(cue.direct) + Number(!cue.vague) : 0;
}

/** Words in a path are not cues, like `telegram` in `GET /img/telegram.png 200 4859`. */
const PATH = /\/[\w-]+[./][\w./-]+(?=[ ?"])|^[^]* HTTP\/\d/g;
/** Matches a remark inside a label, as in `Phone (after 5pm): `. */
const REMARK = /\([^()\n]{1,40}\)(?= ?:\s*$)/;

/** Matches the commonest kind of label, one word and punctuation, as in `card number is: `. */
const PLAIN_LABEL = /(?<=(?:^|[\s"'(])([A-Za-z][a-z]{1,15})(?: number)?(?: is)?(?:[ :=#"']{1,4}|:\r?\n))/y;

/** The fast path of `cueAt`: it reads a plain label without splitting the text into words. */
function plainLabelBefore(text: string, start: number): Cue | undefined {
  const word = matchAt(PLAIN_LABEL, text, start)?.[1]?.toLowerCase() ?? '';
  const meaning = MEANINGS.get(word);
  return meaning && !meaning.vague ? { topic: meaning.topic, direct: true, vague: false } : undefined;
}

function cueBefore(text: string, start: number): Cue | undefined {
  const from = Math.max(0, start - CUE_WINDOW);
  let near = text.slice(from, start);
  // A word that the window cuts in two is dropped, so `microphone` cannot become `phone`.
  if (from > 0 && /[A-Za-z]/.test(text.charAt(from - 1))) near = near.replace(/^[A-Za-z][a-z]*/, '');
  const lineStart = near.lastIndexOf('\n') + 1;
  if (lineStart > 0 && LOG_TIME.test(near.slice(lineStart))) near = near.slice(lineStart);
  const tokens = tokensOf(near.includes('/') ? near.replace(PATH, ' path ') : near);
  // The dot of a long abbreviation, as in `Telefonnr. 98765432`, does not end a sentence.
  if (tokens.at(-1) === '.' && MEANINGS.get(plainWord(tokens.at(-2) ?? ''))?.topic === 'PHONE') tokens.pop();
  const cue = nearestCue(tokens.reverse(), MAX_WORDS_BEFORE);
  if (cue?.direct === true || !near.includes(')') || !REMARK.test(near)) return cue;
  return nearestCue(tokensOf(near.replace(REMARK, '')).reverse(), MAX_WORDS_BEFORE) ?? cue;
}

/** Picks a span's cue: a direct word before it, else its key's, else the best word around it. */
export function cueAt(text: string, { start, end }: Span, label: Cue | undefined): Cue | undefined {
  const plain = plainLabelBefore(text, start);
  if (plain) return plain;
  const before = topicsNear(text, start - CUE_WINDOW, start) === 0 ? undefined : cueBefore(text, start);
  if (before?.direct && !before.vague) return before;

  // A key such as `order` describes a lone number, but not every number in a long text.
  if (label && (isSensitive(label) || end - start === text.length)) return label;

  if ((topicsNear(text, end, end + WINDOW_AFTER) & SENSITIVE) === 0) return before;
  const after = nearestCue(tokensOf(matchAt(CLAUSE_AFTER, text, end)?.[0] ?? ''), 1);
  if (!after || !isSensitive(after)) return before;
  return before && weightFor(after.topic, before) >= weightFor(after.topic, after) ? before : after;
}

/** A cheap test that is false only if `cueAt` cannot return one of these topics. */
export function mayBeCued(text: string, { start, end }: Span, label: Cue | undefined, topics: Topics): boolean {
  if (label && (topicsOf(label.topic) & topics) !== 0) return true;
  if ((topicsNear(text, start - CUE_WINDOW, start) & topics) !== 0) return true;
  return (topics & SENSITIVE) !== 0 && (topicsNear(text, end, end + WINDOW_AFTER) & topics) !== 0;
}

/** Reads a key's cue. A clear key covers its children, as in `{"phones": {"anna": ...}}`. */
export function cueOfKey(key: string, outer?: Cue): Cue | undefined {
  const own = nearestCue(tokensOf(key.slice(-CUE_WINDOW)).reverse(), MAX_WORDS_BEFORE);
  // A key such as `text` or `message` is not a cue for a phone, since it can hold anything.
  if (own && !(own.vague && /text|message/i.test(key))) return own.vague && outer?.topic === own.topic ? outer : own;
  return outer && isSensitive(outer) && !outer.vague ? outer : undefined;
}

const isContextWord = (word: string) => MEANINGS.has(word) || POSSESSIVES.has(word);

export const hasContextWord = (text: string) => tokensOf(text).some((token) => isContextWord(plainWord(token)));
