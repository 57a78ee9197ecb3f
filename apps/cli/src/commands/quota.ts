import type { Command } from 'commander';
import { clientCommand } from '../arguments/declare.js';
import { asMember, type CommonOptions } from '../session/session.js';
import { printJson, printText } from '../terminal/output.js';

export function quotaCommand(): Command {
  return clientCommand('quota', 'Show how many skills the org has, and may have', 'skillog quota').action(
    (options: CommonOptions) =>
      asMember(options, async ({ client }) => {
        const quota = await client.quota();
        if (options.json) printJson(quota);
        else printText(`Custom skills: ${quota.current} of ${quota.limit ?? 'unlimited'} (${quota.tier} tier)`);
      }),
  );
}
