import { expect, test } from 'vitest';
import { checkContent } from '#call';
import { as, expectOutcome, given, happen, TIME } from '../../../../test/support/scenario.js';
import { ReservedSlugs } from '../names.js';
import { OrgState } from '../org-state.js';
import { quotaOf } from '../quota.js';
import { CallableSkills } from '../callable.js';
import { ensureStarterOrg } from './orgs.js';

const STARTER = { tier: undefined, key: { id: 'id', hash: 'hash' }, exampleId: 'example' };

test('its admin can call a valid example that takes nothing from the quota', () => {
  const org = new OrgState('default');
  const { caller } = as('hash', happen(org, ensureStarterOrg(org, TIME, STARTER)));
  const example = new CallableSkills(org, caller, 'general', new ReservedSlugs([], [])).resolve('translate');
  expect([caller.role, example.origin]).toEqual(['admin', 'marketplace']);
  expect(() => checkContent(example.content)).not.toThrow();
  expect(quotaOf(org)).toMatchObject({ tier: 'community', current: 0 });
});

test('it is not made without a key, and only its tier is ever set again', () => {
  expectOutcome(() => ensureStarterOrg(new OrgState('default'), TIME, { ...STARTER, key: undefined }), []);
  expectOutcome(() => ensureStarterOrg(given(), TIME, STARTER), []);
  expectOutcome(() => ensureStarterOrg(given(), TIME, { ...STARTER, tier: 'enterprise' }), [{ type: 'TierChanged' }]);
});
