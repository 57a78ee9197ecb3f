import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { cueAt, tokensOf, topicsNear, topicsOf } from './context.js';
import { MEANINGS, plainWord } from './vocabulary.js';

const capitalized = (word) => word.charAt(0).toUpperCase() + word.slice(1);

describe('the filter of topics', () => {
  const words = fc.constantFrom(...MEANINGS.keys(), 'WeChat', 'UnionPay', 'iPhone', 'WhatsApp', 'callerID');
  const spelling = fc.constantFrom(String, capitalized, (word) => word.toUpperCase());
  const edge = fc.constantFrom('', ' ', '_', ': ', '7', 'user', 'HTML', 'Field');

  it('never misses the topic of a word', () => {
    fc.assert(
      fc.property(edge, words, spelling, edge, (before, word, spell, after) => {
        const text = before + spell(word) + after;
        for (const token of tokensOf(text)) {
          const topic = MEANINGS.get(plainWord(token))?.topic;
          if (topic) expect(topicsNear(text, 0, text.length) & topicsOf(topic), text).not.toBe(0);
        }
      }),
      { numRuns: 5000, seed: 1 },
    );
  });

  it('passes over plain prose', () => {
    const text = 'She lives opposite Kingsway Gardens';
    expect(topicsNear(text, 0, text.length)).toBe(0);
  });

  it.each(['WeChat ', 'my number is ', 'T: ', 'wa.me/'])('lets %j through to the cue', (before) => {
    const span = { start: before.length, end: before.length + 8 };
    expect(cueAt(`${before}98765432`, span, undefined)?.topic).toBe('PHONE');
  });
});
