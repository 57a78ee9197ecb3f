import { type Static, Type } from '@sinclair/typebox';
import {
  choice,
  Count,
  described,
  JsonObject,
  Note,
  nullable,
  optional,
  OrderedQuery,
  PageQuery,
  Reason,
  textThat,
  Time,
  Version,
  wholeNumber,
  withRule,
} from './fields.js';
import { FileChange } from './file.js';
import { Skill, SkillContent } from './skill.js';

/** A skill as one change left it. Its `labels` are those that name this version now. */
export const SkillVersion = Type.Object({
  ...Skill.properties,
  seq: Type.Integer(),
  actor: Type.String(),
  time: Time,
  note: nullable(Type.String()),
  changed: Type.Array(Type.String(), { description: 'The fields that differ from the version before' }),
  approved: optional(Type.Boolean(), 'Present under a review rule: whether a label may name this version'),
  hidden: Type.Optional(
    Type.Literal(true, { description: 'From before it was shared with you, or not approved; shown as empty' }),
  ),
});
export type SkillVersion = Static<typeof SkillVersion>;

export const DiffQuery = Type.Object({
  from: optional(Count, '0 for an empty skill. Default: the version before `to`, or `to` itself if you can see none'),
  to: optional(Count, 'Default: the latest version'),
});
export type DiffQuery = Static<typeof DiffQuery>;

export const SkillDiff = Type.Object({
  from: Type.Integer(),
  to: Type.Integer(),
  changed: Type.Array(Type.String()),
  changes: Type.Array(Type.Object({ field: Type.String(), from: Type.Unknown(), to: Type.Unknown() }), {
    description: 'Each changed field but the template and the files',
  }),
  diff: Type.String({ description: 'A unified diff of the template; empty if it is the same' }),
  files: Type.Array(FileChange),
  breaking: Type.Boolean({ description: 'Whether a call that worked before may now fail, or lose a value' }),
  reasons: Type.Array(Type.String(), { description: 'Why it is breaking' }),
});
export type SkillDiff = Static<typeof SkillDiff>;

/** Moving a label makes no version, so `If-Match` cannot tell that someone did. */
export const LabelsQuery = Type.Object({
  ifLabels: optional(
    textThat('labels with their versions, such as beta:3,live:2', (text) =>
      text.split(',').every((pair) => text === '' || /^[a-z\d._-]+:[1-9]\d*$/.test(pair)),
    ),
    "Refuse with `version_conflict` unless these are all the skill's labels, as in `beta:3,live:2`. Empty for none",
  ),
});
export type LabelsQuery = Static<typeof LabelsQuery>;

export const Rollback = Type.Object({ version: Version, note: optional(Note) });
export type Rollback = Static<typeof Rollback>;

export const LabelTarget = Type.Object({ version: Version });
export type LabelTarget = Static<typeof LabelTarget>;

export const Erasure = Type.Object({
  versions: withRule(Type.Array(Version, { minItems: 1, maxItems: 1000 }), 'a list of 1 to 1000 version numbers'),
  reason: described(Reason, 'Why; it stays in the journal, so it must not repeat the text'),
});
export type Erasure = Static<typeof Erasure>;

export const AuditHead = Type.Object({ n: Type.Integer(), hash: Type.String(), seq: Type.Integer() });
export type AuditHead = Static<typeof AuditHead>;

export const AuditEvent = Type.Object({
  seq: Type.Integer(),
  type: Type.String(),
  time: Time,
  actor: Type.String(),
  via: Type.Optional(Type.String()),
  data: JsonObject,
  about: optional(JsonObject, 'If `data` has only the id of a key, skill or the like: the data that describes it'),
  erased: Type.Optional(Type.Literal(true, { description: 'Its text has been erased' })),
});
export type AuditEvent = Static<typeof AuditEvent>;

export const EventFilter = Type.Object({
  after: optional(Count, 'A `seq`: only later events'),
  skillId: optional(Type.String()),
  q: optional(Type.String(), 'Only the events of skills whose slug holds this text, deleted ones too'),
  actor: optional(Type.String()),
  type: optional(Type.String()),
});
export type EventFilter = Static<typeof EventFilter>;

export const EventQuery = Type.Object({ ...OrderedQuery.properties, ...EventFilter.properties });
export type EventQuery = Static<typeof EventQuery>;

export const FeedQuery = Type.Object({
  ...PageQuery.properties,
  after: optional(Type.String(), 'The `cursor` of an earlier page or item'),
  view: optional(choice(['changes', 'published']), 'published is what a following registry reads'),
  wait: optional(wholeNumber(0, 30), 'Seconds to wait for a change, if there is none yet'),
});
export type FeedQuery = Static<typeof FeedQuery>;

export const FeedItem = Type.Object({ ...Type.Omit(AuditEvent, ['about']).properties, cursor: Type.String() });
export type FeedItem = Static<typeof FeedItem>;

const feedOf = <T extends typeof FeedItem | typeof Publication>(item: T) =>
  Type.Object({
    items: Type.Array(item),
    next: Type.Union([Type.String(), Type.Null()], { description: 'The same as `cursor`, or null at the end' }),
    cursor: Type.String({ description: 'The `after` that continues from here, now or later' }),
  });

const { slug, version, enabled } = Skill.properties;

/**
 * What a follower gets of a global skill: the version that a bare `/slug` calls, or null once it is
 * not shared. A follower refuses a `skill` with a field that it does not know, so a new field that
 * is not content belongs beside `skillId`.
 */
export const Publication = Type.Object({
  skillId: Type.String({ maxLength: 100 }),
  skill: nullable(Type.Object({ slug, version, enabled, ...SkillContent.properties })),
  deprecated: Type.Optional(Type.String({ maxLength: 1000 })),
});
export type Publication = Static<typeof Publication>;

export const Feed = feedOf(FeedItem);
export type Feed = Static<typeof Feed>;

export const PublishedFeed = feedOf(Publication);
export type PublishedFeed = Static<typeof PublishedFeed>;
