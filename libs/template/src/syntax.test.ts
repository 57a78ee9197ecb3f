import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { escapeTemplate, parseTemplate, placeholdersOf, staticTextOf, writeTemplate } from './syntax.js';

const awkward = fc.string({ unit: fc.constantFrom('{{', '}}', '{', '}', '\\', 'a', ' ', '{{a}}', '\n', '$&') });
const anyText = fc.oneof(awkward, fc.string({ unit: 'binary' }));

/** Texts and placeholders in turn, so that two lists of pieces are equal when they mean the same. */
function meaning(pieces) {
  const turns = [''];
  for (const piece of pieces) {
    if (piece.kind === 'placeholder') turns.push(piece.name, '');
    else turns[turns.length - 1] += piece.text;
  }
  return turns;
}

describe('parseTemplate', () => {
  test.each([
    ['Hi {{who}}!', ['Hi ', 'who', '!']],
    ['{{  a }}{{b-c_2}}', ['', 'a', '', 'b-c_2', '']],
    ['{{città}}{{城市}}{{नाम}}{{2fa}}', ['', 'città', '', '城市', '', 'नाम', '', '2fa', '']],
    ['{{{a}}}', ['{', 'a', '}']],
    ['\\{{a}}', ['{{a}}']],
    ['C:\\\\{{a}}', ['C:\\', 'a', '']],
    ['\\\\\\{{ a }}', ['\\{{ a }}']],
  ])('reads %j', (template, expected) => {
    expect(meaning(parseTemplate(template))).toEqual(expected);
  });

  test.each([
    '{}',
    '{{}}',
    '{{"k":1}}',
    '{{#if x}}',
    '{{a.b}}',
    '{{a b}}',
    '{{\na}}',
    '{{a}',
    '\\\\n \\{{#x}} \\{a}\\',
  ])('takes %j as plain text', (text) => {
    expect(parseTemplate(text)).toEqual([{ kind: 'text', text, start: 0, end: text.length }]);
  });

  test('places each part', () => {
    expect(parseTemplate('😀\\\\{{ a }}\\{{b}}')).toEqual([
      { kind: 'text', text: '😀', start: 0, end: 2 },
      { kind: 'escape', text: '\\', start: 2, end: 4 },
      { kind: 'placeholder', name: 'a', start: 4, end: 11 },
      { kind: 'escape', text: '{{b}}', start: 11, end: 17 },
    ]);
  });

  test('covers any text with its parts', () => {
    fc.assert(
      fc.property(anyText, (text) => {
        const spellings = parseTemplate(text).map(({ start, end }) => text.slice(start, end));
        expect(spellings.join('')).toBe(text);
        expect(spellings).not.toContain('');
      }),
    );
  });

  test.each(['\\', '{', '{{ ', '{{a', ' ', 'a'])('reads half a million of %j', (unit) => {
    const text = `{{${unit.repeat(500_000)}`;
    expect(staticTextOf(escapeTemplate(text)) === text).toBe(true);
  });
});

test('placeholdersOf names each live placeholder once', () => {
  expect(placeholdersOf('{{b}} \\{{c}} {{a}} {{ b }}')).toEqual(['b', 'a']);
});

describe('writing', () => {
  test('any text can be escaped and comes back exactly', () => {
    fc.assert(
      fc.property(anyText, (text) => {
        expect(meaning(parseTemplate(escapeTemplate(text)))).toEqual([text]);
      }),
      { numRuns: 1000 },
    );
  });

  test('text without a placeholder needs no escape', () => {
    const text = 'D:\\new\\\\ {"a":{"b":1}} {{ a.b }} \\';
    expect(escapeTemplate(text)).toBe(text);
  });

  test('any pieces come back exactly', () => {
    const piece = fc.oneof(
      fc.record({ kind: fc.constant('text'), text: anyText }),
      fc.record({ kind: fc.constant('text'), text: fc.constantFrom('\\', '{', '{{', 'a', '}}', '}') }),
      fc.record({ kind: fc.constant('placeholder'), name: fc.constantFrom('a', '城市') }),
    );
    fc.assert(
      fc.property(fc.array(piece), (pieces) => {
        expect(meaning(parseTemplate(writeTemplate(pieces)))).toEqual(meaning(pieces));
      }),
      { numRuns: 1000 },
    );
  });

  test('a name that would not be read back is refused', () => {
    expect(() => writeTemplate([{ kind: 'placeholder', name: 'a.b' }])).toThrow('"a.b"');
  });
});
