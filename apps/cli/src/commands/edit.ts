import { type Command, Option } from 'commander';
import type { Scope, Skill, SkillPatch } from '#client';
import { editTemplate } from '../authoring/editor.js';
import { type ContentFlags, withContentFlags } from '../authoring/flags.js';
import { passOnAdvice, templateHints } from '../authoring/usage.js';
import { SCOPES } from '../choices.js';
import { choice, clientCommand, repeated } from '../declare.js';
import { Failure } from '../failure.js';
import { findSkill, namingASkill, placeOf, type WhichSkill } from '../find-skill.js';
import { pickWorkspace } from '../pick-workspace.js';
import { asMember, type Session } from '../session.js';
import { report } from '../terminal/output.js';

interface Options extends WhichSkill, ContentFlags {
  enabled?: boolean;
  disabled?: boolean;
  toScope?: Scope;
  toWorkspace?: string;
}

const NOT_CHANGES = new Set<string>([
  'json',
  'onBehalfOf',
  'scope',
  'workspace',
  'note',
  'allowSecrets',
] satisfies (keyof Options)[]);

export function editCommand(): Command {
  const command = clientCommand(
    'edit',
    'Change a skill; with no change given, open its template in $EDITOR',
    'skillog edit greet',
    "skillog edit greet --template 'Say hi to {{name}} in {{language}}' --default language=Czech",
    'skillog edit greet --to-scope global',
  );
  return namingASkill(withContentFlags(command))
    .option('--no-strict', 'undo --strict')
    .option('--unset-default <name>', "remove a parameter's default; repeatable", repeated)
    .addOption(new Option('--enabled', 'let it be called').conflicts('disabled'))
    .option('--disabled', 'let nobody call it')
    .addOption(choice('--to-scope <scope>', 'move it to this scope', SCOPES))
    .option('--to-workspace <id>', 'move it to this workspace')
    .action((named: string, options: Options) => asMember(options, (session) => edit(session, named, options)));
}

async function edit(session: Session, named: string, options: Options): Promise<void> {
  const skill = await findSkill(session, named, options);
  if (Object.keys(options).some((flag) => !NOT_CHANGES.has(flag))) return save(session, skill, options);
  if (skill.origin !== 'custom') {
    throw new Failure(`/${skill.slug} is a ${skill.origin} skill, whose template cannot be edited.`);
  }
  return editTemplate(skill, (template) => save(session, skill, { ...options, template }));
}

async function save(session: Session, skill: Skill, options: Options): Promise<void> {
  const { contentChanges } = await import('../authoring/content.js');
  const patch = {
    ...(await contentChanges(options, skill)),
    ...(await move(session, options)),
    enabled: options.disabled ? false : options.enabled,
  };
  const saved = await session.user.skills.update(skill.id, patch, { ifVersion: skill.version });
  const outcome = saved.version === skill.version ? 'is unchanged, at' : 'is now at';
  const hints = patch.template === undefined ? [] : templateHints(saved, options);
  report(options, saved, `/${saved.slug} (${placeOf(saved)}) ${outcome} version ${saved.version}.`, ...hints);
  passOnAdvice(saved);
}

async function move(session: Session, { toScope, toWorkspace, onBehalfOf }: Options): Promise<SkillPatch> {
  const scope = toScope ?? (toWorkspace === undefined ? undefined : 'workspace');
  if (scope === 'workspace') {
    return { scope, workspaceId: await pickWorkspace(session, { workspace: toWorkspace, onBehalfOf }) };
  }
  if (toWorkspace === undefined) return { scope };
  throw new Failure('Only a workspace skill is in a workspace: leave out --to-scope or --to-workspace.');
}
