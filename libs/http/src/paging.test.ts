import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pageOf } from './paging.js';

const keys = fc.uniqueArray(fc.string({ unit: 'grapheme', minLength: 1 }));

test('an item that stays is listed exactly once, whatever comes and goes between pages', () => {
  fc.assert(
    fc.property(keys, fc.array(keys), fc.integer({ min: 1, max: 4 }), (staying, passing, limit) => {
      const listed = [];
      let cursor;
      do {
        const items = [...new Set([...(passing.pop() ?? []), ...staying])];
        const page = pageOf(items, { limit, cursor }, (key) => key);
        expect(page.items.length).toBeLessThanOrEqual(limit);
        listed.push(...page.items);
        cursor = page.next;
      } while (cursor !== null);
      expect(listed.filter((key) => staying.includes(key))).toEqual(staying.toSorted());
    }),
  );
});
