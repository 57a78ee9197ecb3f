import { type Static, Type } from '@sinclair/typebox';
import { Value } from '@sinclair/typebox/value';
import { Count, nullable, oneOf, optional, withRule } from './fields.js';

export const MAX_FILES = 2000;
export const MAX_FILE_BYTES = 10 * 2 ** 20;
/** The most that one version's files may have together. */
export const MAX_FOLDER_BYTES = 50 * 2 ** 20;

/** The file that agents read a skill from. It is made from the skill, and is not among its `files`. */
export const SKILL_MD = 'SKILL.md';

/** A file in a skill's folder. Its bytes are sent and fetched apart from the skill. */
export const FileEntry = Type.Object(
  {
    path: Type.String({ description: 'Within the folder, with `/` between its parts', examples: ['scripts/run.sh'] }),
    size: Type.Integer({ minimum: 0, description: 'In bytes' }),
    sha256: Type.String({ pattern: '^[0-9a-f]{64}$' }),
    executable: Type.Boolean(),
  },
  { additionalProperties: false },
);
export type FileEntry = Static<typeof FileEntry>;

const ENTRY_RULE = '{path, size, sha256, executable}, with the hash in lower-case hex';

const entries = Type.Array(FileEntry, { maxItems: MAX_FILES });
export const FileEntries = withRule(entries, `a list of at most ${MAX_FILES} of ${ENTRY_RULE}`, (value) =>
  Value.Check(entries, value),
);

/** Null comes first, which makes it this field's empty value. */
export const FileEntryOrNull = withRule(Type.Union([Type.Null(), FileEntry]), `null, or ${ENTRY_RULE}`);

export const VersionQuery = Type.Object({
  version: optional(Count, 'Default: the latest or, under a review rule, `live`'),
});
export type VersionQuery = Static<typeof VersionQuery>;

/** What an install of one version writes. */
export const Folder = Type.Object({
  version: Type.Integer(),
  files: Type.Array(FileEntry, { description: 'SKILL.md, and then the files beside it' }),
  approved: optional(Type.Boolean(), 'Present under a review rule: whether this version may be installed'),
});
export type Folder = Static<typeof Folder>;

export const FileChange = Type.Object({
  path: Type.String(),
  change: oneOf(['added', 'removed', 'changed']),
  from: nullable(FileEntry),
  to: nullable(FileEntry),
  diff: Type.Optional(Type.String({ description: 'A unified diff, unless the file is binary or too large' })),
});
export type FileChange = Static<typeof FileChange>;
