import { describe, expect, it, onTestFinished } from 'vitest';
import { as, given, skill, TIME } from '../../../test/support/scenario.js';
import { cloudEventOf, concernsFollowers, viewEvent, viewEventInFeed } from './event-views.js';
import { EVENT_SCHEMAS } from './events.js';
import { knownEvent, markIgnorable } from './read-event.js';

const envelope = { seq: 99, time: TIME, commandId: 'c', actor: 'ana', via: 'key:k', body: 'hash' };
const stored = ({ type, data }, fields = {}) => ({ ...envelope, type, data, ...fields });
const BODY = JSON.stringify({ salt: 'salt', template: 'Hi' });
const published = (event) => JSON.parse(JSON.stringify(cloudEventOf('j', 'acme', event, BODY)));
const inFeed = (user, event) => viewEventInFeed(as(user, given(skill('s'))), event, BODY);

/** Changes a type's definition for one test. */
function redefine(type, changes) {
  const original = EVENT_SCHEMAS[type];
  EVENT_SCHEMAS[type] = { ...original, ...changes };
  onTestFinished(() => void (EVENT_SCHEMAS[type] = original));
}

describe('a published event', () => {
  it('is a CloudEvent with the text of a shared skill, and without its salt', () => {
    expect(published(stored(skill('s')))).toEqual({
      specversion: '1.0',
      id: 'acme:99',
      source: 'urn:skillog:journal:j',
      type: 'SkillCreated',
      subject: 's',
      time: TIME,
      datacontenttype: 'application/json',
      org: 'acme',
      seq: 99,
      actor: 'ana',
      via: 'key:k',
      data: { ...skill('s').data, template: 'Hi' },
    });
  });

  it('holds no secret and no personal text', () => {
    const { data } = skill('s', { ownerId: 'ana' });
    expect(published(stored(skill('s', { ...data, secret: { hash: 'h' } }))).data).toEqual(data);
  });

  it('holds no body if its type publishes only data', () => {
    expect(published(stored({ type: 'KeyRevoked', data: { keyId: 'k' } })).data).toEqual({ keyId: 'k' });
  });
});

describe.each([
  ['of an unknown type', () => stored(skill('s'), { type: 'SkillStarred' })],
  ['that is safe to ignore', () => stored(skill('s'), { type: 'SkillStarred', ignorable: true })],
  ['in an unknown shape', () => stored(skill('s', { ownerId: undefined }))],
  [
    'whose type declares nothing',
    () => {
      redefine('SkillCreated', { seenBy: undefined, publishes: undefined });
      return stored(skill('s'));
    },
  ],
])('an event %s', (_, make) => {
  it('is published without data, text or subject', () => {
    const event = make();
    const { type, seq, subject, data } = published(event);
    expect({ type, seq, subject, data }).toEqual({ type: event.type, seq: 99, subject: undefined, data: {} });
  });

  it('is in no feed, and of no concern to followers', () => {
    expect(inFeed('viewer', stored(skill('s'), { type: 'SkillRestored' }))).toMatchObject({ data: { template: 'Hi' } });
    const event = make();
    expect([inFeed('viewer', event), inFeed('admin', event)]).toEqual([undefined, undefined]);
    expect([knownEvent(event) ?? []].flat().some(concernsFollowers)).toBe(false);
  });

  it('can be read by an admin, without its secret', () => {
    const event = make();
    const view = viewEvent({ ...event, data: { ...event.data, secret: { hash: 'h' } } }, BODY);
    expect(view.data).toEqual({ ...event.data, template: 'Hi' });
  });
});

it('marks a new event as ignorable only if its type says so', () => {
  const event = { type: 'TextUnmasked', data: {} };
  expect(markIgnorable(event)).toEqual(event);
  redefine('TextUnmasked', { ignorable: true });
  expect(markIgnorable(event)).toEqual({ ...event, ignorable: true });
});
