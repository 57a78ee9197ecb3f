import type { Command } from 'commander';
import { recentDays, type Usage } from '#client';
import { clientCommand } from '../arguments/declare.js';
import { findSkill, type SkillSelector } from '../lookup/find-skill.js';
import { printSection } from '../terminal/list.js';
import { printJson, printText } from '../terminal/output.js';
import { describeUsage } from './recent.js';

const BAR_WIDTH = 30;

export function usageCommand(): Command {
  return clientCommand('usage', 'Show how often a skill was called, by day, version and workspace')
    .example('skillog usage greet')
    .skillArgument()
    .asMember(async (session, named: string, options: SkillSelector) => {
      const { id, slug } = await findSkill(session, named, options);
      const usage = await session.user.skills.usage(id);
      if (options.json) printJson(usage);
      else await printUsage(slug, usage);
    });
}

async function printUsage(slug: string, usage: Usage): Promise<void> {
  printText(describeUsage(slug, usage) + (usage.calls > 0 ? ` In all: ${usage.calls}.` : ''));
  const days = recentDays(usage).filter(({ calls }) => calls > 0);
  const most = Math.max(...days.map(({ calls }) => calls));
  const bars = days.map(({ day, calls }) => [day, String(calls), '#'.repeat(Math.ceil((calls / most) * BAR_WIDTH))]);
  const rowsOf = (counts: Record<string, number>) => Object.entries(counts).map((row) => row.map(String));
  await printSection(['DAY', 'CALLS', ''], bars);
  await printSection(['VERSION', 'CALLS'], rowsOf(usage.byVersion));
  const others = usage.inOtherWorkspaces > 0 && { '(others)': usage.inOtherWorkspaces };
  await printSection(['WORKSPACE', 'CALLS'], rowsOf({ ...usage.byWorkspace, ...others }));
}
