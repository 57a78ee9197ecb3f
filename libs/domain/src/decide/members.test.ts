import { expect, test } from 'vitest';
import { expectOutcome, given, happen, key, member, skill } from '../../../../test/support/scenario.js';
import { prepareRemoval, removeMember, setMember } from './members.js';

test.each([
  ['a newcomer', [], 'ana', 'member', [member('ana')]],
  ['a promotion', [], 'editor', 'admin', [member('editor', 'admin')]],
  ['the same role', [], 'admin', 'admin', []],
  ['the last admin', [], 'admin', 'member', 'last_admin'],
  ['one of two admins', [member('ana', 'admin')], 'admin', 'member', [member('admin')]],
] as const)('setMember: %s', (_, history, userId, role, expected) => {
  expectOutcome(() => setMember(given(...history), userId, role), expected);
});

test.each([
  ['a stranger', 'ana', 'not_found'],
  ['the last admin', 'admin', 'last_admin'],
  [
    'a member, with what is theirs alone',
    'editor',
    [
      { type: 'SkillTombstoned', data: { skillId: 'own' } },
      { type: 'WorkspaceMemberRemoved', data: { workspaceId: 'team', userId: 'editor' } },
      { type: 'KeyRevoked', data: { keyId: 'editor' } },
      { type: 'KeyRevoked', data: { keyId: 'spare' } },
      { type: 'MemberRemoved', data: { userId: 'editor' } },
    ],
  ],
])('removeMember: %s', (_, userId, expected) => {
  const org = given(
    skill('own', { ownerId: 'editor' }),
    skill('shared', { workspaceId: 'team', createdBy: 'editor' }),
    key('spare', { userId: 'editor' }),
    key('service', { userId: null }),
  );
  expectOutcome(() => removeMember(org, userId), expected);
});

test('a member who holds too much for one commit is removed in parts, keys last', () => {
  const org = given(...Array.from({ length: 2500 }, (_, i) => skill(`s-${i}`, { ownerId: 'editor' })));
  for (const left of [1500, 500]) {
    expect(removeMember(org, 'editor')).toEqual([]);
    expect(happen(org, prepareRemoval(org, 'editor')).all('skills')).toHaveLength(left);
  }
  expect([prepareRemoval(org, 'editor'), org.keyWithHash('editor')?.id]).toEqual([[], 'editor']);
  happen(org, removeMember(org, 'editor'));
  expect([org.all('skills'), org.get('members', 'editor'), prepareRemoval(org, 'editor')]).toEqual([[], undefined, []]);
});
