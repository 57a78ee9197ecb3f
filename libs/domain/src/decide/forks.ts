import { type Fork, invalidRequest, Refusal } from '#api';
import type { CommandContext } from './command.js';
import { calledVersion } from '../callable.js';
import { applyPatch } from '../content.js';
import type { NewEvent } from '../events.js';
import type { ReservedSlugs } from '../names.js';
import type { Past } from '../past.js';
import type { SkillRow } from '../rows.js';
import { visibleSkill } from '../scopes.js';
import { createSkill } from './skills.js';
import { canRestore, restorableSkill } from './versions.js';

export function forkSkill(
  context: CommandContext,
  past: Past,
  skillId: string,
  originalId: string,
  fork: Fork,
  reserved: ReservedSlugs,
): NewEvent[] {
  const original = originalOf(context, past, originalId);
  const { slug = original.slug, scope, workspaceId, maintainer } = fork;
  const forkedFrom = { skillId: originalId, version: original.version };
  // An imported SKILL.md names its skill, so a fork with another slug cannot use it.
  const content = slug === original.slug ? original.content : applyPatch(original.content, { original: null });
  const draft = { ...content, slug, scope, workspaceId, maintainer };
  return createSkill(context, skillId, draft, reserved).map((made) => ({
    ...made,
    data: { ...made.data, forkedFrom },
    text: content,
  }));
}

/** Whoever could restore a deleted skill can fork it, which is the way on when its slug is taken. */
function originalOf(context: CommandContext, past: Past, id: string): SkillRow {
  if (canRestore(context, past, id)) return restorableSkill(context, past, id).deleted;
  const followed = visibleSkill(context.org, context.caller, id);
  if (followed.origin !== 'marketplace') {
    throw invalidRequest('', 'Only a marketplace skill, or a deleted one, can be forked.');
  }
  const called = calledVersion(context.org, followed);
  if (called === undefined) throw new Refusal('review_required', 'A followed skill can be forked once it is approved.');
  return called;
}
