import { expect, test } from 'vitest';
import { outcome } from '../../../test/support/scenario.js';
import { bearerOf, idempotencyKeyOf, ifMatchOf, minSeqOf, onBehalfOf } from './headers.js';

const READERS = {
  authorization: bearerOf,
  'idempotency-key': idempotencyKeyOf,
  'if-match': ifMatchOf,
  'on-behalf-of': onBehalfOf,
  'skillog-min-seq': minSeqOf,
};
const BAD = 'invalid_request';

test.each([
  ['authorization', 'Bearer a key', 'a key'],
  ['authorization', 'bearer   key', 'key'],
  ['authorization', 'Basic key', undefined],
  ['authorization', 'Bearer', undefined],
  ['idempotency-key', 'k'.repeat(255), 'k'.repeat(255)],
  ['idempotency-key', 'k'.repeat(256), BAD],
  ['idempotency-key', '', BAD],
  ['if-match', undefined, undefined],
  ['if-match', '*', undefined],
  ['if-match', '"1", W/"2",3', [1, 2, 3]],
  ['if-match', '"1e1", " 1", "01", ""', []],
  ['if-match', '', BAD],
  ['on-behalf-of', 'Zo\xc3\xab', 'Zoë'],
  ['on-behalf-of', 'Zo\xeb', BAD],
  ['on-behalf-of', '..', BAD],
  ['skillog-min-seq', undefined, 0],
  ['skillog-min-seq', '42', 42],
  ['skillog-min-seq', '1, 2', BAD],
])('%s (%#)', (name, value, expected) => {
  expect(outcome(() => READERS[name]({ headers: { [name]: value } }))).toEqual(expected);
});
