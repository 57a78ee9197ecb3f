import type { InvokeRequest } from '#client';
import { shellQuote } from '../ui/text.js';

/** Example calls of a skill, by title. None holds the user's key or token. */
export function snippetsFor(skillCall: InvokeRequest['skillCall'], url: string, workspaceId: string) {
  const workspace = `${url}/api/workspaces/${workspaceId}`;
  const mcp = { type: 'http', url: `${workspace}/mcp`, headers: { Authorization: 'Bearer YOUR_KEY' } };
  return {
    curl: [
      `curl ${shellQuote(`${workspace}/invoke`)}`,
      '-H "Authorization: Bearer $SKILLOG_KEY"',
      `-d ${shellQuote(JSON.stringify({ skillCall }))}`,
    ].join(' \\\n  '),
    SDK: `import { SkillogClient } from 'skillog/client';

const skillog = new SkillogClient({ url: '${url}', key: process.env.SKILLOG_KEY });
const { context } = await skillog.calls.invoke('${workspaceId}', {
  skillCall: ${JSON.stringify(skillCall)},
});`,
    MCP: JSON.stringify({ mcpServers: { skillog: mcp } }, null, 2),
  };
}
