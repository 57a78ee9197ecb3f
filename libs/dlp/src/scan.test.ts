import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { offsetIfScanned, scan } from './scan.js';

describe('scan', () => {
  const pieces = fc.constantFrom(
    ...['mia@example.com', '4111 1111 1111 1111', '4155550123', '9876 5432', '192.0.2.1', '2001:db8::1', '1.2.3.4'],
    ...['phone', 'order', 'card', 'version', 'is my', 'USD', 'plain words', ' ', ' ', '\n', ', ', ':', '+', '%40'],
    ...['\u200b', '１', '𝟒', '电话', '\\n', '\ud83d'],
  );
  const texts = fc.array(pieces, { maxLength: 30, size: 'max' }).map((parts) => parts.join(''));

  it('gives findings that lie inside the text, in order and apart', () => {
    fc.assert(
      fc.property(texts, (text) => {
        let reached = 0;
        for (const { start, end } of scan(text)) {
          expect(start).toBeGreaterThanOrEqual(reached);
          expect(end).toBeGreaterThan(start);
          reached = end;
        }
        expect(reached).toBeLessThanOrEqual(text.length);
      }),
      { numRuns: 1000 },
    );
  });

  it.each(['id', 'customer_id', 'order_id', 'payerId', 'user.ID', 'ids'])('finds telling forms under %s', (key) => {
    const typesOf = (value) =>
      [scan(value, key), scan(JSON.stringify({ [key]: value }))].map((found) => found.map(({ type }) => type).join());
    expect(typesOf('4111111111111111')).toEqual(['CARD', 'CARD']);
    expect(typesOf('536-22-8417')).toEqual(['GOV_ID', 'GOV_ID']);
    expect(typesOf('415-555-0123')).toEqual(['PHONE', 'PHONE']);
    expect(typesOf('4155550123')).toEqual(['', '']);
  });

  it('skips a part of a message only where the message gives the same values', () => {
    const valuesIn = (text) => scan(text).map(({ start, end }) => text.slice(start, end));
    const commands = fc.constantFrom('/translate ', '/order ', '/usd ', '/translate to=French ', '/q4 ', '/form-1040 ');
    let skipped = 0;
    fc.assert(
      fc.property(commands, texts, fc.constantFrom('', ' to=French', ' rows=all'), (before, part, after) => {
        if (offsetIfScanned(before + part + after, part) === undefined) return;
        skipped++;
        expect(valuesIn(before + part + after)).toEqual(valuesIn(part));
      }),
      { numRuns: 3000 },
    );
    expect(skipped).toBeGreaterThan(50);
  });

  it.each([
    '1',
    '1 ',
    '0 ',
    '1-',
    '1.',
    'a.',
    'a@',
    ':',
    '+1',
    '%40',
    '\u200b',
    'DE89 ',
    'eyJ-',
    'hf_',
    '://a:',
    'passport ',
  ])('gets through 100 KB of %j and finds the value after it', (unit) => {
    const text = `${unit.repeat(100_000 / unit.length)}; mia@example.com`;
    expect(scan(text).at(-1)).toEqual({ type: 'EMAIL', start: text.length - 15, end: text.length });
  });
});
