// A subject is a skill, key, catalog, webhook or subscription. Some events name theirs by its id
// alone, and the journal is never rewritten, so the rest is found in the event that made it.
import type { EventType } from '#domain';
import type { JournalEvent } from '#journal';

const SUBJECTS: { field: string; madeBy: EventType; namedBy: EventType[] }[] = [
  { field: 'skillId', madeBy: 'SkillCreated', namedBy: ['SkillErased'] },
  { field: 'keyId', madeBy: 'KeyIssued', namedBy: ['KeyExpirySet', 'KeyRevoked'] },
  { field: 'catalogId', madeBy: 'CatalogCreated', namedBy: ['CatalogRemoved'] },
  { field: 'webhookId', madeBy: 'WebhookCreated', namedBy: ['WebhookRemoved'] },
  { field: 'subscriptionId', madeBy: 'SubscriptionSet', namedBy: ['SubscriptionRemoved'] },
];

/** The id of the subject that this event makes. */
export function subjectMadeBy(event: JournalEvent): string | undefined {
  const subject = SUBJECTS.find(({ madeBy }) => madeBy === event.type);
  return subject && String(event.data[subject.field]);
}

/** The id of the subject of which this event holds nothing else. */
export function subjectNamedBy(event: JournalEvent): string | undefined {
  const subject = SUBJECTS.find(({ namedBy }) => namedBy.some((type) => type === event.type));
  return subject && String(event.data[subject.field]);
}
