import { expect, test } from 'vitest';
import { deletion, erased, givenHistory, label, version } from '../../../../test/support/history.js';
import { as, CONTENT, expectOutcome, member, skill } from '../../../../test/support/scenario.js';
import { ReservedSlugs } from '../names.js';
import { forkSkill } from './forks.js';
import { canRestore, eraseVersions, restoreSkill, rollBack } from './versions.js';

const RESERVED = new ReservedSlugs(['help'], []);
const TEAM = { workspaceId: 'team' };
const MINE = { ownerId: 'editor' };
const MARKETPLACE = { origin: 'marketplace' };

const two = [skill('s'), version(2)];
const three = [skill('a'), skill('b'), skill('c')];
const labelSet = (name, n) => ({ type: 'LabelSet', data: { label: name, version: n } });

const rolledBack = (data = {}) => ({
  type: 'SkillPatched',
  data: { version: 3, rollbackTo: 1, ...data },
  text: CONTENT,
});

test.each([
  ['to an old version', two, 'admin', 1, [rolledBack()]],
  ['with live', [...two, label('live', 2), label('beta', 2)], 'admin', 1, [rolledBack(), labelSet('live', 3)]],
  ['to the latest', two, 'admin', 2, []],
  ['to the latest, which is a draft', [...two, label('live', 1)], 'admin', 2, [labelSet('live', 2)]],
  [
    'after a move and a switch',
    [skill('s'), version(2, { ...TEAM, enabled: false })],
    'editor',
    1,
    [rolledBack({ ...TEAM, enabled: false })],
  ],
  ['to no such version', two, 'admin', 3, 'not_found'],
  ['to an erased version', [erased(two[0]), two[1]], 'admin', 1, 'erased'],
  ['without the right', two, 'editor', 1, 'forbidden'],
  ['of a marketplace skill', [skill('s', MARKETPLACE), version(2, MARKETPLACE)], 'admin', 1, 'read_only_skill'],
])('rollBack %s', (_, events, who, n, expected) => {
  const { org, past } = givenHistory(...events);
  expectOutcome(() => rollBack(as(who, org), past, { id: 's' }, n), expected);
});

const gone = (data = {}) => [skill('s', data), deletion(data)];
const restored = (n = 2) => ({ type: 'SkillRestored', data: { skillId: 's', version: n } });
const rejoined = [{ type: 'MemberRemoved', data: { userId: 'editor' } }, member('editor')];
const labelled = deletion({ version: 2, labels: { beta: 2, live: 1 } });

test.each([
  ['a global skill', gone(), 'admin', [{ ...restored(), text: CONTENT }]],
  ['a global skill', gone(), 'editor', 'forbidden'],
  ["a workspace's", gone(TEAM), 'editor', [restored()]],
  ["a workspace's", gone(TEAM), 'viewer', 'forbidden'],
  ["a workspace's", gone(TEAM), 'outsider', 'not_found'],
  ['a personal one', gone(MINE), 'editor', [restored()]],
  ['a personal one', gone(MINE), 'owner', 'not_found'],
  ["a removed member's", [...gone(MINE), ...rejoined], 'editor', 'not_found'],
  ["a removed member's", [...gone(MINE), ...rejoined], 'admin', 'forbidden'],
  ['one made since rejoining', [...rejoined, ...gone(MINE)], 'editor', [restored()]],
  ['a live skill', [skill('s')], 'admin', 'already_exists'],
  ['no skill', [], 'admin', 'not_found'],
  ['a taken slug', [...gone(), skill('other', { slug: 's' })], 'admin', 'slug_taken'],
  ['a slug that is now reserved', gone({ slug: 'help' }), 'admin', 'reserved_slug'],
  ['over the quota', [...gone(), ...three], 'admin', 'quota_exceeded'],
  ['a marketplace skill over the quota', [...gone(MARKETPLACE), ...three], 'admin', [restored()]],
  ['with labels', [...two, labelled], 'admin', [restored(3), labelSet('live', 1), labelSet('beta', 2)]],
  [
    'with an erased label',
    [erased(two[0]), two[1], deletion({ version: 2, labels: { a: 1 } })],
    'admin',
    [restored(3)],
  ],
])('restoreSkill: %s (%#)', (_, events, who, expected) => {
  const { org, past } = givenHistory(...events);
  expectOutcome(() => restoreSkill(as(who, org), past, { id: 's' }, RESERVED), expected);
});

test.each([
  ['last', [two[0], erased(two[1]), labelled]],
  ['live', [erased(two[0]), two[1], labelled]],
])('a skill whose %s version is erased cannot be restored, and is not offered', (_, events) => {
  const { org, past } = givenHistory(...events);
  expectOutcome(() => restoreSkill(as('admin', org), past, { id: 's' }, RESERVED), 'erased');
  expect(canRestore(as('admin', org), past, 's')).toBe(false);
});

const erasure = (versions, erases) => [{ type: 'SkillErased', data: { versions, erases, reason: 'Why' } }];

test.each([
  ['an old version, named twice', two, [1, 1], erasure([1], ['SkillCreated1'])],
  ['one that was labelled', [...two, label('a', 1), label('a', 2)], [1], erasure([1], ['SkillCreated1', 'LabelSet1'])],
  ['the current one', two, [1, 2], 'in_use'],
  ['a labelled one', [...two, label('a', 1)], [1], 'in_use'],
  ['all of a deleted skill', [...two, labelled], [1, 2], erasure([1, 2], ['SkillCreated1', 'SkillPatched2'])],
  ['one that is erased', [erased(two[0]), two[1]], [1], []],
  ['no such version', two, [1, 3], 'not_found'],
])('eraseVersions: %s', (_, events, versions, expected) => {
  const { org, past } = givenHistory(...events);
  expectOutcome(() => eraseVersions(as('admin', org), past, 's', versions, 'Why'), expected);
});

const original = skill('s', MARKETPLACE);
const forked = { skillId: 'new', slug: 's', origin: 'custom', forkedFrom: { skillId: 's', version: 1 } };

test.each([
  ['as a personal skill', [original], 'viewer', {}, [{ data: { ...forked, ownerId: 'viewer' }, text: CONTENT }]],
  ['to a scope without the right', [original], 'editor', { scope: 'global', slug: 't' }, 'forbidden'],
  ['beside the original', [original], 'admin', { scope: 'global' }, 'slug_taken'],
  ['over the quota', [original, ...three], 'admin', {}, 'quota_exceeded'],
  ['of a custom skill', [skill('s')], 'admin', {}, 'invalid_request'],
  ['of a deleted skill', gone(MINE), 'editor', {}, [{ data: forked, text: CONTENT }]],
  ['of a deleted skill that the caller cannot restore', gone(), 'editor', {}, 'not_found'],
  ["of another's deleted skill", gone(MINE), 'owner', {}, 'not_found'],
])('forkSkill %s', (_, events, who, fork, expected) => {
  const { org, past } = givenHistory(...events);
  expectOutcome(() => forkSkill(as(who, org), past, 'new', 's', fork, RESERVED), expected);
});
