import { isLower, isUpper } from './characters.js';
import { MEANINGS, NUMBER_WORDS, POSSESSIVES, type Topic } from './vocabulary.js';

/*
 * Splitting the text around a number into words and looking each up is the slowest part of a scan.
 * This filter rules most of that work out, by a hash of each word's first letters. Like a Bloom
 * filter, it may report a topic that is not there, but never misses one.
 */

/** A set of topics, one bit for each. */
export type Topics = number;

const BITS: Record<Topic, Topics> = { PHONE: 1, CARD: 2, IP: 4, ACCOUNT: 8, VERSION: 16, REFERENCE: 32 };
const ALL_TOPICS = 63;
/** These two name a phone only together, as in `my number`. */
const [POSSESSIVE, NUMBER] = [64, 128];

export const topicsOf = (...topics: Topic[]): Topics => topics.reduce((bits, topic) => bits | BITS[topic], 0);

const HASHED_LETTERS = 6;
const TOPICS_BY_HASH = new Uint8Array(0x8000);
const nextHash = (hash: number, code: number) => (hash * 37 + (code & 31)) & 0x7fff;

function enter(word: string, bit: number): void {
  if (/[^\0-~]/.test(word)) return;
  const letters = /^[a-z]*/.exec(word)?.[0].slice(0, HASHED_LETTERS) ?? '';
  const hash = Array.from(letters, (letter) => letter.charCodeAt(0)).reduce(nextHash, 0);
  TOPICS_BY_HASH[hash] = (TOPICS_BY_HASH[hash] ?? 0) | bit;
}

for (const [word, { topic }] of MEANINGS) enter(word, BITS[topic]);
for (const word of POSSESSIVES) enter(word, POSSESSIVE);
for (const word of NUMBER_WORDS) enter(word, NUMBER);
// The filter reads `WeChat` and `UnionPay` as two words each.
enter('chat', BITS.PHONE);
enter('union', BITS.CARD);

/** The topics that words from `from` up to `to` may have. Anything but ASCII may have any. */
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
