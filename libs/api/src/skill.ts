import { type Static, Type } from '@sinclair/typebox';
import { JsonObject, nullable, oneOf, Time } from './building-blocks.js';
import { Warning } from './refusal.js';

export const SCOPES = ['personal', 'workspace', 'global'] as const;
export type Scope = (typeof SCOPES)[number];

export const ORIGINS = ['custom', 'builtin', 'marketplace'] as const;
export type Origin = (typeof ORIGINS)[number];

/** What an author writes: the part of a skill that a version fixes. */
export const SkillContent = Type.Object({
  name: Type.String(),
  description: Type.String(),
  template: Type.String(),
  inputSchema: JsonObject,
  defaultParams: JsonObject,
  strict: Type.Boolean(),
});
export type SkillContent = Static<typeof SkillContent>;

export const Skill = Type.Object({
  id: Type.String(),
  slug: Type.String(),
  ...SkillContent.properties,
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
});
export type Skill = Static<typeof Skill>;

export const SavedSkill = Type.Object({ ...Skill.properties, warnings: Type.Array(Warning) });
export type SavedSkill = Static<typeof SavedSkill>;

/** Each field replaces that field of the skill whole. */
export interface SkillPatch extends Partial<SkillContent> {
  enabled?: boolean;
  scope?: Scope;
  workspaceId?: string | null;
  /** Why the change was made. */
  note?: string;
  /** Saves the skill even if it holds what looks like a token or a private key. */
  allowSecrets?: boolean;
}

export interface NewSkill extends SkillPatch {
  slug: string;
  description: string;
  template: string;
}

export interface SkillFilter {
  /** Part of the slug, name or description, in any letter case. */
  q?: string;
  slug?: string;
  scope?: Scope;
  origin?: Origin;
  workspaceId?: string;
}
