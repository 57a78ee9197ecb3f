import { invalidRequest, type NewSkill, type SkillContent, type SkillPatch } from '#api';
import { checkContent, checkSecrets } from '#call';
import type { CommandContext } from './command.js';
import { type Caller, requireWorkspace } from '../access.js';
import { applyPatch, contentOfDraft, fieldsIn, fieldsThatDiffer, pickContent } from '../content.js';
import type { NewEvent } from '../events.js';
import type { ReservedSlugs } from '../names.js';
import type { OrgState } from '../org-state.js';
import {
  GLOBAL,
  type Home,
  homeOf,
  inWorkspace,
  ownedBy,
  type Placement,
  placementKey,
  placementOf,
  scopeOf,
} from '../placement.js';
import { requireRoom } from '../quota.js';
import type { SkillRow } from '../rows.js';
import { isOwnToDelete, requireAuthorAt, requireMover, visibleSkill } from '../scopes.js';
import { labelsLostAt } from './labels.js';
import * as rules from './skill-rules.js';

export function createSkill(
  { org, caller, time }: CommandContext,
  skillId: string,
  draft: NewSkill,
  reserved: ReservedSlugs,
): NewEvent<'SkillCreated'>[] {
  const { slug, enabled = true, note } = draft;
  const syncSource = draft.syncSource ?? undefined;
  const deprecated = draft.deprecated ?? undefined;
  const home = homeAskedFor(caller, draft, ownedBy(caller.userId));
  requireAuthorAt(org, caller, home);
  requirePublisher(org, caller, home);
  rules.requireUnreserved(reserved, slug);
  const content = contentOfDraft(slug, draft);
  checkContent(content);
  if (!draft.allowSecrets) checkSecrets({ slug, ...content, note, syncSource, deprecated });
  rules.requireFreeSlug(org, home, slug);
  requireRoom(org, caller);

  const identity = { skillId, slug, version: 1, origin: 'custom' as const, ...home };
  const data = { ...identity, enabled, createdBy: caller.userId, createdAt: time, syncSource };
  return [{ type: 'SkillCreated', data, text: { ...content, note, deprecated } }];
}

/** A rollback gives a `replacement`, which takes the place of all the content. */
export function patchSkill(
  { org, caller }: CommandContext,
  target: rules.Target,
  patch: SkillPatch,
  replacement?: SkillContent,
): NewEvent[] {
  const skill = visibleSkill(org, caller, target.id);
  const touchesContent = replacement !== undefined || Object.keys(pickContent(patch)).length > 0;
  const home = homeAskedFor(caller, patch, homeOf(skill));
  const moves = placementKey(home) !== placementKey(skill);
  const changesHome = moves || home.maintainer !== skill.maintainer;
  const syncSource = patched(skill.syncSource, patch.syncSource);
  const deprecated = patched(skill.deprecated, patch.deprecated);
  if (touchesContent || changesHome || syncSource !== skill.syncSource || deprecated !== skill.deprecated) {
    rules.requireEditable(skill);
  }
  if (changesHome) {
    requireMover(org, caller, skill, home);
    requirePublisher(org, caller, home);
  } else requireAuthorAt(org, caller, skill);
  rules.requireVersion(skill, target);

  const content = replacement ?? applyPatch(skill.content, patch);
  // Only changed content is checked, so a skill that today's rules refuse can still be disabled.
  if (touchesContent) checkContent(content);
  if (moves) rules.requireFreeSlug(org, home, skill.slug);

  const { enabled = skill.enabled, note } = patch;
  const source = sourceAfter(skill, patch.enabled);
  const settings = Object.entries({
    enabled: enabled !== skill.enabled || source?.disabledHere !== skill.source?.disabledHere,
    scope: moves,
    maintainer: home.maintainer !== skill.maintainer,
    syncSource: syncSource !== skill.syncSource,
    deprecated: deprecated !== skill.deprecated,
  });
  const rewritten = fieldsThatDiffer(content, skill.content, fieldsIn(content, skill.content));
  const changed = [...rewritten, ...settings.flatMap(([field, differs]) => (differs ? field : []))];
  if (changed.length === 0) return [];
  // A secret that was allowed before is in the journal already, and need not be allowed again.
  const newText = Object.entries({ ...content, syncSource, deprecated }).filter(([field]) => changed.includes(field));
  if (!patch.allowSecrets) checkSecrets({ ...Object.fromEntries(newText), note });

  const from = moves ? placementOf(skill) : undefined;
  const version = skill.version + 1;
  const data = { ...rules.wholeSkill(skill), ...home, version, enabled, source, syncSource, changed, from };
  const leftBehind = changesHome
    ? [...rules.endOpenReview(org, skill, 'moved'), ...labelsLostAt(org, skill, home)]
    : [];
  return [...leftBehind, { type: 'SkillPatched', data, text: { ...content, note, deprecated } }];
}

/** A patch leaves a setting as it is with undefined, and removes it with null. */
const patched = (current: string | undefined, asked: string | null | undefined): string | undefined =>
  asked === undefined ? current : (asked ?? undefined);

export function deleteSkill({ org, caller }: CommandContext, target: rules.Target): NewEvent[] {
  const found = org.get('skills', target.id);
  const isOwn = found !== undefined && isOwnToDelete(org, caller, found);
  const skill = isOwn ? found : visibleSkill(org, caller, target.id);
  if (!isOwn && caller.role !== 'admin') requireAuthorAt(org, caller, skill);
  rules.requireVersion(skill, target);
  return rules.deletion(org, skill);
}

/** The org's choice is stored beside the publisher's, as both must want a followed skill on. */
function sourceAfter({ source }: SkillRow, enabled: boolean | undefined): SkillRow['source'] {
  if (source === undefined || enabled === undefined) return source;
  if (enabled && !source.enabled)
    throw rules.readOnly('Its publisher has disabled this skill. Fork it to go on using it.');
  return { ...source, disabledHere: !enabled };
}

function requirePublisher(org: OrgState, caller: Caller, { maintainer }: Home): void {
  if (maintainer === undefined) return;
  requireWorkspace(org, caller, maintainer);
  if (org.get('workspaces', maintainer)?.publishes) return;
  throw invalidRequest('maintainer', `must be a workspace that publishes, and ${maintainer} does not`);
}

function homeAskedFor(caller: Caller, asked: SkillPatch, current: Home): Home {
  const placement = placementAskedFor(caller, asked, current);
  const scope = scopeOf(placement);
  if (scope === 'global') return { ...placement, maintainer: patched(current.maintainer, asked.maintainer) };
  if (asked.maintainer == null) return { ...placement, maintainer: undefined };
  throw invalidRequest('maintainer', `goes with the scope "global", but the scope is "${scope}"`);
}

function placementAskedFor(caller: Caller, asked: SkillPatch, current: Placement): Placement {
  const scope = asked.scope ?? scopeOf(current);
  const refuse = (message: string) => invalidRequest('workspaceId', message);
  if (scope !== 'workspace') {
    if (asked.workspaceId != null) throw refuse(`goes with the scope "workspace", but the scope is "${scope}"`);
    return scope === 'global' ? GLOBAL : ownedBy(current.ownerId ?? caller.userId);
  }
  const workspaceId = asked.workspaceId === undefined ? current.workspaceId : asked.workspaceId;
  if (workspaceId === null) throw refuse('is required with the scope "workspace"');
  return inWorkspace(workspaceId);
}
