import type { Command } from 'commander';
import type { SkillDiff } from '#client';
import { clientCommand, versionNumber } from '../arguments/declare.js';
import { findSkill, namingASkill, type WhichSkill } from '../lookup/find-skill.js';
import { asMember } from '../session/session.js';
import { inertLine } from '../terminal/escape.js';
import { printJson, printText, say } from '../terminal/output.js';
import { printPatch } from '../terminal/patch.js';

export function diffCommand(): Command {
  const command = clientCommand(
    'diff',
    'Compare two versions of a skill, and say whether the change can break callers',
    'skillog diff greet',
    'skillog diff greet 2 5',
  );
  return namingASkill(command)
    .argument('[from]', 'a version; otherwise the one before the latest', versionNumber)
    .argument('[to]', 'a version; otherwise the latest', versionNumber)
    .action((named: string, from: number | undefined, to: number | undefined, options: WhichSkill) =>
      asMember(options, async (session) => {
        const { id } = await findSkill(session, named, options, 'ever');
        const diff = await session.user.versions.diff(id, { from, to });
        if (options.json) printJson(diff);
        else describe(diff);
      }),
    );
}

function describe({ from, to, changed, changes, diff, breaking, reasons }: SkillDiff): void {
  if (changed.length === 0)
    say(from === to ? `Both sides are version ${to}.` : `Versions ${from} and ${to} are the same.`);
  for (const change of changes) {
    printText(inertLine(`${change.field}: ${JSON.stringify(change.from)} -> ${JSON.stringify(change.to)}`));
  }
  if (diff !== '') printPatch(diff);
  if (breaking)
    say(`warning: Going from version ${from} to ${to} can break callers:`, ...reasons.map((each) => `  ${each}`));
}
