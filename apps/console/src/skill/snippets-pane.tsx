import { useQuery } from '@tanstack/react-query';
import type { Skill } from '#client';
import { useSession } from '../session/session.js';
import { setQuery, useAddress } from '../shell/navigation.js';
import { Loaded } from '../ui/failure.js';
import { Field, Select } from '../ui/form.js';
import { Card } from '../ui/headings.js';
import { Empty } from '../ui/states.js';
import { CopyButton, Verbatim } from '../ui/text.js';
import { snippetsFor } from './snippets.js';

export function SnippetsPane({ skill }: { skill: Skill }) {
  const { api, me } = useSession();
  const { query } = useAddress();
  const workspaces = skill.workspaceId === null ? me.workspaces.map(({ id }) => id) : [skill.workspaceId];
  const workspace = workspaces.find((id) => id === query('workspace')) ?? workspaces[0];
  const labels = Object.keys(skill.labels);
  const label = labels.find((name) => name === query('label')) ?? '';
  // A draft may take other parameters than the version that the call reaches.
  const version = skill.labels[label || 'live'] ?? skill.version;
  const called = useQuery({
    queryKey: ['version', skill.id, version],
    queryFn: () => api.versions.get(skill.id, version),
  });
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
      <Loaded query={called}>
        {(content) =>
          Object.entries(snippetsFor(content, location.origin, workspace, label)).map(([title, text]) => (
            <Card key={title} title={title} actions={<CopyButton text={text} label={`Copy the ${title} snippet`} />}>
              <div className="padded">
                <Verbatim text={text} />
              </div>
            </Card>
          ))
        }
      </Loaded>
    </>
  );
}
