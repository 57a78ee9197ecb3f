import { expect, test } from 'vitest';
import { as, given, skill } from '../../../test/support/scenario.js';
import { quotaOf, requireRoom } from './quota.js';

const custom = skill('s');
const marketplace = skill('m', { origin: 'marketplace' });
const then = (type: string, event, data = {}) => ({ ...event, type, data: { ...event.data, ...data } });

test.each([
  ['every scope', [custom, skill('a', { ownerId: 'editor' }), skill('b', { workspaceId: 'team' })], 3],
  ['a disabled skill', [skill('s', { enabled: false })], 1],
  ['a moved skill once', [custom, then('SkillPatched', custom, { ownerId: 'editor', changed: ['scope'] })], 1],
  ['no deleted skill', [custom, then('SkillTombstoned', custom)], 0],
  ['no marketplace skill', [custom, marketplace], 1],
  ["no marketplace skill's deletion", [custom, marketplace, then('SkillTombstoned', marketplace)], 1],
])('the quota counts %s', (_, history, current) => {
  expect(quotaOf(given(...history))).toEqual({ feature: 'max_skills', tier: 'community', current, limit: 3 });
});

test("a refusal offers at most 100 skills to delete, all of them the caller's own", () => {
  const own = Array.from({ length: 150 }, (_, i) => skill(`own-${i}`, { ownerId: 'editor' }));
  const { org, caller } = as('editor', given(custom, skill('theirs', { ownerId: 'owner' }), ...own));
  const deletable = own.slice(0, 100).map((_, i) => ({ id: `own-${i}`, slug: `own-${i}` }));
  expect(() => requireRoom(org, caller)).toThrow(
    expect.objectContaining({ extensions: expect.objectContaining({ current: 152, deletable }) }),
  );
});
