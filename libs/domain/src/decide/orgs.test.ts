import { test } from 'vitest';
import { expectOutcome, given, member } from '../../../../test/support/scenario.js';
import { OrgState } from '../org-state.js';
import { changeTier, createOrg, issueAdminKey } from './orgs.js';

const KEY = { id: 'id', hash: 'hash' };
const keyFor = (userId: string) => ({ type: 'KeyIssued', data: { keyId: 'id', userId, readOnly: false } });
const nothing = new OrgState('acme');

test('an org is created once, with an admin who has a key', () => {
  const created = { type: 'OrgCreated', data: { tier: 'enterprise' } };
  expectOutcome(() => createOrg(nothing, 'enterprise', 'ana', KEY), [created, member('ana', 'admin'), keyFor('ana')]);
  expectOutcome(() => createOrg(given(), 'enterprise', 'ana', KEY), 'already_exists');
});

test('a tier changes in an org that has another', () => {
  expectOutcome(() => changeTier(given(), 'enterprise'), [{ type: 'TierChanged', data: { tier: 'enterprise' } }]);
  expectOutcome(() => changeTier(given(), 'community'), []);
  expectOutcome(() => changeTier(nothing, 'community'), 'not_found');
});

test('an admin key makes its user an admin, in an org that exists', () => {
  expectOutcome(() => issueAdminKey(given(), 'admin', KEY), [keyFor('admin')]);
  expectOutcome(() => issueAdminKey(given(), 'viewer', KEY), [member('viewer', 'admin'), keyFor('viewer')]);
  expectOutcome(() => issueAdminKey(nothing, 'ana', KEY), 'not_found');
});
