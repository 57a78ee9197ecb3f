import { expect, test } from 'vitest';
import { given, happen, key, member, outcome, seat, skill, TIME, workspace } from '../../../test/support/scenario.js';
import { Capacity } from './quota.js';

const big = (id: string, data = {}) => skill(id, data, { template: 'x'.repeat(500_000) });
const full = () => given(big('a'), big('b'), big('c'));
const judge = (org, event) =>
  outcome(() => new Capacity(1).require(org, [{ ...event, seq: 1, time: TIME, actor: 'admin' }])) ?? 'taken';

test('the command that fills an org is taken', () => {
  expect(judge(given(big('a'), big('b')), big('c'))).toBe('taken');
});

test.each([skill('d'), member('new'), key('new'), workspace('new'), seat('team', 'outsider', 'viewer')])(
  'a full org refuses $type, and stays as it was',
  (event) => {
    const org = full();
    expect(org.tentatively(() => judge(org, event))).toBe('too_large');
    expect(org.weight).toBe(full().weight);
  },
);

test.each([
  member('admin', 'member'),
  seat('team', 'owner', 'viewer'),
  { ...big('a', { version: 2, enabled: false, changed: ['enabled'] }), type: 'SkillPatched' },
  { ...skill('a', { version: 2, changed: ['template'] }), type: 'SkillPatched' },
  { type: 'SkillTombstoned', data: skill('a').data },
])('a full org takes a $type that adds nothing', (event) => {
  const org = full();
  expect(judge(org, event)).toBe('taken');
  expect(happen(org, [event]).weight).toBe(happen(full(), [event]).weight);
});

test('followed skills do not count, and what swells in memory counts for more than its text', () => {
  const weightWith = (event) => given(event).weight - given().weight;
  expect(weightWith(big('a', { origin: 'marketplace' }))).toBe(0);
  expect(weightWith(skill('a', {}, { defaultParams: { a: Array(1000).fill({}) } }))).toBeGreaterThan(32_000);
  expect(weightWith(skill('a', {}, { template: '{{a}}'.repeat(1000) }))).toBeGreaterThan(128_000);
});

test('a member who has left still counts, since the removal is remembered', () => {
  const removal = { type: 'MemberRemoved', data: { userId: 'new' } };
  const org = happen(full(), [member('new')]);
  expect(judge(org, removal)).toBe('taken');
  expect(happen(org, [removal]).weight).toBeGreaterThan(full().weight);
});

test('the default has room for 100,000 skills with 4 KiB of template', () => {
  const one = given(skill('a', {}, { template: 'Hi {{who}}'.padEnd(4096) })).weight - given().weight;
  expect(one * 100_000).toBeLessThan(512 * 2 ** 20);
});
