import { hash } from 'node:crypto';
import type { Command } from 'commander';
import { clientCommand, versionNumber } from '../arguments/declare.js';
import { findSkill, placeOf, type SkillSelector } from '../lookup/find-skill.js';
import { warnOfReview } from '../reviews/warning.js';
import type { Session } from '../session/session.js';
import { report } from '../terminal/output.js';
import { type ConfirmOptions, confirmUsage, withYes } from '../usage/confirm.js';

export function deleteCommand(): Command {
  return withYes(clientCommand('delete', 'Show how much a skill is used, then delete it and free its slug'))
    .example('skillog delete greet')
    .skillArgument()
    .asMember(async (session, named: string, options: SkillSelector & ConfirmOptions) => {
      const skill = await findSkill(session, named, options);
      const { id, slug, version } = skill;
      await confirmUsage(session, skill, options);
      await session.user.skills.delete(id, { ifVersion: version });
      report(options, { id, slug }, `Deleted /${slug} (${placeOf(skill)}).`);
    });
}

export function restoreCommand(): Command {
  return clientCommand('restore', 'Undo the deletion of a skill')
    .example('skillog restore greet')
    .skillArgument()
    .asMember(async (session, named: string, options: SkillSelector) => {
      const { id } = await findSkill(session, named, options, 'deleted');
      const skill = await session.user.skills.restore(id);
      report(options, skill, `Restored /${skill.slug} (${placeOf(skill)}), as version ${skill.version}.`);
      warnOfReview(skill);
    });
}

interface EraseOptions extends SkillSelector {
  reason: string;
}

const versionNumbers = (text: string, earlier: number[] = []) => [...new Set([...earlier, versionNumber(text)])];

export function eraseCommand(): Command {
  return clientCommand('erase', "Remove the text of a skill's versions from its history, for good")
    .example("skillog erase greet 1 2 --reason 'Held personal data'")
    .skillArgument()
    .argument('<versions...>', 'those to erase', versionNumbers)
    .requiredOption('--reason <text>', 'why; it stays in the journal, so it must not repeat the text')
    .asMember(erase);
}

async function erase(session: Session, named: string, versions: number[], options: EraseOptions): Promise<void> {
  const { id, slug } = await findSkill(session, named, options, 'ever');
  const sameTemplate = await othersWithTemplatesOf(session, id, versions);
  await session.user.versions.erase(id, { versions, reason: options.reason });
  const remaining = [
    `warning: The same template is still in ${formatVersions(sameTemplate)}. To erase that too:`,
    `  skillog erase ${id} ${sameTemplate.join(' ')} --reason TEXT`,
  ];
  report(
    options,
    { id, slug, versions, sameTemplate },
    `Erased ${formatVersions(versions)} of /${slug}.`,
    'An embedded server removes the text from its disk when it next stops cleanly.',
    'On Kafka, it stays in the topics until a backup is loaded into new ones.',
    ...(sameTemplate.length > 0 ? remaining : []),
  );
}

/** Finds other versions with the same template. It must run before the erasure removes the text. */
async function othersWithTemplatesOf({ user }: Session, id: string, versions: number[]): Promise<number[]> {
  const digests = new Map<number, string>();
  for await (const { version, template, erased } of user.versions.list(id)) {
    if (!erased) digests.set(version, hash('sha256', template));
  }
  const erasing = new Set(versions.map((version) => digests.get(version)));
  return [...digests].flatMap(([version, digest]) =>
    erasing.has(digest) && !versions.includes(version) ? version : [],
  );
}

const formatVersions = (versions: number[]) => `version${versions.length > 1 ? 's' : ''} ${versions.join(', ')}`;
