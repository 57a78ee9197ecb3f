import { expect, it } from 'vitest';
import { evolve, OrgState } from '#domain';
import { reserveShareOf } from './reserve-share.js';

const member = (userId, role) => ({ type: 'MemberSet', data: { userId, role } });
const place = (userId, role) => ({ type: 'WorkspaceMemberSet', data: { workspaceId: 'w', userId, role } });
const event = (type) => ({ type, data: {} });

const org = new OrgState('acme');
for (const each of [member('root', 'admin'), member('ana', 'member'), place('ana', 'editor')]) {
  org.apply(evolve(org, each));
}

it.each([
  ['a revocation', 'root', [event('KeyRevoked')], 1],
  ["a member's own revocation", 'ana', [event('KeyRevoked')], 0.75],
  ['the end of a catalog', 'root', [event('CatalogRemoved')], 1],
  ['a removal', 'root', ['SkillTombstoned', 'WorkspaceMemberRemoved', 'MemberRemoved'].map(event), 1],
  ['a lower org role', 'root', [member('root', 'member')], 1],
  ['a lower workspace role', 'root', [place('ana', 'viewer')], 1],
  ['a delete', 'root', [event('SkillTombstoned')], 0.5],
  ['a higher org role', 'root', [member('ana', 'admin')], 0],
  ['a higher workspace role', 'root', [place('ana', 'owner')], 0],
  ['a new member', 'root', [member('bo', 'member')], 0],
  ['a new viewer', 'root', [place('root', 'viewer')], 0],
  ['a delete beside an edit', 'root', [event('SkillTombstoned'), event('SkillPatched')], 0],
])('the share of %s', (_, actor, events, share) => expect(reserveShareOf(org, actor, events)).toBe(share));
