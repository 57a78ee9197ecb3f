import type { Command } from 'commander';
import { type FileChange, isUnderRule, servedVersion, type Skill, type SkillDiff, type SkillVersion } from '#client';
import { clientCommand, versionNumber } from '../arguments/declare.js';
import { findSkill, placeOf, type SkillSelector } from '../lookup/find-skill.js';
import { type ListView, printList } from '../terminal/list.js';
import { inertLine, printJson, printPatch, printText, report, say } from '../terminal/output.js';
import { type ConfirmOptions, confirmSwitch, withYes } from '../usage/confirm.js';

const versionsView = (skill: Skill, drafts: Set<number>): ListView<SkillVersion> => ({
  columns: {
    VERSION: ({ version }) => String(version),
    LABELS: ({ labels, version }) => {
      const state = version === skill.openReview?.version ? ['(in review)'] : drafts.has(version) ? ['(draft)'] : [];
      return [...Object.keys(labels), ...state].join(', ');
    },
    TIME: ({ time }) => time,
    BY: ({ actor }) => actor,
    CHANGE: ({ version, changed }) => (version === 1 ? 'created' : changed.join(', ') || 'restored'),
    NOTE: ({ note, erased, hidden }) => {
      if (hidden && !erased) return isUnderRule(skill) ? '(not approved, or not shared)' : '(not shared)';
      return erased ? '(erased)' : (note ?? '');
    },
  },
  endsInProse: true,
  whenEmpty: 'It has no versions.',
});

export function historyCommand(): Command {
  return clientCommand('history', "List a skill's versions, oldest first")
    .example('skillog history greet')
    .skillArgument()
    .asMember(async (session, named: string, options: SkillSelector) => {
      const skill = await findSkill(session, named, options, 'ever');
      const versions = await session.user.versions.list(skill.id).all();
      const mayHaveDrafts = !options.json && servedVersion(skill) !== versions.at(-1)?.version;
      // Comparing contents loads the domain, which is slow.
      const drafts = mayHaveDrafts
        ? (await import('../reviews/drafts.js')).draftsAmong(versions, skill)
        : new Set<number>();
      await printList(options, versions, versionsView(skill, drafts));
    });
}

export function diffCommand(): Command {
  return clientCommand('diff', 'Compare two versions of a skill, and say whether the change can break callers')
    .example('skillog diff greet')
    .example('skillog diff greet 2 5')
    .skillArgument()
    .argument('[from]', 'a version; otherwise the one before the latest', versionNumber)
    .argument('[to]', 'a version; otherwise the latest', versionNumber)
    .asMember(
      async (session, named: string, from: number | undefined, to: number | undefined, options: SkillSelector) => {
        const { id } = await findSkill(session, named, options, 'ever');
        const diff = await session.user.versions.diff(id, { from, to });
        if (options.json) printJson(diff);
        else printDiff(diff);
      },
    );
}

export function printDiff({ from, to, changed, changes, diff, files, breaking, reasons }: SkillDiff): void {
  if (changed.length === 0)
    say(from === to ? `Both sides are version ${to}.` : `Versions ${from} and ${to} are the same.`);
  for (const change of changes) {
    printText(inertLine(`${change.field}: ${JSON.stringify(change.from)} -> ${JSON.stringify(change.to)}`));
  }
  if (diff !== '') printPatch(diff);
  for (const file of files) {
    printText(inertLine(describeChange(file)));
    if (file.diff) printPatch(file.diff);
  }
  if (breaking)
    say(`warning: Going from version ${from} to ${to} can break callers:`, ...reasons.map((each) => `  ${each}`));
}

function describeChange({ path, change, from, to }: FileChange): string {
  const sides = [from, to].flatMap((file) =>
    file ? `${file.size} bytes${file.executable ? ', executable' : ''}` : [],
  );
  return `${change} ${path}: ${sides.join(' -> ')}`;
}

export function rollbackCommand(): Command {
  return withYes(clientCommand('rollback', "Give a skill an earlier version's content, as a new version"))
    .example("skillog rollback greet 2 --note 'Version 3 was too curt'")
    .skillArgument()
    .argument('<version>', 'the version to go back to', versionNumber)
    .option('--note <text>', 'why, for the journal')
    .asMember(
      async (session, named: string, version: number, options: SkillSelector & ConfirmOptions & { note?: string }) => {
        const skill = await findSkill(session, named, options);
        await confirmSwitch(session, skill, { from: servedVersion(skill), to: version }, options);
        const to = { version, note: options.note };
        const saved = await session.user.versions.rollback(skill.id, to, { ifVersion: skill.version });
        const outcome = saved.version === skill.version ? 'stays at' : 'is now at';
        report(
          options,
          saved,
          `/${saved.slug} (${placeOf(saved)}) ${outcome} version ${saved.version}, with the content of version ${version}.`,
          ...(saved.labels.live === skill.labels.live ? [] : ['The label live has moved to it.']),
        );
      },
    );
}
