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
export const subjectMadeBy = ({ type, data }: JournalEvent): string | undefined =>
  SUBJECTS.filter(({ madeBy }) => madeBy === type).map(({ field }) => String(data[field]))[0];

/** The id of the subject of which this event holds nothing else. */
export const subjectNamedBy = ({ type, data }: JournalEvent): string | undefined =>
  SUBJECTS.filter(({ namedBy }) => namedBy.some((it) => it === type)).map(({ field }) => String(data[field]))[0];
