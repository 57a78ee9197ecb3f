import { type JournalEvent, parseObject } from './record.js';

/**
 * What outsiders may see of an event's data. Like the chain rule, this reads no event type, so a reader can publish
 * events that it does not understand. Every type therefore keeps to two conventions: what must stay in the journal is
 * under `data.secret`, and a body is private when `data.ownerId` is set.
 */
export function publicDataOf(event: JournalEvent, bodyLine: string | undefined): Record<string, unknown> {
  const { secret, ...data } = event.data;
  if (bodyLine === undefined || data.ownerId != null) return data;
  const { salt, ...text } = parseObject(bodyLine) ?? {};
  return { ...text, ...data };
}

/** The CloudEvents 1.0 form of an accepted event. `source` and `id` together are the same in every delivery. */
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
    data: publicDataOf(event, bodyLine),
  };
}
