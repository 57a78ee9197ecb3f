import type { Command } from 'commander';
import type { Skill } from '#client';
import { clientCommand, commandGroup, versionNumber } from '../arguments/declare.js';
import { findSkill, type SkillSelector, withSkillArgument } from '../lookup/find-skill.js';
import { asMember } from '../session/session.js';
import { printList } from '../terminal/list.js';
import { report } from '../terminal/output.js';

export function labelCommand(): Command {
  const commands = [set(), remove(), list()];
  return commandGroup('label', "Name a skill's versions, for /slug@label", 'skillog label set greet live', commands);
}

/** Accepts a label as a call does: in any letter case, and with or without its @. */
const labelOf = (typed: string) => typed.replace(/^@/, '').toLowerCase();

const callOf = ({ slug }: Skill, label: string) => (label === 'live' ? `/${slug}` : `/${slug}@${label}`);

const set = () =>
  withSkillArgument(
    clientCommand(
      'set',
      'Point a label at a version; while live exists, a bare /slug follows it and edits are drafts',
      'skillog label set greet live',
      'skillog label set greet beta 4',
    ),
  )
    .argument('<label>', 'its name', labelOf)
    .argument('[version]', 'otherwise the latest', versionNumber)
    .action((named: string, label: string, asked: number | undefined, options: SkillSelector) =>
      asMember(options, async (session) => {
        const { id, version: latest } = await findSkill(session, named, options);
        const version = asked ?? latest;
        const skill = await session.user.versions.setLabel(id, label, version);
        const drafts = label === 'live' ? ' Edits are drafts until you set live again.' : '';
        report(options, skill, `${callOf(skill, label)} calls version ${version}.${drafts}`);
      }),
    );

const remove = () =>
  withSkillArgument(clientCommand('remove', 'Remove a label', 'skillog label remove greet beta'))
    .argument('<label>', 'its name', labelOf)
    .action((named: string, label: string, options: SkillSelector) =>
      asMember(options, async (session) => {
        const { id, slug, version } = await findSkill(session, named, options);
        await session.user.versions.removeLabel(id, label);
        const effect = label === 'live' ? ` /${slug} calls the latest version again, which is ${version}.` : '';
        report(options, { id, slug, label }, `Removed the label ${label} from /${slug}.${effect}`);
      }),
    );

const list = () =>
  withSkillArgument(clientCommand('list', "List a skill's labels", 'skillog label list greet')).action(
    (named: string, options: SkillSelector) =>
      asMember(options, async (session) => {
        const { slug, labels } = await findSkill(session, named, options);
        const items = Object.entries(labels).map(([label, version]) => ({ label, version }));
        await printList(options, items, {
          columns: { LABEL: ({ label }) => label, VERSION: ({ version }) => String(version) },
          whenEmpty: `/${slug} has no labels, so a call gets its latest version.`,
        });
      }),
  );
