import { expect, test } from 'vitest';
import { tokensOf, weightOf } from './envelope.js';

test.each([
  ['English', 'Please translate the following text, and keep its tone. ', 3.5, 5],
  ['Russian', 'Пожалуйста, переведите следующий текст. ', 2, 4],
  ['Chinese', '请把下面的文字翻译成英文。', 0.8, 1.5],
  ['Korean', '다음 글을 영어로 번역해 주세요. ', 0.8, 1.8],
  ['JSON', '{"id":1024,"tags":["a","b"]},', 1.5, 3],
])('%s has a plausible number of characters to a token', (_, sentence, least, most) => {
  const text = sentence.repeat(20);
  const characters = text.length / tokensOf(weightOf(text));
  expect(characters).toBeGreaterThan(least);
  expect(characters).toBeLessThan(most);
});

test('only the empty text is free', () => {
  expect(['', 'a'].map((text) => tokensOf(weightOf(text)))).toEqual([0, 1]);
});

test('the weights of the pieces of a long text add up, wherever it is cut', () => {
  const piece = 'aé中😀';
  const text = piece.repeat(2000);
  for (const cut of [4, 4096, 4099]) {
    expect(weightOf(text.slice(0, cut)) + weightOf(text.slice(cut))).toBe(2000 * weightOf(piece));
  }
});
