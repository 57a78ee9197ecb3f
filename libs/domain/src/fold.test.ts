import { describe, expect, it } from 'vitest';
import { CommitDraft, encodeGenesis, partitionOf } from '#journal';
import { JournalFold } from './fold.js';

const text = { name: 'n', description: '', template: 'Hi', inputSchema: {}, defaultParams: {}, strict: false };
const skill = { skillId: 's', slug: 'hi', version: 1, origin: 'custom', ownerId: null, workspaceId: null };
const CREATED = { type: 'SkillCreated', data: { ...skill, enabled: true, createdBy: 'a', createdAt: 't' }, text };
const IGNORABLE = { type: 'SkillStarred', ignorable: true, data: skill, text: { why: 'Useful' } };
const member = (userId) => ({ type: 'MemberSet', data: { userId, role: 'member' } });

function next(fold, org, ...events) {
  const draft = new CommitDraft(org, fold.org(org).chain.head, crypto.randomUUID(), '2026-01-01T00:00:00.000Z');
  const signed = events.map((event) => ({ commandId: 'c', actor: 'a', ...event }));
  draft.add(draft.place(signed, () => 'salt'));
  return draft.encode();
}

describe('the fold of a journal', () => {
  it('yields the rows that a commit changed, the quota count among them', () => {
    const fold = new JournalFold(1);
    const { rows } = fold.apply(0, next(fold, 'acme', CREATED));
    expect(rows).toMatchObject([
      { table: 'skills', key: 's', value: { slug: 'hi' } },
      { table: 'quota', value: { current: 1 } },
      { table: 'position', value: { seq: 1 } },
    ]);
    expect(rows[0].value.content).toEqual(text);
  });

  it('notes the last event that is dated before the one that it follows', () => {
    const fold = new JournalFold(1);
    fold.apply(0, next(fold, 'acme', member('a')).replaceAll('2026-01-01', '2099-01-01'));
    expect(fold.org('acme').state.get('timeWentBack')).toBeUndefined();
    fold.apply(0, next(fold, 'acme', member('b')));
    fold.apply(0, next(fold, 'acme', member('c')));
    expect(fold.org('acme').state.get('timeWentBack')).toEqual({ seq: 2, time: '2026-01-01T00:00:00.000Z' });
  });

  it('applies only the winner of a race', () => {
    const fold = new JournalFold(1);
    const [winner, loser] = [next(fold, 'acme', member('won')), next(fold, 'acme', member('lost'))];
    fold.apply(0, winner);
    expect(fold.apply(0, loser)).toMatchObject({ verdict: 'superseded', rows: [] });
    expect(fold.org('acme').state.all('members')).toEqual([{ userId: 'won', role: 'member' }]);
  });

  it("skips garbage, and a commit outside its org's partition", () => {
    const fold = new JournalFold(2);
    const astray = 1 - partitionOf('acme', 2);
    const values = [encodeGenesis('j', 2), null, 'garbage', next(fold, 'acme', member('a'))];
    expect(values.map((value) => fold.apply(astray, value).verdict)).toEqual([
      'genesis',
      'skipped',
      'skipped',
      'skipped',
    ]);
    expect(fold.orgs.size).toBe(0);
  });

  it.each([
    ['an unknown type', 'unsupported', (fold) => next(fold, 'acme', { type: 'SkillTeleported', data: {} })],
    ['a type named like a builtin', 'unsupported', (fold) => next(fold, 'acme', { type: 'constructor', data: {} })],
    ['a mark that is not true', 'unsupported', (fold) => next(fold, 'acme', { ...IGNORABLE, ignorable: 'yes' })],
    [
      'a marked event of a known type',
      'unsupported',
      (fold) => next(fold, 'acme', { ...IGNORABLE, type: 'MemberSet' }),
    ],
    ['an ignorable event without its body', 'incomplete', (fold) => next(fold, 'acme', IGNORABLE).split('\n')[0]],
    ['a malformed event', 'unsupported', (fold) => next(fold, 'acme', { type: 'MemberSet', data: { userId: 5 } })],
    ['a newer format', 'unsupported', (fold) => next(fold, 'acme', member('a')).replace('"format":1', '"format":2')],
    [
      'a skill with both an owner and a workspace',
      'unsupported',
      (fold) => next(fold, 'acme', { ...CREATED, data: { ...CREATED.data, ownerId: 'a', workspaceId: 'w' } }),
    ],
    ['an altered body', 'incomplete', (fold) => next(fold, 'acme', CREATED).replace('"Hi"', '"Ho"')],
    ['a missing body', 'incomplete', (fold) => next(fold, 'acme', CREATED).split('\n')[0]],
    ['a broken link', 'broken', (fold) => next(fold, 'acme', member('a')).replace('"prev":null', '"prev":"0"')],
  ])('stops an org at %s, and no other', (_, halt, damaged) => {
    const fold = new JournalFold(1);
    fold.apply(0, damaged(fold));
    fold.apply(0, next(fold, 'other', member('b')));
    expect(fold.org('acme').state.get('status')?.halt).toBe(halt);
    expect(fold.org('acme').state.all('members')).toEqual([]);
    expect(fold.org('other').state.get('status')).toBeUndefined();
    expect(fold.org('other').state.all('members')).toHaveLength(1);
  });

  it('goes past an unknown event that is safe to ignore', () => {
    const fold = new JournalFold(1);
    const { rows } = fold.apply(0, next(fold, 'acme', IGNORABLE, member('a')));
    expect(rows).toMatchObject([{ table: 'members' }, { table: 'position', value: { seq: 2 } }]);
  });

  it('goes on accepting commits after one that it cannot read, so that they are still published', () => {
    const fold = new JournalFold(1);
    fold.apply(0, next(fold, 'acme', { type: 'SkillTeleported', data: {} }));
    expect(fold.apply(0, next(fold, 'acme', member('a')))).toMatchObject({ verdict: 'accepted', rows: [] });
  });
});
