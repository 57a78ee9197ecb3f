import { expect, it } from 'vitest';
import { readSettings } from './settings.js';

const hostsOf = (list?: string) => readSettings({}, { SKILLOG_WEBHOOK_HOSTS: list }).webhookHosts;

it.each([
  ['Hooks.Example', 'https://HOOKS.example/x', true],
  ['hooks.example', 'http://hooks.example:8080', true],
  ['a.example, hooks.example:443', 'https://hooks.example', true],
  ['hooks.example:80', 'http://hooks.example', true],
  ['[::1]:9000', 'http://[0:0:0:0:0:0:0:1]:9000', true],
  ['bücher.example', 'https://xn--bcher-kva.example', true],
  ['hooks.example:80', 'https://hooks.example', false],
  ['hooks.example:8443', 'https://hooks.example:8444', false],
  ['hooks.example', 'https://sub.hooks.example', false],
  ['hooks.example', 'https://hooks.example.other.example', false],
  ['hooks.example', 'https://other.example/hooks.example', false],
  ['hooks.example', 'https://other.example\\@hooks.example', false],
  [undefined, 'http://127.0.0.1', false],
])('with the hosts %s, admits %s: %s', (list, url, isAdmitted) => {
  expect(hostsOf(list).admit(new URL(url))).toBe(isAdmitted);
});

it.each(['*', '*.example', 'https://a.example', 'a.example/x', 'u@a.example', 'a.example:', 'a.example:70000', '::1'])(
  'refuses the host %s',
  (host) => expect(() => hostsOf(host)).toThrow(/SKILLOG_WEBHOOK_HOSTS.*must list hosts/),
);
