// What each kind of reader gets of a stored event. Members and the `events` topic get only what
// the event's type declares in events.ts, and so get nothing of a type that is not declared there.
import type { AuditEvent, JsonObject } from '#api';
import { isShallow, type JournalEvent, parseObject } from '#journal';
import { type Caller, readsAll } from './access.js';
import { isWithheld } from './drafts.js';
import { definitionOf, type DomainEvent, type SkillIdentity } from './events.js';
import type { OrgState } from './org-state.js';
import { canSeeAt } from './past.js';
import { type Placement, scopeOf } from './placement.js';
import { knownEvent } from './read-event.js';
import { canSee } from './scopes.js';

/** An event as an admin reads it: all that the audit export holds, but its secret, its salt and a file's bytes. */
export function viewEvent(stored: JournalEvent, bodyLine: string | undefined): AuditEvent {
  const data = dataWithText(stored, bodyLine);
  if (stored.type === 'FilePartStored') delete data.base64;
  return viewWith(data, stored, bodyLine);
}

/** An event as the caller's feed shows it, or undefined if the caller may not see it. */
export function viewEventInFeed(
  { org, caller }: { org: OrgState; caller: Caller },
  stored: JournalEvent,
  bodyLine: string | undefined,
): AuditEvent | undefined {
  const event = knownEvent(stored);
  if (event === undefined) return undefined;
  const { seenBy, shownFields = [] } = definitionOf(event.type);
  if (seenBy === undefined) return undefined;

  const data = event.data as SkillIdentity;
  const skill = org.get('skills', data.skillId);
  const isReadable = readsAll(caller) || (skill !== undefined && canSee(org, caller, skill));
  const showing = (shown: JsonObject) => viewWith(shown, stored, bodyLine);
  if (seenBy === 'skill') {
    return isReadable
      ? showing(Object.fromEntries(shownFields.map((field) => [field, stored.data[field]])))
      : undefined;
  }
  // The feed shows no text that the skill's history would not.
  const withText = isReadable && !isWithheld(org, caller, data.skillId, data.version);
  if (canSeeAt(org, caller, data, event.seq)) return showing(dataWithText(stored, withText ? bodyLine : undefined));
  const from = movedFrom(event);
  if (from === undefined || !canSeeAt(org, caller, from, event.seq)) return undefined;
  return { ...showing({ skillId: data.skillId, slug: data.slug }), type: 'SkillMovedAway' };
}

/** An event as the `events` topic gets it. `source` and `id` are the same in every delivery. */
export function cloudEventOf(journalId: string, org: string, stored: JournalEvent, bodyLine: string | undefined) {
  const { seq, type, time, actor, via } = stored;
  const data = publishedData(stored, bodyLine);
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
    data,
  };
}

/** Where the skill was before, if this event moved it. */
export const movedFrom = (event: DomainEvent): Placement | undefined =>
  event.type === 'SkillPatched' ? event.data.from : undefined;

/** Whether the event can change what a following registry gets: the custom global skills. */
export function concernsFollowers(event: DomainEvent): boolean {
  if (definitionOf(event.type).seenBy !== 'place') return false;
  const data = event.data as SkillIdentity;
  return data.origin === 'custom' && (scopeOf(data) === 'global' || scopeOf(movedFrom(event) ?? data) === 'global');
}

function viewWith(data: JsonObject, stored: JournalEvent, bodyLine: string | undefined): AuditEvent {
  const { seq, type, time, actor, via, body } = stored;
  const isErased = body !== undefined && bodyLine === undefined;
  return { seq, type, time, actor, via, data, ...(isErased && { erased: true }) };
}

function publishedData(stored: JournalEvent, bodyLine: string | undefined): JsonObject {
  const event = knownEvent(stored);
  const publishes = event && definitionOf(event.type).publishes;
  if (event === undefined || publishes === undefined) return {};
  if (publishes === 'data') return dataWithText(stored, undefined);
  if (scopeOf(event.data as SkillIdentity) !== 'personal') return dataWithText(stored, bodyLine);
  // A sync source names its owner's repository or folder.
  const { syncSource, ...data } = dataWithText(stored, undefined);
  return data;
}

function dataWithText(stored: JournalEvent, bodyLine: string | undefined): JsonObject {
  const { secret, ...data } = stored.data;
  const { salt, ...text } = (bodyLine === undefined ? undefined : parseObject(bodyLine)) ?? {};
  const whole = { ...text, ...data };
  return isShallow(whole) ? whole : {};
}
