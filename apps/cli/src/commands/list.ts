import { type Command, Option } from 'commander';
import { type Origin, type Scope, servedVersion, type Skill } from '#client';
import { clientCommand, ORIGINS, repeated, SCOPES } from '../arguments/declare.js';
import type { CommonOptions } from '../session/session.js';
import { type ListView, printList } from '../terminal/list.js';

interface Options extends CommonOptions {
  tag?: string[];
  scope?: Scope;
  origin?: Origin;
  workspace?: string;
  asOf?: string;
  deleted?: boolean;
}

const SKILLS: ListView<Skill> = {
  columns: {
    SLUG: ({ slug }) => slug,
    SCOPE: formatScope,
    ORIGIN: ({ origin, source }) => (source ? `${origin}, from ${source.url}` : origin),
    VERSION: (skill) => [skill.version, ...formatLabels(skill.labels), ...statesOf(skill)].join(', '),
    DESCRIPTION: ({ description, erased }) => (erased ? '(erased)' : description),
  },
  endsInProse: true,
  whenEmpty: 'No skills match. `skillog create --help` shows how to make one.',
};

export function formatScope({ scope, workspaceId, ownerId, maintainer }: Skill): string {
  return [scope, workspaceId ?? ownerId ?? (maintainer && `by ${maintainer}`)].filter(Boolean).join(' ');
}

function statesOf(skill: Skill): string[] {
  const { openReview, deprecated, enabled } = skill;
  return [
    servedVersion(skill) === undefined && 'draft only',
    openReview && `${openReview.version} in review`,
    deprecated !== undefined && 'deprecated',
    !enabled && 'disabled',
  ].filter((state) => typeof state === 'string');
}

export const formatLabels = (labels: Skill['labels']): string[] =>
  Object.entries(labels).map(([label, version]) => `${label}=${version}`);

export function listCommand(): Command {
  return clientCommand('list', 'List the skills that you can see')
    .example('skillog list')
    .example('skillog list review --scope global')
    .example('skillog list code review --tag security')
    .example('skillog list --as-of 2026-03-01T09:30:00Z')
    .argument('[words...]', 'only skills with these in their slug, name, description or tags, best first')
    .option('--tag <tag>', 'only skills with this tag; repeatable', repeated)
    .choice('--scope <scope>', 'only skills of this scope', SCOPES)
    .choice('--origin <origin>', 'only skills of this origin', ORIGINS)
    .option('--workspace <id>', 'only skills of this workspace')
    .option(
      '--as-of <seq|time>',
      'for admins and auditors: the skills as they were after this event, or at this ISO time',
    )
    .addOption(new Option('--deleted', 'the deleted skills that you could restore').conflicts('asOf'))
    .onBehalfOf()
    .asMember(({ user }, words: string[], options: Options) => {
      const { scope, origin, workspace, asOf, deleted } = options;
      const filter = {
        q: words.join(' ') || undefined,
        tag: options.tag?.join(),
        scope,
        origin,
        workspaceId: workspace,
        asOf,
        deleted,
      };
      const view = deleted ? { ...SKILLS, whenEmpty: 'No deleted skills match.' } : SKILLS;
      return printList(options, user.skills.list(filter), view);
    });
}
