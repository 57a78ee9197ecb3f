import type { JsonObject, Skill, SkillContent, SkillPatch } from '#client';
import { isSame } from '../merge/merge.js';
import { isSamePlacement, type Placement } from '../session/permissions.js';

export type Draft = SkillContent & Placement & Pick<Skill, 'slug' | 'tags' | 'files'>;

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

export const declares = ({ inputSchema }: Draft, name: string): boolean =>
  Object.hasOwn(propertiesOf(inputSchema), name);

export const requiredOf = ({ required }: JsonObject): unknown[] => (Array.isArray(required) ? required : []);

const pick = <Field extends keyof Draft>(draft: Draft, fields: readonly Field[]) =>
  Object.fromEntries(fields.map((field) => [field, draft[field]])) as Pick<Draft, Field>;

export const contentOf = (draft: Draft): SkillContent => pick(draft, CONTENT);

export const placementOf = (draft: Draft): Placement => pick(draft, PLACEMENT);

/** The order of keys is no change, but for that of the parameters, which can decide what a call's text fills. */
export function changedFields(before: Draft, after: Draft) {
  const orderOf = ({ inputSchema }: Draft) => Object.keys(propertiesOf(inputSchema));
  const isReordered = !isSame(orderOf(before), orderOf(after));
  return FIELDS.filter((field) => !isSame(before[field], after[field]) || (field === 'inputSchema' && isReordered));
}

export function patchOf(before: Draft, after: Draft): SkillPatch {
  const patch = pick(after, changedFields(before, after));
  if (isSamePlacement(before, after)) return patch;
  return { ...patch, ...placementOf(after), maintainer: after.maintainer ?? null };
}
