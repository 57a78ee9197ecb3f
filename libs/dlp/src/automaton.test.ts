import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Automaton } from './automaton.js';

it('finds the longest value that ends at each place, as a naive search does', () => {
  const unit = fc.constantFrom('a', 'b', '\ud83d');
  const values = fc.array(fc.string({ unit, minLength: 1, maxLength: 6 }), { maxLength: 20 });
  fc.assert(
    fc.property(values, fc.string({ unit, maxLength: 60, size: 'max' }), (values, text) => {
      const expected = [];
      for (let end = 1; end <= text.length; end++) {
        const lengths = values.filter((value) => text.endsWith(value, end)).map((value) => value.length);
        if (lengths.length > 0) expected.push({ start: end - Math.max(...lengths), end });
      }
      expect(new Automaton(values).find(text, () => true)).toEqual(expected);
    }),
    { numRuns: 500 },
  );
});
