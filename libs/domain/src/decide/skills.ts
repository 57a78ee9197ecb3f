import { type NewSkill, Refusal, refusalOf, type SkillContent, type SkillPatch } from '#api';
import { checkContent } from '#call';
import type { Caller } from '../access.js';
import type { NewEvent, WholeSkill } from '../events.js';
import type { ReservedSlugs } from '../names.js';
import type { OrgState } from '../org-state.js';
import { GLOBAL, inWorkspace, ownedBy, type Placement, placementKey, placementOf, scopeOf } from '../placement.js';
import { requireRoom } from '../quota.js';
import type { SkillRow } from '../rows.js';
import { requireAuthorAt, visibleSkill } from '../scopes.js';

/** What a member's command is decided on. */
export interface Situation {
  org: OrgState;
  caller: Caller;
  time: string;
}

/** A skill, and the versions of it that the caller is willing to change; any, if none are named. */
export interface Target {
  id: string;
  ifVersion?: readonly number[];
}

const CONTENT_FIELDS = ['name', 'description', 'template', 'inputSchema', 'defaultParams', 'strict'] as const;

/** A draft's content, with the defaults for what it leaves out. */
export function contentOfDraft(slug: string, draft: Partial<SkillContent>): SkillContent {
  const inputSchema = { type: 'object', properties: {} };
  return merge({ name: slug, description: '', template: '', inputSchema, defaultParams: {}, strict: false }, draft);
}

export function createSkill(
  { org, caller, time }: Situation,
  skillId: string,
  draft: NewSkill,
  reserved: ReservedSlugs,
): NewEvent[] {
  const { slug, enabled = true, note } = draft;
  const placement = placementAskedFor(caller, draft, ownedBy(caller.userId));
  requireAuthorAt(org, caller, placement);
  if (reserved.has(slug)) {
    throw refusalOf('reserved_slug', [{ path: 'slug', message: `/${slug} belongs to the host chat; choose another` }]);
  }
  const content = contentOfDraft(slug, draft);
  checkContent(content);
  requireFreeSlug(org, placement, slug);
  requireRoom(org, caller);

  const identity = { skillId, slug, version: 1, origin: 'custom' as const, ...placement };
  const data = { ...identity, enabled, createdBy: caller.userId, createdAt: time };
  return [{ type: 'SkillCreated', data, text: { ...content, note } }];
}

export function patchSkill({ org, caller }: Situation, target: Target, patch: SkillPatch): NewEvent[] {
  const skill = visibleSkill(org, caller, target.id);
  const touched = CONTENT_FIELDS.filter((field) => patch[field] !== undefined);
  const placement = placementAskedFor(caller, patch, placementOf(skill));
  const moves = placementKey(placement) !== placementKey(skill);
  if (skill.origin !== 'custom' && (touched.length > 0 || moves)) {
    throw refusalOf('read_only_skill', [
      { path: '', message: 'A marketplace skill cannot be edited. An admin can disable or delete it.' },
    ]);
  }
  requireAuthorAt(org, caller, skill);
  if (moves) requireAuthorAt(org, caller, placement);
  requireVersion(skill, target);

  const content = merge(skill.content, patch);
  // Content that the patch leaves alone is not judged again, so a skill that today's rules refuse can still be disabled.
  if (touched.length > 0) checkContent(content);
  if (moves) requireFreeSlug(org, placement, skill.slug);

  const { enabled = skill.enabled, note } = patch;
  // Compared as text, because the order of a schema's properties decides where positional text goes.
  const rewritten = touched.filter((field) => JSON.stringify(content[field]) !== JSON.stringify(skill.content[field]));
  const changed = [...rewritten, ...(enabled === skill.enabled ? [] : ['enabled']), ...(moves ? ['scope'] : [])];
  if (changed.length === 0) return [];
  const data = { ...wholeSkill(skill), ...placement, version: skill.version + 1, enabled, changed };
  return [{ type: 'SkillPatched', data, text: { ...content, note } }];
}

export function deleteSkill({ org, caller }: Situation, target: Target): NewEvent[] {
  const found = org.get('skills', target.id);
  const isCreator = found?.origin === 'custom' && found.createdBy === caller.userId;
  const skill = isCreator ? found : visibleSkill(org, caller, target.id);
  if (!isCreator && caller.role !== 'admin') requireAuthorAt(org, caller, skill);
  requireVersion(skill, target);
  return [tombstone(skill)];
}

export function tombstone(skill: SkillRow): NewEvent {
  const { id, slug, version, origin } = skill;
  return { type: 'SkillTombstoned', data: { skillId: id, slug, version, origin, ...placementOf(skill) } };
}

function wholeSkill(skill: SkillRow): WholeSkill {
  const { id, slug, version, origin, enabled, createdBy, createdAt } = skill;
  return { skillId: id, slug, version, origin, ...placementOf(skill), enabled, createdBy, createdAt };
}

function merge(base: SkillContent, patch: Partial<SkillContent>): SkillContent {
  return {
    name: patch.name ?? base.name,
    description: patch.description ?? base.description,
    template: patch.template ?? base.template,
    inputSchema: patch.inputSchema ?? base.inputSchema,
    defaultParams: patch.defaultParams ?? base.defaultParams,
    strict: patch.strict ?? base.strict,
  };
}

function placementAskedFor(caller: Caller, asked: SkillPatch, current: Placement): Placement {
  const scope = asked.scope ?? scopeOf(current);
  const refuse = (message: string) => refusalOf('invalid_request', [{ path: 'workspaceId', message }]);
  if (scope !== 'workspace') {
    if (asked.workspaceId != null) throw refuse(`goes with the scope "workspace", but the scope is "${scope}"`);
    return scope === 'global' ? GLOBAL : ownedBy(current.ownerId ?? caller.userId);
  }
  const workspaceId = asked.workspaceId === undefined ? current.workspaceId : asked.workspaceId;
  if (workspaceId === null) throw refuse('is required with the scope "workspace"');
  return inWorkspace(workspaceId);
}

function requireFreeSlug(org: OrgState, placement: Placement, slug: string): void {
  if (!org.skillsAt(placement).has(slug)) return;
  throw new Refusal(
    'slug_taken',
    `There is already a ${scopeOf(placement)} skill /${slug}. Edit or delete that one, or choose another slug.`,
  );
}

function requireVersion({ version }: SkillRow, { ifVersion }: Target): void {
  if (ifVersion === undefined || ifVersion.includes(version)) return;
  throw new Refusal(
    'version_conflict',
    `The skill has changed and is now at version ${version}. Read it again, then redo your change.`,
    { currentVersion: version },
  );
}
