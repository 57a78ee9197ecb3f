import fc from 'fast-check';
import { expect, test } from 'vitest';
import { given, happen, key, member, skill } from '../../../test/support/scenario.js';
import type { OrgState } from './org-state.js';
import { GLOBAL, inWorkspace, ownedBy } from './placement.js';

const IDS = ['a', 'b', 'c'];
// A user and a workspace of one name must not share their skills.
const PLACEMENTS = [GLOBAL, inWorkspace('team'), ownedBy('team')];

const id = fc.constantFrom(...IDS);
const events = fc.array(
  fc.oneof(
    fc.tuple(id, fc.constantFrom(...PLACEMENTS)).map(([id, placement]) => skill(id, placement)),
    id.map((id) => ({ ...skill(id), type: 'SkillTombstoned' })),
    id.map((id) => key(id)),
    id.map((keyId) => ({ type: 'KeyRevoked', data: { keyId } })),
    id.map((id) => member(id)),
    id.map((userId) => ({ type: 'MemberRemoved', data: { userId } })),
  ),
);

/** What the org answers, through its tables and through its indexes. */
const answersOf = (org: OrgState) => ({
  quota: org.get('quota'),
  rows: IDS.map((id) => [org.get('skills', id), org.get('keys', id), org.get('members', id), org.keyWithHash(id)]),
  placed: PLACEMENTS.map((placement) => new Map(org.skillsAt(placement))),
});

test('tentative work sees its own rows, and leaves none', () => {
  fc.assert(
    fc.property(events, events, (accepted, tentative) => {
      const org = given(...accepted);
      expect(org.tentatively(() => answersOf(happen(org, tentative)))).toEqual(
        answersOf(given(...accepted, ...tentative)),
      );
      expect(answersOf(org)).toEqual(answersOf(given(...accepted)));
    }),
  );
});

test('tentative work that throws leaves none either, and later rows stay', () => {
  const org = given();
  const work = () => {
    happen(org, [skill('a'), key('a')]);
    throw new Error('No');
  };
  expect(() => org.tentatively(work)).toThrow('No');
  happen(org, [skill('b')]).tentatively(() => undefined);
  expect(answersOf(org)).toEqual(answersOf(given(skill('b'))));
});

test('a moved skill is found in its new place alone', () => {
  const org = given(skill('a', inWorkspace('team')), skill('a', ownedBy('team')));
  expect(PLACEMENTS.map((placement) => org.skillsAt(placement).has('a'))).toEqual([false, false, true]);
});
