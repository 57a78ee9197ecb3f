import { crc32 } from 'node:zlib';
import { allFilesOf } from '#call';
import { concernsFollowers, isVersionEvent, knownEvent, movedFrom, VERSION_EVENT_TYPES } from '#domain';
import { type CommitRecord, hashPrefix, type JournalEvent } from '#journal';
import type { Value } from './index-file.js';
import type { Location } from './record-store.js';
import { subjectMadeBy } from './subjects.js';

/**
 * `events` has a row for each accepted event:
 *
 * - `command` is the key of the command's id, if the client chose that. `skillKey` is that of `skill`.
 * - `shared` marks what the org's followers must hear of, and `moved` a change of scope.
 * - Only a tombstone has `slug`, `ownerId` and `workspaceId`.
 * - `at` and `bytes` say where its record is. `hash` is the prefix of its commit's hash, and `body`
 *   that of its body's. `hadBody` is 0 if the record lacked that body when it was indexed.
 *
 * `superseded` has the offsets of repeated commits in journal.db, which hold the same text again.
 * `listings` has a row for each file of each version: the prefix of the file's hash, and the version's body.
 * `subjects` has the `seq` of the event that made each subject, and a skill's slug, which never changes.
 */
export const SCHEMA = `
  CREATE TABLE file.events (
    org, seq, type, time, actor, command, skillKey, skill, version, label, shared, moved, review,
    slug, ownerId, workspaceId, at, bytes, hash, body, hadBody);
  CREATE INDEX file.by_seq ON events (org, seq);
  CREATE INDEX file.by_version ON events (skillKey, version) WHERE skillKey IS NOT NULL;
  CREATE INDEX file.by_skill ON events (skillKey, seq) WHERE skillKey IS NOT NULL;
  CREATE INDEX file.by_slug ON events (org, slug, skill) WHERE slug IS NOT NULL;
  CREATE INDEX file.by_command ON events (command) WHERE command IS NOT NULL;
  CREATE INDEX file.by_review ON events (review, seq) WHERE review IS NOT NULL;
  CREATE INDEX file.by_request ON events (org, seq) WHERE type = 'ReviewRequested';
  CREATE TABLE file.erased (org, hash, prefix);
  CREATE INDEX file.by_hash ON erased (org, hash);
  CREATE TABLE file.superseded (org, at);
  CREATE TABLE file.listings (org, file, body);
  CREATE INDEX file.by_file ON listings (file);
  CREATE TABLE file.subjects (org, id, seq, slug);
  CREATE INDEX file.by_subject ON subjects (org, id);`;

export interface EventLocation extends Location {
  org: string;
  seq: number;
  hash: number;
  hadBody: number;
}

export const SELECT_LOCATIONS = 'SELECT org, seq, at, bytes, hash, hadBody FROM events';

/**
 * An index of numbers is smaller and quicker to fill than one of ids. Two ids can share a key, so
 * a reader also compares the ids.
 */
export const keyOf = (id: string): number => crc32(id);

export function rowOf({ commit, hash, bodies }: CommitRecord, event: JournalEvent, { at, bytes }: Location): Value[] {
  const { seq, type, time, actor, commandId, request } = event;
  // What the fields of an unknown event mean is not known, so it is filed under no skill.
  const known = knownEvent(event);
  const data = known ? event.data : {};
  const deleted = type === 'SkillTombstoned' ? data : {};
  const command = request === undefined ? null : keyOf(commandId);
  const version = typeof data.version === 'number' ? data.version : null;
  const shared = Number(known !== undefined && concernsFollowers(known));
  const moved = Number(known !== undefined && movedFrom(known) !== undefined);
  const skill = textOrNull(data.skillId);
  const about = [skill === null ? null : keyOf(skill), skill, version, textOrNull(data.label), shared, moved];
  const review = textOrNull(data.reviewId);
  const place = [deleted.slug, deleted.ownerId, deleted.workspaceId].map(textOrNull);
  const body = event.body === undefined ? [null, 0] : [hashPrefix(event.body), Number(bodies.has(event.body))];
  return [
    commit.org,
    seq,
    type,
    time,
    actor,
    command,
    ...about,
    review,
    ...place,
    at,
    bytes,
    hashPrefix(hash),
    ...body,
  ];
}

/** The rows of `listings` for an event. Most versions have no files, and their bodies need no parsing. */
export function listingsOf({ commit, bodies }: CommitRecord, event: JournalEvent): Value[][] {
  const { body = '', type } = event;
  const line = VERSION_EVENT_TYPES.some((each) => each === type) ? bodies.get(body) : undefined;
  const known = line?.includes('"sha256"') ? knownEvent(event, line) : undefined;
  if (known === undefined || !isVersionEvent(known)) return [];
  const hashes = new Set(allFilesOf(known.text).map(({ sha256 }) => sha256));
  return Array.from(hashes, (sha256) => [commit.org, hashPrefix(sha256), body]);
}

export function subjectsOf({ commit }: CommitRecord, event: JournalEvent): Value[][] {
  const id = subjectMadeBy(event);
  return id === undefined ? [] : [[commit.org, id, event.seq, textOrNull(event.data.slug)]];
}

const textOrNull = (value: unknown): string | null => (typeof value === 'string' ? value : null);
