import { applyPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CONTENT } from '../../../test/support/scenario.js';
import { diffSkills } from './diff.js';

const at = (version, template) => ({ ...CONTENT, slug: 's', version, template });

const PIECES = ['a', 'b', '\n', '\n', '\r\n', '--- a', '+++ b', '@@ -1 +1 @@', '\\', ' ', '😀', '\u2028'];
const template = fc.array(fc.constantFrom(...PIECES), { maxLength: 30 }).map((pieces) => pieces.join(''));

test('a diff turns the one template into the other, however short or long it is', () => {
  fc.assert(
    fc.property(template, template, fc.integer({ min: 0, max: 19 }), (start, after, luck) => {
      const before = luck === 0 ? 'x\n'.repeat(1100) + start : start;
      for (const [from, to] of [
        [before, after],
        [after, before],
      ]) {
        const { diff } = diffSkills(at(1, from), at(2, to));
        expect(applyPatch(from, diff, { autoConvertLineEndings: false })).toBe(to);
      }
    }),
  );
});
