import { concernsFollowers, knownEvent, movedFrom } from '#domain';
import type { JournalEvent } from '#journal';
import type { Extent } from './text-file.js';

export type Value = string | number | null;

/**
 * One row for each event. `command` is set only where the client chose the id, and `shared` marks what a follower must
 * hear of. Only a tombstone has `slug`, `ownerId` and `workspaceId`. The last four columns say where the event's commit
 * line and its body are in the text file.
 */
const COLUMNS = [
  ...['org', 'seq', 'type', 'time', 'actor', 'command', 'skill', 'version', 'label', 'shared', 'moved'],
  ...['slug', 'ownerId', 'workspaceId'],
  ...['lineAt', 'lineBytes', 'bodyAt', 'bodyBytes'],
];

export const TABLES = `
  CREATE TABLE file.events (${COLUMNS.join()});
  CREATE TABLE file.erased (org, hash, PRIMARY KEY (org, hash)) WITHOUT ROWID;`;

export const INDEXES = `
  CREATE INDEX file.by_seq ON events (org, seq);
  CREATE INDEX file.by_version ON events (org, skill, version) WHERE skill IS NOT NULL;
  CREATE INDEX file.by_skill ON events (org, skill, seq) WHERE skill IS NOT NULL;
  CREATE INDEX file.by_slug ON events (org, slug, skill) WHERE slug IS NOT NULL;
  CREATE INDEX file.by_command ON events (command) WHERE command IS NOT NULL;`;

export const ROW_WIDTH = COLUMNS.length;

export const insertOf = (rows: number): string =>
  `INSERT INTO events VALUES ${Array.from({ length: rows }, () => `(${COLUMNS.map(() => '?').join()})`).join()}`;

export function rowOf(org: string, event: JournalEvent, line: Extent, body: Extent | undefined): Value[] {
  const { seq, type, time, actor, commandId, request } = event;
  // What the fields of an unknown event mean is not known, so it is filed under no skill.
  const known = knownEvent(event);
  const data = known ? event.data : {};
  const command = request === undefined ? null : commandId;
  const version = typeof data.version === 'number' ? data.version : null;
  const shared = Number(known !== undefined && concernsFollowers(known));
  const [skill, label] = [textOrNull(data.skillId), textOrNull(data.label)];
  const deleted = type === 'SkillTombstoned' ? data : {};
  const place = [deleted.slug, deleted.ownerId, deleted.workspaceId].map(textOrNull);
  const about = [
    skill,
    version,
    label,
    shared,
    Number(known !== undefined && movedFrom(known) !== undefined),
    ...place,
  ];
  return [org, seq, type, time, actor, command, ...about, ...line, ...(body ?? NO_BODY)];
}

const NO_BODY = [null, null];

const textOrNull = (value: unknown): string | null => (typeof value === 'string' ? value : null);
