import type { JsonObject, Skill, SkillContent, SkillPatch } from '#client';
import { placeholdersOf } from '#template';
import { mergeFiles } from '../files/file-list.js';
import { Merge } from '../merge/merge.js';
import { isSamePlacement, type Placement } from '../session/permissions.js';

export type Draft = SkillContent & Placement & Pick<Skill, 'tags' | 'files'> & { slug: string };

/** What the editor changes. A patch has no other field, so the front matter and `original` are left to the server. */
const CONTENT = ['name', 'description', 'template', 'inputSchema', 'defaultParams', 'strict', 'tags', 'files'] as const;
const PLACEMENT = ['scope', 'workspaceId', 'maintainer'] as const;
const FIELDS = [...CONTENT, ...PLACEMENT] as const;

export const BLANK: Draft = {
  slug: '',
  name: '',
  description: '',
  template: '',
  inputSchema: { type: 'object', properties: {} },
  defaultParams: {},
  strict: false,
  tags: [],
  files: [],
  scope: 'personal',
  workspaceId: null,
};

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const propertiesOf = ({ properties }: JsonObject): JsonObject => (isObject(properties) ? properties : {});

export const requiredOf = ({ required }: JsonObject): unknown[] => (Array.isArray(required) ? required : []);

const pick = <Field extends keyof Draft>(draft: Draft, fields: readonly Field[]) =>
  Object.fromEntries(fields.map((field) => [field, draft[field]])) as Pick<Draft, Field>;

export const contentOf = (draft: Draft): SkillContent => pick(draft, CONTENT);

export const changedFields = (before: Draft, after: Draft) =>
  FIELDS.filter(
    (field) => before[field] !== after[field] && JSON.stringify(before[field]) !== JSON.stringify(after[field]),
  );

export function patchOf(before: Draft, after: Draft): SkillPatch {
  const patch = pick(after, changedFields(before, after));
  if (isSamePlacement(before, after)) return patch;
  return { ...patch, ...pick(after, PLACEMENT), maintainer: after.maintainer ?? null };
}

/**
 * Adds a string parameter for each placeholder that lacks one. This is done on each render and not
 * stored, so typing `{{name}}` leaves no parameters `n` and `na` behind. `input` goes first,
 * because the text after `/slug` fills the first parameter.
 */
export function withInferredParameters(draft: Draft): Draft {
  const declared = propertiesOf(draft.inputSchema);
  const added = placeholdersOf(draft.template).filter((name) => !Object.hasOwn(declared, name));
  if (added.length === 0) return draft;
  added.sort((a, b) => Number(b === 'input') - Number(a === 'input'));
  const properties = { ...declared, ...Object.fromEntries(added.map((name) => [name, { type: 'string' }])) };
  const required = [...new Set([...requiredOf(draft.inputSchema), ...added])];
  return { ...draft, inputSchema: { ...draft.inputSchema, properties, required } };
}

/** A three-way merge of two edits. Where they conflict, `mine` wins and the field or file is listed. */
export function mergeDrafts(base: Draft, mine: Draft, theirs: Skill) {
  const [ours, others] = [changedFields(base, mine), changedFields(base, theirs)];
  const changedByBoth = changedFields(mine, theirs).filter((field) => ours.includes(field) && others.includes(field));
  const merge = new Merge();
  const template = merge.text('template', { base: base.template, mine: mine.template, theirs: theirs.template });
  const { files, conflicts } = mergeFiles(base.files, mine.files, theirs.files);
  const isDropped = (tag: string) => base.tags.includes(tag) && !(mine.tags.includes(tag) && theirs.tags.includes(tag));
  const draft: Draft = {
    ...theirs,
    ...pick(mine, ours),
    ...(!isSamePlacement(base, mine) && pick(mine, PLACEMENT)),
    template,
    tags: [...new Set([...theirs.tags, ...mine.tags])].filter((tag) => !isDropped(tag)),
    files,
  };
  const fields = changedByBoth.filter((field) =>
    field === 'template' ? merge.clashes.length > 0 : field !== 'tags' && field !== 'files',
  );
  return { draft, conflicts: [...fields, ...conflicts] };
}
