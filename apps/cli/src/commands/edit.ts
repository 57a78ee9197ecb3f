import { type Command, Option } from 'commander';
import type { Skill } from '#client';
import { type Destination, placementFor, withDestination } from '../authoring/destination.js';
import { editTemplate } from '../authoring/editor.js';
import { type ContentFlags, withContentFlags } from '../authoring/flags.js';
import { passOnAdvice, templateHints } from '../authoring/usage.js';
import { clientCommand, repeated } from '../arguments/declare.js';
import { Failure } from '../terminal/failure.js';
import { findSkill, namingASkill, placeOf, type WhichSkill, wordsFor } from '../lookup/find-skill.js';
import { asMember, type Session } from '../session/session.js';
import { report } from '../terminal/output.js';

interface Options extends WhichSkill, ContentFlags, Destination {
  enabled?: boolean;
  disabled?: boolean;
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
  return withDestination(namingASkill(withContentFlags(command)), 'move it to')
    .option('--no-strict', 'undo --strict')
    .option('--unset-default <name>', "remove a parameter's default; repeatable", repeated)
    .addOption(new Option('--enabled', 'let it be called').conflicts('disabled'))
    .option('--disabled', 'let nobody call it')
    .action((named: string, options: Options) => asMember(options, (session) => edit(session, named, options)));
}

async function edit(session: Session, named: string, options: Options): Promise<void> {
  const skill = await findSkill(session, named, options);
  if (Object.keys(options).some((flag) => !NOT_CHANGES.has(flag))) return save(session, skill, options);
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
  const patch = {
    ...(await contentChanges(options, skill)),
    ...(await placementFor(session, options)),
    enabled: options.disabled ? false : options.enabled,
  };
  const saved = await session.user.skills.update(skill.id, patch, { ifVersion: skill.version });
  const outcome = saved.version === skill.version ? 'is unchanged, at' : 'is now at';
  const hints = [
    ...draftHints(skill, saved, options),
    ...(patch.template === undefined ? [] : templateHints(saved, options)),
  ];
  report(options, saved, `/${saved.slug} (${placeOf(saved)}) ${outcome} version ${saved.version}.`, ...hints);
  passOnAdvice(saved);
}

/** Switching and moving hold for every version at once, so only new content can be a draft. */
function draftHints(before: Skill, after: Skill, { scope, workspace }: WhichSkill): string[] {
  const contentOf = ({ name, description, template, inputSchema, defaultParams, strict }: Skill) =>
    JSON.stringify([name, description, template, inputSchema, defaultParams, strict]);
  const { live } = after.labels;
  if (live === undefined || contentOf(before) === contentOf(after)) return [];
  const skill = wordsFor(after, (scope ?? workspace) !== undefined);
  return [
    `This is a draft: /${after.slug} still calls version ${live}, which is labelled live. To publish it:`,
    `  skillog label set ${skill} live ${after.version}`,
  ];
}
