import { describe, expect, it } from 'vitest';
import { CONTENT, given, skill, TIME } from '../../../../test/support/scenario.js';
import { ReservedSlugs } from '../names.js';
import { checkRemoteSkill, reconcile } from './following.js';

const subscription = { id: 'sub', url: 'https://publisher.example', org: 'theirs', slugs: null };
const source = {
  ...{ subscriptionId: 'sub', url: subscription.url, org: 'theirs', skillId: 'remote' },
  ...{ version: 1, enabled: true, disabledHere: false },
};

/** What is due for the copy here, once the publisher has a second version with these fields. */
function after(published: object, data: object = {}, text: object = {}) {
  const org = given(skill('s', { origin: 'marketplace', source, ...data }, text));
  const sent = { slug: 's', version: 2, enabled: true, ...CONTENT, ...published };
  const shared = new Map([['remote', checkRemoteSkill(sent, new ReservedSlugs([], []))]]);
  return reconcile(org, subscription, shared, { time: TIME, newId: () => 'new' });
}

describe('a followed skill that a newer version wrote', () => {
  const sampling = { temperature: 0.2 };

  it('keeps its unknown content when the publisher disables it', () => {
    expect(after({ sampling }, {}, { sampling }).events).toEqual([]);
    expect(after({ sampling, enabled: false }, {}, { sampling }).events).toMatchObject([
      { data: { enabled: false, changed: ['enabled', 'source'] }, text: { sampling } },
    ]);
  });

  it('loses that content when the publisher removes it', () => {
    const [{ data, text }] = after({}, {}, { sampling }).events;
    expect([data.changed, text]).toEqual([['sampling', 'source'], CONTENT]);
  });

  it.each([
    ['custodian', { custodian: 'team' }],
    ['source.pinned', { source: { ...source, pinned: true } }],
  ])('is not updated while its data has %s', (field, data) => {
    const { events, refused } = after({ template: 'Bye {{who}}' }, data);
    expect({ events, refused }).toEqual({
      events: [],
      refused: [{ slug: 's', reason: expect.stringContaining(field) }],
    });
  });
});
