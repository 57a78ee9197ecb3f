import { test } from 'vitest';
import { as, expectOutcome, given, key } from '../../../../test/support/scenario.js';
import { issueKey, revokeKey } from './keys.js';

const SERVICE = { service: true, name: 'chat' };
const issued = (data: object) => [{ type: 'KeyIssued', data: { keyId: 'id', secret: { hash: 'hash' }, ...data } }];

test.each([
  ['viewer', {}, issued({ userId: 'viewer', readOnly: false, guests: [] })],
  ['viewer', { userId: 'viewer', name: 'ci', readOnly: true }, issued({ name: 'ci', readOnly: true })],
  ['owner', { userId: 'viewer' }, 'forbidden'],
  ['owner', { userId: 'stranger' }, 'forbidden'],
  ['owner', SERVICE, 'forbidden'],
  ['admin', { userId: 'viewer' }, issued({ userId: 'viewer' })],
  ['admin', { userId: 'stranger' }, 'not_found'],
  ['admin', { ...SERVICE, guests: ['team', 'team'] }, issued({ userId: null, guests: ['team'] })],
  ['admin', { ...SERVICE, guests: ['none'] }, 'not_found'],
])('issueKey: %s asks for %j', (who, asked, expected) => {
  expectOutcome(() => issueKey(as(who, given()), { id: 'id', hash: 'hash' }, asked), expected);
});

test.each([
  ['viewer', 'viewer', true],
  ['admin', 'viewer', true],
  ['admin', 'service', true],
  ['owner', 'viewer', false],
  ['owner', 'service', false],
  ['admin', 'none', false],
])('revokeKey: %s revokes the key %s: %s', (who, keyId, revokes) => {
  const context = as(who, given(key('service', { userId: null })));
  expectOutcome(() => revokeKey(context, keyId), revokes ? [{ type: 'KeyRevoked', data: { keyId } }] : 'not_found');
});
