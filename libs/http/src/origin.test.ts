import { expect, test } from 'vitest';
import { originOf } from './origin.js';

test.each([
  [{ host: '127.0.0.1:7400' }, 'http://127.0.0.1:7400'],
  [{ host: '[::1]:7400' }, 'http://[::1]:7400'],
  [{ host: 'Skills.Example:443', 'x-forwarded-proto': 'HTTPS' }, 'https://skills.example'],
  [
    { host: 'inner', 'x-forwarded-host': 'a.example:8443, b', 'x-forwarded-proto': 'https, http' },
    'https://a.example:8443',
  ],
  [{ host: 'inner', forwarded: 'for=192.0.2.1;Proto=https;host="a.example:8443", host=b' }, 'https://a.example:8443'],
  [{ host: 'a.example', forwarded: 'for=192.0.2.1', 'x-forwarded-proto': 'https' }, 'https://a.example'],
  [{ host: 'a.example/path?', 'x-forwarded-proto': 'javascript' }, 'http://a.example'],
])('%j gives %s', (headers, origin) => expect(originOf({ headers })).toBe(origin));

test.each([{}, { host: 'a b' }, { host: 'a$(id).example' }])('%j is refused', (headers) => {
  expect(() => originOf({ headers })).toThrow('must name this server');
});
