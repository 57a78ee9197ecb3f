import { Command } from 'commander';
import { onBehalfOf, withExamples } from '../arguments/declare.js';
import { pickWorkspace } from '../lookup/pick-workspace.js';
import { asMember } from '../session/session.js';

export function mcpCommand(): Command {
  const command = new Command('mcp')
    .description('Serve your skills as MCP prompts on standard input and output, for an editor to start')
    .option('--workspace <id>', 'where to call them; otherwise your only workspace, or general')
    .addOption(onBehalfOf())
    .action((options: { workspace?: string; onBehalfOf?: string }) =>
      asMember(options, async (session) => {
        const [{ bridge }, workspace] = await Promise.all([import('./bridge.js'), pickWorkspace(session, options)]);
        await bridge(session.user, workspace);
      }),
    );
  return withExamples(command, ['skillog mcp --workspace general']);
}
