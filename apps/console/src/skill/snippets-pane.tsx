import type { Skill } from '#client';
import { parametersOf, sampleValueFor } from '../editor/parameters.js';
import { useSession } from '../session/session.js';
import { setQuery, useQueryParams } from '../shell/navigation.js';
import { useVersion } from '../skills/drafts.js';
import { Field, Select } from '../ui/form.js';
import { Card, Empty } from '../ui/layout.js';
import { QueryResult } from '../ui/queries.js';
import { CodeBlock, CopyButton, shellQuote } from '../ui/text.js';
import { InstallCard } from './install-card.js';

export function SnippetsPane({ skill, isDeleted }: { skill: Skill; isDeleted: boolean }) {
  const { me } = useSession();
  const query = useQueryParams();
  const workspaces = skill.workspaceId === null ? me.workspaces.map(({ id }) => id) : [skill.workspaceId];
  const workspace = workspaces.find((id) => id === query('workspace')) ?? workspaces[0];
  const labels = Object.keys(skill.labels);
  const label = labels.find((name) => name === query('label')) ?? '';
  // The snippet uses the parameters of the version that it calls, which may not be the latest.
  const version = skill.labels[label || 'live'] ?? skill.version;
  const called = useVersion(skill.id, version);
  if (workspace === undefined) {
    return (
      <Empty icon="workspace" title="You are in no workspace">
        Skills are called in a workspace. Ask an admin to add you to one.
      </Empty>
    );
  }
  return (
    <>
      <div className="row">
        <Field label="Workspace">
          <Select value={workspace} options={workspaces} onChange={(workspace) => setQuery({ workspace })} />
        </Field>
        <Field label="Label">
          <Select value={label} options={[['', 'None'], ...labels]} onChange={(label) => setQuery({ label })} />
        </Field>
      </div>
      <InstallCard skill={skill} isDeleted={isDeleted} workspace={workspace} label={label} version={version} />
      <QueryResult query={called}>
        {(content) =>
          Object.entries(snippetsFor(content, location.origin, workspace, label)).map(([title, text]) => (
            <Card key={title} title={title} actions={<CopyButton text={text} label={`Copy the ${title} snippet`} />}>
              <div className="padded">
                <CodeBlock text={text} />
              </div>
            </Card>
          ))
        }
      </QueryResult>
    </>
  );
}

/** Example calls of a skill, by title. They show a placeholder in place of the user's key. */
function snippetsFor(skill: Skill, url: string, workspaceId: string, label: string) {
  const needed = parametersOf(skill).filter(({ isRequired, defaultValue }) => isRequired && defaultValue === undefined);
  const params = Object.fromEntries(needed.map((parameter) => [parameter.name, sampleValueFor(parameter)]));
  const skillCall = JSON.stringify({ slug: skill.slug, params, label: label || undefined });
  const workspace = `${url}/api/workspaces/${workspaceId}`;
  const mcp = { type: 'http', url: `${workspace}/mcp`, headers: { Authorization: 'Bearer YOUR_KEY' } };
  return {
    curl: [
      `curl ${shellQuote(`${workspace}/invoke`)}`,
      '-H "Authorization: Bearer $SKILLOG_KEY"',
      `-d ${shellQuote(`{"skillCall":${skillCall}}`)}`,
    ].join(' \\\n  '),
    SDK: `import { SkillogClient } from 'skillog/client';

const skillog = new SkillogClient({ url: '${url}', key: process.env.SKILLOG_KEY });
const { context } = await skillog.calls.invoke('${workspaceId}', {
  skillCall: ${skillCall},
});`,
    MCP: JSON.stringify({ mcpServers: { skillog: mcp } }, null, 2),
  };
}
