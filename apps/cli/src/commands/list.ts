import type { Command } from 'commander';
import type { Origin, Scope, Skill } from '#client';
import { ORIGINS, SCOPES } from '../choices.js';
import { choice, clientCommand, onBehalfOf } from '../declare.js';
import { asMember, type CommonOptions } from '../session.js';
import { type ListView, printList } from '../terminal/list.js';

interface Options extends CommonOptions {
  scope?: Scope;
  origin?: Origin;
  workspace?: string;
}

const SKILLS: ListView<Skill> = {
  columns: {
    SLUG: ({ slug }) => slug,
    SCOPE: ({ scope, workspaceId, ownerId }) => [scope, workspaceId ?? ownerId].filter(Boolean).join(' '),
    ORIGIN: ({ origin }) => origin,
    VERSION: ({ version, enabled }) => (enabled ? String(version) : `${version}, disabled`),
    DESCRIPTION: ({ description }) => description,
  },
  endsInProse: true,
  whenEmpty: 'No skills match. `skillog create --help` shows how to make one.',
};

export function listCommand(): Command {
  return clientCommand('list', 'List the skills that you can see', 'skillog list', 'skillog list review --scope global')
    .argument('[text]', 'only skills with this in their slug, name or description')
    .addOption(choice('--scope <scope>', 'only skills of this scope', SCOPES))
    .addOption(choice('--origin <origin>', 'only skills of this origin', ORIGINS))
    .option('--workspace <id>', 'only skills of this workspace')
    .addOption(onBehalfOf())
    .action((q: string | undefined, options: Options) => {
      const filter = { q, scope: options.scope, origin: options.origin, workspaceId: options.workspace };
      return asMember(options, ({ user }) => printList(options, user.skills.list(filter), SKILLS));
    });
}
