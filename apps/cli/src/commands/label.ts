import type { Command } from 'commander';
import type { Skill } from '#client';
import { clientCommand, commandGroup, versionNumber } from '../arguments/declare.js';
import { findSkill, type SkillSelector } from '../lookup/find-skill.js';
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
  clientCommand('set', 'Point a label at a version; while live exists, a bare /slug calls it and edits are drafts')
    .example('skillog label set greet live')
    .example('skillog label set greet beta 4')
    .skillArgument()
    .argument('<label>', 'its name', labelOf)
    .argument('[version]', 'otherwise the latest', versionNumber)
    .asMember(async (session, named: string, label: string, asked: number | undefined, options: SkillSelector) => {
      const { id, version: latest } = await findSkill(session, named, options);
      const version = asked ?? latest;
      const skill = await session.user.versions.setLabel(id, label, version);
      const drafts = label === 'live' ? ' Edits are drafts until you set live again.' : '';
      report(options, skill, `${callOf(skill, label)} calls version ${version}.${drafts}`);
    });

const remove = () =>
  clientCommand('remove', 'Remove a label')
    .example('skillog label remove greet beta')
    .skillArgument()
    .argument('<label>', 'its name', labelOf)
    .asMember(async (session, named: string, label: string, options: SkillSelector) => {
      const { id, slug, version } = await findSkill(session, named, options);
      await session.user.versions.removeLabel(id, label);
      const effect = label === 'live' ? ` /${slug} calls the latest version again, which is ${version}.` : '';
      report(options, { id, slug, label }, `Removed the label ${label} from /${slug}.${effect}`);
    });

const list = () =>
  clientCommand('list', "List a skill's labels")
    .example('skillog label list greet')
    .skillArgument()
    .asMember(async (session, named: string, options: SkillSelector) => {
      const { slug, labels } = await findSkill(session, named, options);
      const items = Object.entries(labels).map(([label, version]) => ({ label, version }));
      await printList(options, items, {
        columns: { LABEL: ({ label }) => label, VERSION: ({ version }) => String(version) },
        whenEmpty: `/${slug} has no labels, so a call gets its latest version.`,
      });
    });
