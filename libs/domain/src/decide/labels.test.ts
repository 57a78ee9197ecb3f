import { expect, test } from 'vitest';
import { deletion, erased, givenHistory, label, version } from '../../../../test/support/history.js';
import { as, CONTENT, expectOutcome, skill } from '../../../../test/support/scenario.js';
import { removeLabel, setLabel } from './labels.js';

const TEAM = { workspaceId: 'team' };
const two = [skill('s', TEAM), version(2, TEAM)];
const twenty = Array.from({ length: 20 }, (_, i) => label(`l${i}`, 2));
const set = (name) => [{ type: 'LabelSet', data: { label: name, version: 1 } }];

test('a label event carries the content of its version, and not its note', () => {
  const { org, past } = givenHistory(skill('s', {}, { note: 'Why' }), version(2));
  expect(setLabel(as('admin', org), past, { id: 's' }, 'live', 1)[0].text).toEqual(CONTENT);
});

test.each([
  ['a new label', two, 'editor', 'a', 1, set('a')],
  ['a label that moves', [...two, label('a', 2)], 'editor', 'a', 1, set('a')],
  ['a label that stays', [...two, label('a', 1)], 'editor', 'a', 1, []],
  ['a label', two, 'viewer', 'a', 1, 'forbidden'],
  ['a label', two, 'outsider', 'a', 1, 'not_found'],
  ['no such version', two, 'editor', 'a', 3, 'not_found'],
  ['an erased version', [erased(two[0]), two[1]], 'editor', 'a', 1, 'erased'],
  ['a deleted skill', [skill('s'), deletion()], 'admin', 'a', 1, 'not_found'],
  ['a marketplace skill', [skill('s', { origin: 'marketplace' })], 'admin', 'a', 1, 'read_only_skill'],
  ["another's personal skill", [skill('s', { ownerId: 'editor' })], 'admin', 'a', 1, 'forbidden'],
  ['one label too many', [...two, ...twenty], 'editor', 'a', 1, 'invalid_request'],
  ['a move at the limit', [...two, ...twenty], 'editor', 'l0', 1, set('l0')],
])('setLabel: %s', (_, events, who, name, n, expected) => {
  const { org, past } = givenHistory(...events);
  expectOutcome(() => setLabel(as(who, org), past, { id: 's' }, name, n), expected);
});

test.each([
  ['editor', 'a', undefined, [{ type: 'LabelRemoved', data: { label: 'a', version: 1 } }]],
  ['editor', 'b', undefined, 'not_found'],
  ['editor', 'a', [1], 'version_conflict'],
  ['viewer', 'a', undefined, 'forbidden'],
])('removeLabel: by %s, of %s, if at %j', (who, name, ifVersion, expected) => {
  const { org } = givenHistory(...two, label('a', 1));
  expectOutcome(() => removeLabel(as(who, org), { id: 's', ifVersion }, name), expected);
});
