import { type Static, Type } from '@sinclair/typebox';
import {
  choice,
  described,
  isRealTime,
  JsonObject,
  nonBlankText,
  Note,
  nullable,
  oneOf,
  optional,
  PageQuery,
  Slug,
  textThat,
  Time,
  withRule,
} from './fields.js';
import { FileEntries, FileEntryOrNull } from './file.js';
import { Warning } from './refusal.js';

export const SCOPES = ['personal', 'workspace', 'global'] as const;
export type Scope = (typeof SCOPES)[number];

export const ORIGINS = ['custom', 'builtin', 'marketplace'] as const;
export type Origin = (typeof ORIGINS)[number];

export const MAX_TAGS = 20;
export const TAG_RULE = '1 to 40 letters, digits, dots, hyphens or the signs _ + #, in lower case';
export const isTag = (text: string): boolean =>
  /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._+#-]{0,39}$/u.test(text) && text === text.toLowerCase();

const Tags = withRule(
  Type.Array(Type.String({ examples: ['review'] }), { maxItems: MAX_TAGS }),
  `a list of at most ${MAX_TAGS} texts`,
);

/**
 * What an author writes, and a version fixes. Requests, diffs, followed skills and exported files
 * all take their fields from this list. docs/extending.md says how to add one.
 */
export const SkillContent = Type.Object({
  name: Type.String({ description: 'By default, the slug' }),
  description: Type.String(),
  template: Type.String(),
  inputSchema: described(JsonObject, 'JSON Schema of the parameters'),
  defaultParams: JsonObject,
  strict: Type.Boolean(),
  tags: optional(Tags, `Each has ${TAG_RULE}`),
  frontMatter: optional(JsonObject, 'What SKILL.md says besides `name` and `description`, such as `license`'),
  files: optional(FileEntries, 'The files beside SKILL.md, by path'),
  original: optional(FileEntryOrNull, 'The SKILL.md that was imported. An edit of what it says removes it'),
});
export type SkillContent = Static<typeof SkillContent>;

/** Where a followed skill comes from. */
export const SkillSource = Type.Object({
  subscriptionId: Type.String(),
  url: Type.String(),
  org: Type.String(),
  skillId: Type.String({ description: "The publisher's id of it" }),
  version: Type.Integer({ description: "The publisher's version" }),
  enabled: Type.Boolean({ description: 'Whether the publisher has it enabled' }),
  disabledHere: Type.Boolean(),
});
export type SkillSource = Static<typeof SkillSource>;

export const Skill = Type.Object({
  id: Type.String(),
  slug: Type.String(),
  ...SkillContent.properties,
  tags: Type.Array(Type.String()),
  files: FileEntries,
  enabled: Type.Boolean(),
  scope: oneOf(SCOPES),
  ownerId: nullable(Type.String()),
  workspaceId: nullable(Type.String()),
  origin: oneOf(ORIGINS),
  version: Type.Integer(),
  labels: Type.Record(Type.String(), Type.Integer()),
  createdBy: Type.String(),
  createdAt: Time,
  updatedBy: Type.String(),
  updatedAt: Time,
  deletedBy: optional(Type.String(), 'Present in the list of deleted skills'),
  deletedAt: optional(Time),
  source: Type.Optional(SkillSource),
  syncSource: Type.Optional(Type.String({ description: 'The folder of files whose `skillog sync` manages it' })),
  maintainer: Type.Optional(Type.String({ description: 'The workspace whose editors can edit this global skill' })),
  deprecated: Type.Optional(Type.String({ description: 'The message that callers get as a warning' })),
  approvalsNeeded: Type.Optional(
    Type.Integer({ description: 'Present under a review rule, where the skill cannot be called without `live`' }),
  ),
  openReview: Type.Optional(Type.Object({ id: Type.String(), version: Type.Integer() })),
  sharedBefore: Type.Optional(
    Type.Object(
      { scope: oneOf(SCOPES), workspaceId: nullable(Type.String()) },
      { description: 'For a personal skill that was shared: where an admin can move it back to' },
    ),
  ),
  erased: Type.Optional(Type.Literal(true, { description: 'A past version whose text is gone, and shown as empty' })),
});
export type Skill = Static<typeof Skill>;

export const SavedSkill = Type.Object({ ...Skill.properties, warnings: Type.Array(Warning) });
export type SavedSkill = Static<typeof SavedSkill>;

const placement = {
  scope: optional(choice(SCOPES), 'Default: personal'),
  workspaceId: optional(nullable(Slug), 'Goes with the scope `workspace`'),
  maintainer: optional(nullable(Slug), 'Goes with the scope `global`: a workspace that publishes'),
};

export const Deprecation = nonBlankText(500, 'null, or text of 1 to 500 characters');

/** Each field replaces that field of the skill whole. libs/call checks the content's limits. */
export const SkillPatch = Type.Object({
  ...Type.Partial(SkillContent).properties,
  enabled: optional(Type.Boolean()),
  ...placement,
  syncSource: optional(
    nullable(nonBlankText(1000, 'null, or text of 1 to 1000 characters')),
    'The folder of files whose `skillog sync` manages it',
  ),
  deprecated: optional(
    nullable(Deprecation),
    'A message that callers get as a warning, such as what to use instead. Null removes it',
  ),
  note: optional(Note, 'Why the change was made'),
  allowSecrets: optional(Type.Boolean(), 'Save it even if it holds what looks like a token or a private key'),
});
export type SkillPatch = Static<typeof SkillPatch>;

const { description, template } = SkillContent.properties;

export const NewSkill = Type.Object({ slug: Slug, ...SkillPatch.properties, description, template });
export type NewSkill = Static<typeof NewSkill>;

/** A skill that has not been saved. */
export const SkillDraft = Type.Object({ slug: optional(Slug), ...SkillPatch.properties, template });
export type SkillDraft = Static<typeof SkillDraft>;

export const Fork = Type.Object({ slug: optional(Slug, "Default: the original's"), ...placement });
export type Fork = Static<typeof Fork>;

/** A time must name its zone, since the server's would be a guess. A date alone is read as UTC. */
function isSeqOrTime(text: string): boolean {
  const date = /^(\d{4}-\d\d-\d\d)(T\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+ -]\d\d:\d\d))?$/.exec(text)?.[1];
  if (date === undefined) return /^\d{1,15}$/.test(text);
  return isRealTime(text.replace(' ', '+'), date);
}

export const SkillFilter = Type.Object({
  q: optional(Type.String(), 'Words to find in the slug, name, description and tags. The best match comes first'),
  tag: optional(Type.String(), 'Only the skills with this tag. Several, with commas between them, must all be there'),
  slug: optional(Type.String(), 'One, or several with commas between them'),
  scope: optional(choice(SCOPES)),
  origin: optional(choice(ORIGINS)),
  workspaceId: optional(Slug),
  asOf: optional(
    Type.Unsafe<number | string>(textThat('a seq, or an ISO time such as 2026-03-01T09:30:00Z', isSeqOrTime)),
    'For admins and auditors: the skills as they were then',
  ),
  deleted: optional(withRule(Type.Boolean(), 'one of true, false'), 'The deleted skills that the caller could restore'),
});
export type SkillFilter = Static<typeof SkillFilter>;

export const SkillQuery = Type.Object({ ...PageQuery.properties, ...SkillFilter.properties });
export type SkillQuery = Static<typeof SkillQuery>;
