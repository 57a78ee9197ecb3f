import { type DomainEvent, isVersionEvent, type NewEvent, type Past, readEvent } from '#domain';
import { CONTENT, given, skill, TIME } from './scenario.js';

/** A later version of the skill `s`, whose template is its number. */
export const version = (n: number, data: object = {}, text: object = {}) =>
  ({
    ...skill('s', { version: n, changed: ['template'], ...data }, { template: `v${n}`, ...text }),
    type: 'SkillPatched',
  }) as NewEvent;

export const label = (name: string, n: number) =>
  ({ type: 'LabelSet', data: { ...skill('s').data, version: n, label: name }, text: CONTENT }) as NewEvent;

const IDENTITY = { skillId: 's', slug: 's', version: 1, origin: 'custom', ownerId: null, workspaceId: null };

export const deletion = (data: object = {}) =>
  ({ type: 'SkillTombstoned', data: { ...IDENTITY, ...data } }) as NewEvent;

/** The event as it is read once its body is gone. */
export const erased = ({ type, data }: NewEvent) => readEvent({ type, data } as never, undefined) as NewEvent;

/** The org after these events, and a naive `Past` of them. The hash of a body is the event's type and version. */
export function givenHistory(...happened: NewEvent[]) {
  const start = given().seq;
  const events = happened.map(
    (event, i) => ({ ...event, seq: start + i + 1, time: TIME, actor: 'someone' }) as DomainEvent,
  );
  const of = (skillId: string) => events.filter(({ data }) => 'skillId' in data && data.skillId === skillId);
  const past: Past = {
    version: (id, n) => of(id).find((event) => isVersionEvent(event) && event.data.version === n) as never,
    tombstone: (id) => of(id).findLast(({ type }) => type === 'SkillTombstoned') as never,
    review: (id) => events.filter(({ data }) => 'reviewId' in data && data.reviewId === id) as never,
    lostLabelSince: (id, seq) => of(id).some((event) => event.type === 'LabelRemoved' && event.seq > seq),
    bodiesOf: (id, n) => of(id).flatMap((each) => ('text' in each && each.data.version === n ? each.type + n : [])),
  };
  return { org: given(...happened), past };
}
