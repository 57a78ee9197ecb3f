import { expect, test } from 'vitest';
import { KeyRedactor } from './key-redactor.js';
import { upstreamErrorIn, upstreamErrorOf } from './upstream-error.js';

const KEY = ['sk', 'Zq7Lm2Xv9Rt4Kp8Wn3Hy6Bd5'].join('-');
const redactor = new KeyRedactor({ url: 'http://127.0.0.1/v1', key: KEY });

test.each([
  { error: { code: 403, message: 'Key limit exceeded (total limit)', metadata: { limit_source: 'key' } } },
  [{ error: { code: 403, message: 'Your API key was reported as leaked', status: 'PERMISSION_DENIED' } }],
  { error: { code: 403, message: "Permission denied: Consumer 'api_key:x' has been suspended." } },
  { error: { code: 'AuthenticationTypeDisabled', message: 'Disabled for this resource' } },
  { error: { message: `${KEY} is suspended` } },
  { message: 'The security token included in the request is invalid.' },
  { status: 403, title: 'Forbidden', detail: 'Authorization failed' },
  { detail: 'Not authenticated' },
  { message: 'Forbidden' },
  {},
  undefined,
])('a 403 is about the key: %j', (body) => {
  expect(upstreamErrorOf(403, body, redactor)).toMatchObject({ status: 502, error: { code: 'upstream_denied' } });
});

test.each([
  { error: { code: 403, message: 'This model requires moderation. Your input was flagged for "violence"' } },
  { error: { code: 403, message: 'Forbidden', metadata: { reasons: ['violence'] } } },
  { error: { code: 403, message: 'Refused for this key', metadata: { flagged_input: 'x' } } },
  { error: { code: 403, message: 'Request blocked: the prompt holds an API key' } },
  { code: 'permission-denied', error: 'Content violates usage guidelines. API key ID: 1' },
  { error: { code: 'unsupported_country_region_territory', message: 'Country, region, or territory not supported' } },
  { error: { code: 'model_not_found', message: 'This project does not have access to the model monkey-1' } },
  { error: { message: 'Your plan allows 4096 tokens' } },
  { error: { message: 'Rejected: the prompt contains credentials' } },
  { error: { message: 'Input token limit exceeded for this plan' } },
  { error: { message: 'You are not authorized to use this model' } },
])('a 403 is passed on: %j', (body) => {
  expect(upstreamErrorOf(403, body, redactor)).toMatchObject({ status: 403, error: { type: 'permission_error' } });
});

test.each([
  [400, 400],
  [401, 502],
  [200, 502],
  [1301, 502],
  [429.5, 502],
  ['busy', 502],
])('an error with the code %j inside a 200 has the status %i', (code, status) => {
  expect(upstreamErrorIn({ error: { code, message: 'No' } }, redactor).status).toBe(status);
});

const metadataOf = (metadata: unknown) => upstreamErrorOf(400, { error: { metadata } }, redactor).error.metadata;

test('metadata shows no key, at any depth, in a name or across a cut', () => {
  expect(metadataOf({ [KEY]: [{ sent: `…${KEY.slice(-4)}`, tries: 2 }], raw: ' '.repeat(1995) + KEY })).toEqual({
    '[redacted]': [{ sent: '…[redacted]', tries: 2 }],
    raw: `${' '.repeat(1995)}[reda`,
  });
});

test('metadata is an object of bounded size', () => {
  expect(metadataOf('text')).toBeUndefined();
  expect(metadataOf({ huge: Array(20_000).fill(0), reasons: ['x'] })).toEqual({ reasons: ['x'] });
  const wide = Object.fromEntries(Array.from({ length: 20_000 }, (_, index) => [`field${index}`, index]));
  expect(JSON.stringify(metadataOf(wide)).length).toBeLessThanOrEqual(16_000);
});

test.each([
  ['?key=Ab3%2FCd5%2BEf7Gh9', 'Bad Ab3/Cd5+Ef7Gh9 or Ab3%2FCd5%2BEf7Gh9', 'Bad [redacted] or [redacted]'],
  ['?v=1&api-key=Ab3Cd5Ef7Gh9', 'Bad Ab3C***7Gh9 in 1 try', 'Bad [redacted]***[redacted] in 1 try'],
  ['?k=Ab3Cd5Ef7Gh9', 'Bad Ab3Cd5Ef7Gh9', 'Bad [redacted]'],
  ['?Ab3Cd5Ef7Gh9', 'Bad Ab3Cd5Ef7Gh9', 'Bad [redacted]'],
  ['?k=hush&key=', 'No route /models?k=hush&key=', 'No route /models[redacted]'],
  ['', 'Why?', 'Why?'],
])('the query %j is hidden in errors', (query, message, expected) => {
  const redactor = new KeyRedactor({ url: `http://127.0.0.1/v1${query}`, key: undefined });
  expect(upstreamErrorOf(400, { message }, redactor).message).toBe(expected);
});

test("a reply loses a query's key, and keeps its other values", () => {
  const redactor = new KeyRedactor({ url: `http://127.0.0.1/?deployment=small-2024-10-21&key=${KEY}`, key: undefined });
  const reply = { model: 'small-2024-10-21', echo: KEY };
  expect(redactor.inReply(reply)).toEqual({ ...reply, echo: '[redacted]' });
});
