import type { Command } from 'commander';
import { isUnderRule } from '#client';
import { clientCommand, SCOPES } from '../arguments/declare.js';
import { type ContentFlags, withContentFlags } from '../authoring/flags.js';
import { printWarnings, sampleCall, templateHints } from '../authoring/parameters.js';
import { argumentsNaming, findSkill, placeOf, type SkillSelector, slugOf } from '../lookup/find-skill.js';
import {
  type Destination,
  destinationOf,
  type PlacementFlags,
  placementOf,
  withDestination,
} from '../lookup/placement.js';
import { warnOfReview } from '../reviews/warning.js';
import type { Session } from '../session/session.js';
import { Failure, report } from '../terminal/output.js';

interface Options extends PlacementFlags, ContentFlags {
  disabled?: boolean;
}

export function createCommand(): Command {
  const command = clientCommand('create', 'Create a skill')
    .example("skillog create greet --template 'Say hi to {{name}}'")
    .example("skillog create reword --template 'Make this {{tone}}: {{input}}' --default tone=polite --scope global")
    .example('skillog create review --plain --file prompts/review.md');
  return withContentFlags(command)
    .argument('<slug>', 'what callers type after the slash')
    .choice('--scope <scope>', 'who can call it; personal unless --workspace is given', SCOPES)
    .option('--workspace <id>', 'the workspace whose members can call it')
    .maintainer()
    .option('--disabled', 'save it, but let nobody call it yet')
    .onBehalfOf()
    .asMember(create);
}

async function create(session: Session, slug: string, options: Options): Promise<void> {
  const { contentChanges } = await import('../authoring/content.js');
  const { template, description = '', ...content } = await contentChanges(options);
  if (template === undefined) throw new Failure('Give the template with --template TEXT or --file PATH.');

  const skill = await session.user.skills.create({
    slug: slug.replace(/^\//, ''),
    template,
    description,
    ...content,
    ...(await placementOf(session, options)),
    enabled: !options.disabled,
  });
  const call = `${isUnderRule(skill) ? 'Once it is approved, call it' : 'Call it'}: ${sampleCall(skill)}`;
  const next = skill.enabled ? call : `Turn it on: skillog edit ${skill.slug} --enabled`;
  report(options, skill, `Created /${skill.slug} (${placeOf(skill)}). ${next}`, ...templateHints(skill, options));
  printWarnings(skill);
}

export function forkCommand(): Command {
  const command = clientCommand(
    'fork',
    'Make an editable copy of a marketplace skill; it is personal unless you say where',
  )
    .example('skillog fork translate')
    .example('skillog fork translate --slug translate-legal --to-scope global');
  return withDestination(command.skillArgument(), 'put the copy in')
    .option('--slug <slug>', "the copy's slug; otherwise the original's", slugOf)
    .asMember(async (session, named: string, options: SkillSelector & Destination & { slug?: string }) => {
      const original = await findSkill(session, named, options);
      const fork = { slug: options.slug, ...(await destinationOf(session, options)) };
      const copy = await session.user.skills.fork(original.id, fork);
      const edit = `skillog edit ${argumentsNaming(copy, copy.slug === original.slug)}`;
      report(options, copy, `Forked /${original.slug} as /${copy.slug} (${placeOf(copy)}). Change it: ${edit}`);
      warnOfReview(copy);
    });
}
