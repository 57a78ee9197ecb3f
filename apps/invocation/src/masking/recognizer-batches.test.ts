import fc from 'fast-check';
import { expect, test } from 'vitest';
import { batchesOf, findingsByText, MAX_BATCH_LENGTH } from './recognizer-batches.js';

/** What each text gets if the model finds `pattern`, as the words of its findings by their starts. */
function recognize(texts, pattern) {
  const asked = texts.map((text) => ({ text, redacted: text }));
  const batches = batchesOf(asked);
  for (const { text } of batches) expect(text.length).toBeLessThanOrEqual(MAX_BATCH_LENGTH);
  const spansIn = (text) =>
    [...text.matchAll(pattern)].map(({ 0: name, index }) => ({
      type: 'PERSON',
      start: index,
      end: index + name.length,
    }));
  const found = findingsByText(
    asked,
    batches.map((batch) => ({ batch, findings: spansIn(batch.text) })),
  );
  return texts.map((text) => new Map(found.get(text).map(({ start, end }) => [start, text.slice(start, end)])));
}

test('every name is found at its place, however the texts are cut and joined', () => {
  const filler = fc.tuple(fc.constantFrom('word ', 'x', '😀\n'), fc.nat(4000)).map(([unit, n]) => unit.repeat(n));
  const text = fc.array(fc.oneof(filler, fc.constant('Bo Lind')), { maxLength: 8 }).map((parts) => parts.join(' '));
  fc.assert(
    fc.property(fc.array(text, { maxLength: 40, size: 'max' }), (texts) => {
      const expected = texts.map(
        (each) => new Map([...each.matchAll(/Bo Lind/g)].map(({ index }) => [index, 'Bo Lind'])),
      );
      expect(recognize(texts, /Bo Lind/g)).toEqual(expected);
    }),
    { numRuns: 30 },
  );
});

test('a name at a cut is found whole', () => {
  for (let at = MAX_BATCH_LENGTH - 320; at < MAX_BATCH_LENGTH; at += 2) {
    expect(recognize([`${'a '.repeat(at / 2)}Bo Lind${' a'.repeat(500)}`], /Bo Lind/g)).toEqual([
      new Map([[at, 'Bo Lind']]),
    ]);
  }
});

test('a finding covers no hidden value, and does not reach into the next text', () => {
  expect([...recognize(['Bo Lind        , Al\nReyes'], /B[^]*/g)[0].values()]).toEqual(['Bo Lind', ', Al', 'Reyes']);
  const texts = Array.from({ length: 40 }, (_, n) => `Name${n}`);
  expect(recognize(texts, /N[^]*/g)).toEqual(texts.map((text) => new Map([[0, text]])));
});
