import { describe, expect, it } from 'vitest';
import { CONTENT_FIELDS, EVENT_SCHEMAS } from '#domain';
import { partitionOf } from '#journal';
import { UnappliedCommits } from './unapplied-commits.js';

const TIME = '2026-03-01T09:30:00.000Z';
const SKILL = {
  ...{ skillId: 's', slug: 'echo', version: 2, origin: 'custom', ownerId: null, workspaceId: null },
  ...{ enabled: true, createdBy: 'ana', createdAt: TIME },
};
const patch = (...changed: string[]) => ({ type: 'SkillPatched', data: { ...SKILL, changed } });
const EDIT = patch('template');
const REVOKE = { type: 'KeyRevoked', data: { keyId: 'k' } };
const ADDING = ['SkillCreated', 'SkillRestored'];

/** A record of the org `acme`, whose commit `n` starts at event `n` unless `seq` says otherwise. */
function commit(n: number, events: object[], { seq = n, ...fields }: Record<string, unknown> = {}) {
  const stamped = events.map((event, i) => ({
    seq: Number(seq) + i,
    time: TIME,
    commandId: 'c',
    actor: 'ana',
    ...event,
  }));
  return `${JSON.stringify({ format: 1, org: 'acme', n, prev: 'p', id: 'i', events: stamped, ...fields })}\nA body\n`;
}

/** The model has the journal's first 100 records, and the first 10 events of every org. */
function after(values: (string | null)[], { partitions = 1, partition = 0 } = {}) {
  const model = { offset: 100, seq: 10 };
  const commits = new UnappliedCommits(partitions, { journalOffset: () => model.offset, org: () => model });
  const blocked = commits.add({ partition, offset: 100, values });
  return { model, commits, blocked, lag: commits.lagOf('acme') };
}

describe('unapplied commits', () => {
  it.each([
    ...ADDING.map((type) => ({ type, data: SKILL })),
    patch(...CONTENT_FIELDS),
    patch('template', 'source'),
    patch('deprecated'),
  ])('leave an org answering after $type $data.changed', (event) => {
    expect(after([commit(11, [event]), commit(12, [EDIT, EDIT])])).toMatchObject({
      lag: 'content',
      blocked: new Set(),
    });
  });

  it('leave an org answering after an event of an unknown type that is safe to ignore', () => {
    const marked = { data: SKILL, ignorable: true, body: 'hash' };
    expect(after([commit(11, [{ ...marked, type: 'SkillStarred' }]), commit(12, [EDIT])]).lag).toBe('content');
    expect(after([commit(11, [{ ...REVOKE, ignorable: true }])]).lag).toBe('blocking');
  });

  const others = Object.keys(EVENT_SCHEMAS).filter((type) => ![...ADDING, 'SkillPatched'].includes(type));
  it.each([
    ...[...others, 'SkillTeleported'].map((type) => ({ type, data: { ...SKILL, label: 'live' } })),
    ...['enabled', 'scope', 'colour'].map((field) => patch('template', field)),
    REVOKE,
    { type: 'SkillPatched', data: SKILL },
    { type: 'SkillCreated', data: {} },
  ])('block an org, and no other, after $type $data.changed', (event) => {
    const { lag, blocked, commits } = after([commit(11, [EDIT, event]), commit(12, [EDIT], { seq: 13 })]);
    expect([lag, [...blocked], commits.lagOf('other')]).toEqual(['blocking', ['acme'], 'none']);
  });

  it.each([
    ['a newer format', commit(11, [EDIT], { format: 2 })],
    ['a newer format without events', commit(11, [], { format: 2 })],
    ['a commit that skips an event', commit(12, [EDIT])],
  ])('block an org after %s', (_, value) => {
    expect(after([value]).lag).toBe('blocking');
  });

  it('ignore garbage, repeats and lost races', () => {
    expect(after(['garbage', '', null, '{"org":"acme"}', commit(10, [REVOKE, REVOKE])]).lag).toBe('none');
    expect(after([commit(11, [EDIT]), commit(11, [REVOKE, REVOKE]), commit(12, [EDIT])]).lag).toBe('content');
  });

  it('do not let a lost race hide the commit that won, or the next one', () => {
    expect(after([commit(11, [REVOKE]), commit(11, [EDIT])]).lag).toBe('blocking');
    expect(after([commit(11, [EDIT]), commit(11, [EDIT, EDIT]), commit(12, [REVOKE])]).lag).toBe('blocking');
  });

  it("count a commit only in its org's partition", () => {
    const lags = [0, 1, 2].map((partition) => after([commit(11, [REVOKE])], { partitions: 3, partition }).lag);
    expect(lags).toEqual(['none', 'none', 'none'].with(partitionOf('acme', 3), 'blocking'));
  });

  it('stop counting one by one as the model applies them', () => {
    const { model, commits } = after([commit(11, [EDIT]), commit(12, [REVOKE]), commit(13, [EDIT])]);
    const lags = [101, 102, 103].map((offset) => {
      model.offset = offset;
      commits.forgetApplied();
      return commits.lagOf('acme');
    });
    expect(lags).toEqual(['blocking', 'content', 'none']);
  });
});
