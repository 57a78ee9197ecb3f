import fc from 'fast-check';
import { RE2JS } from 're2js';
import { expect, it } from 'vitest';
import { toRe2 } from './pattern-syntax.js';

const CHARACTERS = [...'aZ5_-.[]^/ \t\n\r\v\b\0\u00a0\u2028\ufefféΩ中😀'];
const ATOMS =
  String.raw`a é 😀 . \. \/ \d \D \w \W \s \S \t \v \0 \cJ \x5a \u00e9 \u{1F600} \uD83D\uDE00 \p{Letter} \P{L}
  \p{Script=Greek} \p{gc=Nd} \p{Alphabetic} \p{ASCII} \p{Cased_Letter} \p{Emoji} [] [^] [a-z] [^\s] [\S\n] [\b] [[] [\]]
  [-a] [a-] [.^] [\u0041-\u{5A}] [😀-😎] [^\p{Lu}\d] (a|5) (?:\W)`.split(/\s+/);

const agree = (pattern, flags, texts) => {
  const [ours, native] = [RE2JS.compile(toRe2(pattern)), new RegExp(pattern, flags)];
  expect(texts.filter((text) => ours.test(text))).toEqual(texts.filter((text) => native.test(text)));
};

it.each(ATOMS)('keeps the meaning of %s', (atom) => agree(`^${atom}$`, 'u', CHARACTERS));

it.each([String.raw`\-\_`, String.raw`[\w-.]`, '[[:alpha:]]', 'a{,2}', '(?<name>a)', String.raw`a\b`])(
  'keeps the meaning of %s, read without the u flag',
  (pattern) => agree(pattern, '', [...CHARACTERS, '-_', 'a]', 'aa', 'a{,2}']),
);

it('knows the same spaces as ECMAScript', () => {
  const all = Array.from({ length: 0xffff }, (_, code) => String.fromCharCode(code));
  for (const pattern of [String.raw`\s`, String.raw`\S`]) agree(pattern, 'u', all);
});

it('keeps the meaning of sequences', () => {
  const piece = fc.tuple(fc.constantFrom(...ATOMS), fc.constantFrom('', '*', '+?', '{1,2}', '|', '$'));
  const texts = fc.array(fc.string({ unit: fc.constantFrom(...CHARACTERS), maxLength: 4 }), { minLength: 20 });
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 3 }), texts, (pieces, some) =>
      agree(`^${pieces.flat().join('')}`, 'u', some),
    ),
  );
});
