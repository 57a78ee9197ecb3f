import type { Command } from 'commander';
import type { Scope } from '#client';
import { type ContentFlags, withContentFlags } from '../authoring/flags.js';
import { passOnAdvice, sampleCall, templateHints } from '../authoring/usage.js';
import { SCOPES } from '../arguments/choices.js';
import { choice, clientCommand, onBehalfOf } from '../arguments/declare.js';
import { Failure } from '../terminal/failure.js';
import { placeOf } from '../lookup/find-skill.js';
import { pickWorkspace } from '../lookup/pick-workspace.js';
import { asMember, type CommonOptions, type Session } from '../session/session.js';
import { report } from '../terminal/output.js';

interface Options extends CommonOptions, ContentFlags {
  scope?: Scope;
  workspace?: string;
  disabled?: boolean;
}

export function createCommand(): Command {
  const command = clientCommand(
    'create',
    'Create a skill',
    "skillog create greet --template 'Say hi to {{name}}'",
    "skillog create reword --template 'Make this {{tone}}: {{input}}' --default tone=polite --scope global",
    'skillog create review --plain --file prompts/review.md',
  );
  return withContentFlags(command)
    .argument('<slug>', 'what callers type after the slash')
    .addOption(choice('--scope <scope>', 'who can call it; personal unless --workspace is given', SCOPES))
    .option('--workspace <id>', 'the workspace whose members can call it')
    .option('--disabled', 'save it, but let nobody call it yet')
    .addOption(onBehalfOf())
    .action((slug: string, options: Options) => asMember(options, (session) => create(session, slug, options)));
}

async function create(session: Session, slug: string, options: Options): Promise<void> {
  const scope = options.scope ?? (options.workspace === undefined ? 'personal' : 'workspace');
  if (scope !== 'workspace' && options.workspace !== undefined) {
    throw new Failure(`A ${scope} skill is in no workspace: leave out --scope or --workspace.`);
  }
  const { contentChanges } = await import('../authoring/content.js');
  const { template, description = '', ...content } = await contentChanges(options);
  if (template === undefined) throw new Failure('Give the template with --template TEXT or --file PATH.');

  const skill = await session.user.skills.create({
    slug: slug.replace(/^\//, ''),
    template,
    description,
    ...content,
    scope,
    workspaceId: scope === 'workspace' ? await pickWorkspace(session, options) : undefined,
    enabled: !options.disabled,
  });
  const next = skill.enabled ? `Call it: ${sampleCall(skill)}` : `Turn it on: skillog edit ${skill.slug} --enabled`;
  report(options, skill, `Created /${skill.slug} (${placeOf(skill)}). ${next}`, ...templateHints(skill, options));
  passOnAdvice(skill);
}
