import { isDeepStrictEqual } from 'node:util';
import { type Command, Option } from 'commander';
import { isUnderRule, servedVersion, type Skill, type SkillPatch } from '#client';
import { clientCommand, repeated } from '../arguments/declare.js';
import { editTemplate } from '../authoring/editor.js';
import { type ContentFlags, withContentFlags } from '../authoring/flags.js';
import { printWarnings, templateHints } from '../authoring/parameters.js';
import { argumentsNaming, findSkill, placeOf, type SkillSelector } from '../lookup/find-skill.js';
import { type Destination, destinationOf, withDestination } from '../lookup/placement.js';
import { approvalsNeededAt } from '../reviews/rules.js';
import type { Session } from '../session/session.js';
import { Failure, report } from '../terminal/output.js';
import { confirmBreaking, type ConfirmOptions, withYes } from '../usage/confirm.js';

interface Options extends SkillSelector, ContentFlags, Destination, ConfirmOptions {
  /** It is false for `--no-deprecated`. */
  deprecated?: string | false;
  enabled?: boolean;
  disabled?: boolean;
}

const NON_EDITING_FLAGS = new Set<string>([
  'json',
  'onBehalfOf',
  'scope',
  'workspace',
  'note',
  'allowSecrets',
  'yes',
] satisfies (keyof Options)[]);

export function editCommand(): Command {
  const command = clientCommand('edit', 'Change a skill; with no change given, open its template in $EDITOR')
    .example('skillog edit greet')
    .example("skillog edit greet --template 'Say hi to {{name}} in {{language}}' --default language=Czech")
    .example('skillog edit greet --to-scope global')
    .example("skillog edit greet --deprecated 'Use /welcome instead'");
  return withDestination(withYes(withContentFlags(command)).skillArgument(), 'move it to')
    .option('--no-maintainer', 'leave a global skill to the admins alone')
    .option('--deprecated <message>', 'warn its callers, such as of what to use instead')
    .option('--no-deprecated', 'undo --deprecated')
    .option('--no-strict', 'undo --strict')
    .option('--unset-default <name>', "remove a parameter's default; repeatable", repeated)
    .option('--unset-tag <tag>', 'remove a tag; repeatable', repeated)
    .addOption(new Option('--enabled', 'let it be called').conflicts('disabled'))
    .option('--disabled', 'let nobody call it')
    .asMember(edit);
}

async function edit(session: Session, named: string, options: Options): Promise<void> {
  const skill = await findSkill(session, named, options);
  if (Object.keys(options).some((flag) => !NON_EDITING_FLAGS.has(flag))) return save(session, skill, options);
  if (skill.origin !== 'custom') {
    throw new Failure(
      `/${skill.slug} is a ${skill.origin} skill, whose template cannot be edited.`,
      ...(skill.origin === 'marketplace' ? [`Make a copy that can be: skillog fork ${skill.slug}`] : []),
    );
  }
  return editTemplate(skill, (template) => save(session, skill, { ...options, template }));
}

async function save(session: Session, skill: Skill, options: Options): Promise<void> {
  const { contentChanges } = await import('../authoring/content.js');
  const content = await contentChanges(options, skill);
  const patch = {
    ...content,
    ...(await destinationOf(session, options)),
    enabled: options.disabled ? false : options.enabled,
    deprecated: options.deprecated === false ? null : options.deprecated,
  };
  await confirmBreaking(session, skill, await breakingReasons(session, skill, patch), options);
  const saved = await session.user.skills.update(skill.id, patch, { ifVersion: skill.version });
  const outcome = saved.version === skill.version ? 'is unchanged, at' : 'is now at';
  // Enabling and moving apply to every version at once, so only new content can be a draft.
  const changesContent = Object.entries(saved).some(
    ([field, value]) => field in content && !isDeepStrictEqual(value, skill[field as keyof Skill]),
  );
  const hints = [
    ...(changesContent ? draftHints(saved, options) : []),
    ...(patch.template === undefined ? [] : templateHints(saved, options)),
  ];
  report(options, saved, `/${saved.slug} (${placeOf(saved)}) ${outcome} version ${saved.version}.`, ...hints);
  printWarnings(saved);
}

/** Why calls that work now could fail once the patch is saved. A draft breaks none. */
async function breakingReasons(session: Session, skill: Skill, patch: SkillPatch): Promise<string[]> {
  if (!skill.enabled || servedVersion(skill) === undefined) return [];
  if (patch.enabled === false) return ['It will be disabled.'];
  const reasons = await reasonsAgainstMove(session, skill, patch);
  const { inputSchema = skill.inputSchema, defaultParams = skill.defaultParams, strict = skill.strict } = patch;
  if (skill.labels.live !== undefined || (patch.inputSchema ?? patch.defaultParams ?? patch.strict) === undefined)
    return reasons;
  const { breakingChanges } = await import('#contract');
  return [...reasons, ...breakingChanges(skill, { inputSchema, defaultParams, strict })];
}

async function reasonsAgainstMove(session: Session, skill: Skill, patch: SkillPatch): Promise<string[]> {
  const { scope, workspaceId = null } = patch;
  if (scope === undefined) return [];
  const isNarrower =
    skill.scope !== 'personal' && scope !== 'global' && (scope !== skill.scope || workspaceId !== skill.workspaceId);
  const isStricter = (await approvalsNeededAt(session, patch)) > (skill.approvalsNeeded ?? 0);
  return [
    ...(isNarrower ? [`It will leave its place (${placeOf(skill)}).`] : []),
    ...(isStricter
      ? ['Its new place has a stricter review rule, so it may need approval before it can be called.']
      : []),
  ];
}

/**
 * Says how to publish new content, if the label `live` keeps calls on an earlier version. Under a
 * review rule, `printWarnings` says that.
 */
function draftHints(after: Skill, { scope, workspace }: SkillSelector): string[] {
  const { live } = after.labels;
  if (live === undefined || isUnderRule(after)) return [];
  const skill = argumentsNaming(after, (scope ?? workspace) !== undefined);
  return [
    `This is a draft: /${after.slug} still calls version ${live}, which is labelled live. To publish it:`,
    `  skillog label set ${skill} live ${after.version}`,
  ];
}
