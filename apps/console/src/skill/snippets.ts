import type { Skill } from '#client';
import { parametersOf, standInFor } from '../editor/parameters.js';

const inShell = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

/** Ways to call a skill, by title. None holds a key. */
export function snippetsFor(skill: Skill, url: string, workspaceId: string, label: string) {
  const needed = parametersOf(skill).filter(({ isRequired, fallback }) => isRequired && fallback === undefined);
  const params = Object.fromEntries(needed.map((parameter) => [parameter.name, standInFor(parameter)]));
  const skillCall = JSON.stringify({ slug: skill.slug, params, label: label || undefined });
  const workspace = `${url}/api/workspaces/${workspaceId}`;
  const mcp = { type: 'http', url: `${workspace}/mcp`, headers: { Authorization: 'Bearer YOUR_KEY' } };
  return {
    curl: [
      `curl ${inShell(`${workspace}/invoke`)}`,
      '-H "Authorization: Bearer $SKILLOG_KEY"',
      `-d ${inShell(`{"skillCall":${skillCall}}`)}`,
    ].join(' \\\n  '),
    SDK: `import { SkillogClient } from 'skillog/client';

const skillog = new SkillogClient({ url: '${url}', key: process.env.SKILLOG_KEY });
const { context } = await skillog.calls.invoke('${workspaceId}', {
  skillCall: ${skillCall},
});`,
    MCP: JSON.stringify({ mcpServers: { skillog: mcp } }, null, 2),
  };
}
