import { describe, expect, test } from 'vitest';
import { as, given, happen, key, member, outcome } from '../../../test/support/scenario.js';
import { requireKey } from './access.js';
import { setMember } from './decide/members.js';
import { ONLY, row } from './rows.js';

const service = key('service', { userId: null });
const actingFor = (named: string, ...members: string[]) =>
  outcome(() => as('service', given(service, ...members.map((id) => member(id))), named).caller.userId);

test.each([
  ['Boss@ACME.com', ['boss@acme.com'], 'boss@acme.com'],
  ['zoë@acme.com', ['ZOË@acme.com'], 'ZOË@acme.com'],
  ['\u212aim@acme.com', ['kim@acme.com'], 'forbidden'],
  ['Boss', ['boss'], 'forbidden'],
  ['Boss@acme.com', ['boss@acme.com', 'Boss@acme.com'], 'Boss@acme.com'],
  ['BOSS@acme.com', ['boss@acme.com', 'Boss@acme.com'], 'forbidden'],
])('%s among the members %j is %s', (named, members, expected) => {
  expect(actingFor(named, ...members)).toBe(expected);
});

test("a member's own key may name them in another letter case", () => {
  const org = given(member('bo@acme.com'), key('bo', { userId: 'bo@acme.com' }));
  expect(as('bo', org, 'Bo@acme.com').caller.userId).toBe('bo@acme.com');
});

test('a new member may not differ from another in letter case alone, but two who do can be managed', () => {
  const org = given(member('bo@acme.com'), member('Bo@acme.com'));
  expect(outcome(() => setMember(org, 'BO@acme.com', 'member'))).toBe('already_exists');
  expect(outcome(() => setMember(org, 'Viewer', 'member'))).toBe('already_exists');
  expect(setMember(org, 'Bo@acme.com', 'admin')).toHaveLength(1);
});

describe('a removal that is dated in the future', () => {
  const NOW = Date.parse('2029-01-01T00:00:00Z');
  const removed = () => given({ type: 'MemberRemoved', data: { userId: 'outsider' } });
  function tokenIssuedAt(org, issuedAt: number) {
    const login = {
      userId: 'outsider',
      orgRole: 'admin',
      workspaceRoles: new Map(),
      groups: new Set(),
      issuedAt,
      expiresAt: NOW + 60_000,
    };
    return outcome(() => requireKey(org, { org: org.id, login } as never).userId);
  }

  test('does not lock out a member who was added again', () => {
    expect(tokenIssuedAt(happen(removed(), [member('outsider')]), NOW)).toBe('outsider');
  });

  test('counts at the time of a later event that went back', () => {
    const org = removed();
    expect(tokenIssuedAt(org, NOW)).toBe('unauthenticated');
    org.apply([row('timeWentBack', ONLY, { seq: org.seq + 1, time: new Date(NOW - 1000).toISOString() })]);
    expect([tokenIssuedAt(org, NOW - 2000), tokenIssuedAt(org, NOW)]).toEqual(['unauthenticated', 'outsider']);
  });
});
