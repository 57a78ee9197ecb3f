import type { Command } from 'commander';
import { isUnderRule, servedVersion, type Skill } from '#client';
import { clientCommand, commandGroup, versionNumber } from '../arguments/declare.js';
import { findSkill, type SkillSelector } from '../lookup/find-skill.js';
import { printList } from '../terminal/list.js';
import { report } from '../terminal/output.js';
import { confirmBreaking, type ConfirmOptions, confirmSwitch, withYes } from '../usage/confirm.js';

type Options = SkillSelector & ConfirmOptions;

export function labelCommand(): Command {
  const commands = [set(), remove(), list()];
  return commandGroup('label', "Name a skill's versions, for /slug@label", 'skillog label set greet live', commands);
}

/** Accepts a label as a call does: in any letter case, and with or without its @. */
const labelOf = (typed: string) => typed.replace(/^@/, '').toLowerCase();

const callOf = ({ slug }: Skill, label: string) => (label === 'live' ? `/${slug}` : `/${slug}@${label}`);

const set = () =>
  withYes(
    clientCommand('set', 'Point a label at a version; while live exists, a bare /slug calls it and edits are drafts'),
  )
    .example('skillog label set greet live')
    .example('skillog label set greet beta 4')
    .skillArgument()
    .argument('<label>', 'its name', labelOf)
    .argument('[version]', 'otherwise the latest', versionNumber)
    .asMember(async (session, named: string, label: string, asked: number | undefined, options: Options) => {
      const before = await findSkill(session, named, options);
      const version = asked ?? before.version;
      const from = label === 'live' ? servedVersion(before) : new Map(Object.entries(before.labels)).get(label);
      await confirmSwitch(session, before, { from, to: version }, options);
      const skill = await session.user.versions.setLabel(before.id, label, version);
      const drafts = label === 'live' && !isUnderRule(skill) ? ' Edits are drafts until you set live again.' : '';
      report(options, skill, `${callOf(skill, label)} calls version ${version}.${drafts}`);
    });

const remove = () =>
  withYes(clientCommand('remove', 'Remove a label'))
    .example('skillog label remove greet beta')
    .skillArgument()
    .argument('<label>', 'its name', labelOf)
    .asMember(async (session, named: string, label: string, options: Options) => {
      const skill = await findSkill(session, named, options);
      const { id, slug, version, labels } = skill;
      if (label !== 'live' && Object.hasOwn(labels, label)) {
        await confirmBreaking(session, skill, [`${callOf(skill, label)} will call nothing.`], options);
      } else if (label === 'live' && !isUnderRule(skill)) {
        await confirmSwitch(session, skill, { from: labels.live, to: version }, options);
      }
      await session.user.versions.removeLabel(id, label);
      const effect = label === 'live' ? ` /${slug} calls the latest version again, which is ${version}.` : '';
      report(options, { id, slug, label }, `Removed the label ${label} from /${slug}.${effect}`);
    });

const list = () =>
  clientCommand('list', "List a skill's labels")
    .example('skillog label list greet')
    .skillArgument()
    .asMember(async (session, named: string, options: SkillSelector) => {
      const skill = await findSkill(session, named, options);
      const { slug, labels } = skill;
      const effect = isUnderRule(skill)
        ? 'it cannot be called until a version is approved'
        : 'a call gets its latest version';
      const items = Object.entries(labels).map(([label, version]) => ({ label, version }));
      await printList(options, items, {
        columns: { LABEL: ({ label }) => label, VERSION: ({ version }) => String(version) },
        whenEmpty: `/${slug} has no labels, so ${effect}.`,
      });
    });
