import { expect, test } from 'vitest';
import { urlUnder } from './base-url.js';

test.each([
  ['http://127.0.0.1:8080', 'http://127.0.0.1:8080/models'],
  ['http://[::1]:8080/v1', 'http://[::1]:8080/v1/models'],
  ['https://example.com/v1beta/openai/', 'https://example.com/v1beta/openai/models'],
  ['https://example.com/ai//?api-version=2024-10-21', 'https://example.com/ai/models?api-version=2024-10-21'],
  ['https://example.com/a%2Fb?key=a%2Bb+c/==&flag', 'https://example.com/a%2Fb/models?key=a%2Bb+c/==&flag'],
  ['https://example.com//other.example', 'https://example.com//other.example/models'],
])('a route under %s', (base, expected) => {
  expect(urlUnder(base, 'models').href).toBe(expected);
});
