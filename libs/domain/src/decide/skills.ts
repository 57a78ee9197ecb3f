import { type Fork, invalidRequest, type NewSkill, type SkillContent, type SkillPatch } from '#api';
import { checkContent, checkSecrets } from '#call';
import type { CommandContext } from './command.js';
import type { Caller } from '../access.js';
import { applyPatch, contentOfDraft, fieldsIn, fieldsThatDiffer, pickContent } from '../content.js';
import type { NewEvent } from '../events.js';
import type { ReservedSlugs } from '../names.js';
import { GLOBAL, inWorkspace, ownedBy, type Placement, placementKey, placementOf, scopeOf } from '../placement.js';
import { requireRoom } from '../quota.js';
import type { SkillRow } from '../rows.js';
import { isOwnToDelete, requireAuthorAt, requireMover, visibleSkill } from '../scopes.js';
import * as rules from './skill-rules.js';

export function createSkill(
  { org, caller, time }: CommandContext,
  skillId: string,
  draft: NewSkill,
  reserved: ReservedSlugs,
): NewEvent<'SkillCreated'>[] {
  const { slug, enabled = true, note } = draft;
  const syncSource = draft.syncSource ?? undefined;
  const placement = placementAskedFor(caller, draft, ownedBy(caller.userId));
  requireAuthorAt(org, caller, placement);
  rules.requireUnreserved(reserved, slug);
  const content = contentOfDraft(slug, draft);
  checkContent(content);
  if (!draft.allowSecrets) checkSecrets({ slug, ...content, note, syncSource });
  rules.requireFreeSlug(org, placement, slug);
  requireRoom(org, caller);

  const identity = { skillId, slug, version: 1, origin: 'custom' as const, ...placement };
  const data = { ...identity, enabled, createdBy: caller.userId, createdAt: time, syncSource };
  return [{ type: 'SkillCreated', data, text: { ...content, note } }];
}

export function forkSkill(
  context: CommandContext,
  skillId: string,
  originalId: string,
  fork: Fork,
  reserved: ReservedSlugs,
): NewEvent[] {
  const original = visibleSkill(context.org, context.caller, originalId);
  if (original.origin !== 'marketplace') {
    throw invalidRequest('', 'Only a marketplace skill can be forked.');
  }
  const { slug = original.slug, scope, workspaceId } = fork;
  const forkedFrom = { skillId: originalId, version: original.version };
  // An imported SKILL.md names its skill, so a fork with another slug cannot use it.
  const content = slug === original.slug ? original.content : applyPatch(original.content, { original: null });
  const draft = { ...content, slug, scope, workspaceId };
  return createSkill(context, skillId, draft, reserved).map((made) => ({
    ...made,
    data: { ...made.data, forkedFrom },
    text: content,
  }));
}

/** A rollback gives a `replacement`, which takes the place of all the content. */
export function patchSkill(
  { org, caller }: CommandContext,
  target: rules.Target,
  patch: SkillPatch,
  replacement?: SkillContent,
): NewEvent<'SkillPatched'>[] {
  const skill = visibleSkill(org, caller, target.id);
  const touchesContent = replacement !== undefined || Object.keys(pickContent(patch)).length > 0;
  const placement = placementAskedFor(caller, patch, placementOf(skill));
  const moves = placementKey(placement) !== placementKey(skill);
  const syncSource = patch.syncSource === undefined ? skill.syncSource : (patch.syncSource ?? undefined);
  const changesHands = syncSource !== skill.syncSource;
  if (touchesContent || moves || changesHands) rules.requireEditable(skill);
  if (moves) requireMover(org, caller, skill, placement);
  else requireAuthorAt(org, caller, skill);
  rules.requireVersion(skill, target);

  const content = replacement ?? applyPatch(skill.content, patch);
  // Only changed content is checked, so a skill that today's rules refuse can still be disabled.
  if (touchesContent) checkContent(content);
  if (moves) rules.requireFreeSlug(org, placement, skill.slug);

  const { enabled = skill.enabled, note } = patch;
  const source = sourceAfter(skill, patch.enabled);
  const switches = enabled !== skill.enabled || source?.disabledHere !== skill.source?.disabledHere;
  const rewritten = fieldsThatDiffer(content, skill.content, fieldsIn(content, skill.content));
  const others = Object.entries({ enabled: switches, scope: moves, syncSource: changesHands });
  const changed = [...rewritten, ...others.flatMap(([field, differs]) => (differs ? field : []))];
  if (changed.length === 0) return [];
  // A secret that was allowed before is in the journal already, and need not be allowed again.
  const newText = Object.fromEntries(rewritten.map((field) => [field, content[field]]));
  if (!patch.allowSecrets) checkSecrets({ ...newText, note, ...(changesHands && { syncSource }) });

  const from = moves ? placementOf(skill) : undefined;
  const data = {
    ...rules.wholeSkill(skill),
    ...placement,
    version: skill.version + 1,
    enabled,
    source,
    syncSource,
    changed,
    from,
  };
  return [{ type: 'SkillPatched', data, text: { ...content, note } }];
}

export function deleteSkill({ org, caller }: CommandContext, target: rules.Target): NewEvent[] {
  const found = org.get('skills', target.id);
  const isOwn = found !== undefined && isOwnToDelete(org, caller.userId, found);
  const skill = isOwn ? found : visibleSkill(org, caller, target.id);
  if (!isOwn && caller.role !== 'admin') requireAuthorAt(org, caller, skill);
  rules.requireVersion(skill, target);
  return [rules.tombstone(org, skill)];
}

/** The org's choice is stored beside the publisher's, as both must want a followed skill on. */
function sourceAfter({ source }: SkillRow, enabled: boolean | undefined): SkillRow['source'] {
  if (source === undefined || enabled === undefined) return source;
  if (enabled && !source.enabled)
    throw rules.readOnly('Its publisher has disabled this skill. Fork it to go on using it.');
  return { ...source, disabledHere: !enabled };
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
