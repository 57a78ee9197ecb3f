import { isShallow, type JournalEvent, parseObject } from './record.js';

/** An event's data without what must stay in the journal, which every type keeps under `secret`, and with its text. */
export function dataWithText(event: JournalEvent, bodyLine: string | undefined): Record<string, unknown> {
  const { secret, ...data } = event.data;
  const { salt, ...text } = (bodyLine === undefined ? undefined : parseObject(bodyLine)) ?? {};
  const whole = { ...text, ...data };
  return isShallow(whole) ? whole : {};
}

/**
 * The CloudEvents 1.0 form of an accepted event. `source` and `id` together are the same in every delivery.
 * It reads no event type, so that a reader can publish events that it does not understand: a body is private when
 * `data.ownerId` is set.
 */
export function cloudEventOf(journalId: string, org: string, event: JournalEvent, bodyLine: string | undefined) {
  const { seq, type, time, actor, via, data } = event;
  return {
    specversion: '1.0',
    id: `${org}:${seq}`,
    source: `urn:skillog:journal:${journalId}`,
    type,
    subject: typeof data.skillId === 'string' ? data.skillId : undefined,
    time,
    datacontenttype: 'application/json',
    org,
    seq,
    actor,
    via,
    data: dataWithText(event, data.ownerId == null ? bodyLine : undefined),
  };
}
