import type { Command } from 'commander';
import type { SkillVersion } from '#client';
import { clientCommand } from '../arguments/declare.js';
import { findSkill, namingASkill, type WhichSkill } from '../lookup/find-skill.js';
import { asMember } from '../session/session.js';
import { type ListView, printList } from '../terminal/list.js';

const VERSIONS: ListView<SkillVersion> = {
  columns: {
    VERSION: ({ version }) => String(version),
    LABELS: ({ labels }) => Object.keys(labels).join(', '),
    TIME: ({ time }) => time,
    BY: ({ actor }) => actor,
    CHANGE: ({ version, changed }) => (version === 1 ? 'created' : changed.join(', ') || 'restored'),
    NOTE: ({ note, erased, hidden }) => (erased ? '(erased)' : hidden ? '(not shared)' : (note ?? '')),
  },
  endsInProse: true,
  whenEmpty: 'It has no versions.',
};

export function historyCommand(): Command {
  const command = clientCommand('history', "List a skill's versions, oldest first", 'skillog history greet');
  return namingASkill(command).action((named: string, options: WhichSkill) =>
    asMember(options, async (session) => {
      const { id } = await findSkill(session, named, options, 'ever');
      await printList(options, session.user.versions.list(id), VERSIONS);
    }),
  );
}
