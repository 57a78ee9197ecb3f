import { useQuery } from '@tanstack/react-query';
import { Link } from 'wouter';
import { type JsonObject, servedVersion, type Skill } from '#client';
import { canWrite } from '../session/permissions.js';
import { useSession } from '../session/session.js';
import { setQuery, useQueryParams } from '../shell/navigation.js';
import { useVersion } from '../skills/drafts.js';
import { Field, Select } from '../ui/form.js';
import { Card, Empty, NotFound, Notice } from '../ui/layout.js';
import { messagesOf } from '../ui/messages.js';
import { isRefusal, QueryResult } from '../ui/queries.js';
import { CodeBlock, CopyButton } from '../ui/text.js';
import { useCallCheck, useWorkspacesFor, whatRunsInstead } from './call-check.js';
import { exampleParamsOf } from './example-values.js';
import { InstallCard } from './install-card.js';
import { snippetsFor } from './snippets.js';

export function SnippetsPane({ skill, isDeleted }: { skill: Skill; isDeleted: boolean }) {
  const query = useQueryParams();
  const workspaces = useWorkspacesFor(skill);
  const labels = Object.keys(skill.labels);
  const [chosen, label] = [query('workspace'), query('label')];
  const candidates = workspaces.filter((id) => chosen === '' || id === chosen);
  const checking = useCallCheck(skill, isDeleted, candidates);
  if (workspaces.length === 0) {
    return (
      <Empty icon="workspace" title="You are in no workspace that has this skill">
        Skills are called in a workspace. Ask an admin to add you to one.
      </Empty>
    );
  }
  if (candidates.length === 0 || (label !== '' && !labels.includes(label))) return <NotFound />;

  const workspace = checking.data?.workspaceId ?? candidates[0] ?? '';
  const version = skill.labels[label] ?? servedVersion(skill) ?? skill.version;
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
      <QueryResult query={checking}>
        {(check) => (
          <>
            <KeyNote />
            <InstallCard slug={skill.slug} check={check} workspace={workspace} label={label} version={version} />
            {check.obstacle ? (
              <Card title="curl, SDK and MCP">
                <Notice tone="warning">
                  {check.obstacle}, so there are no snippets: with your key a call runs {whatRunsInstead(check)}.
                </Notice>
              </Card>
            ) : (
              <Snippets skill={skill} workspace={workspace} label={label} version={version} />
            )}
          </>
        )}
      </QueryResult>
    </>
  );
}

function KeyNote() {
  const { me } = useSession();
  const remedy = me.isMember ? 'An admin can make one for you' : 'Only members have keys, and an admin can add you';
  return (
    <p className="muted">
      Set the environment variable <code>SKILLOG_KEY</code> to a key of your own, which also replaces{' '}
      <code>YOUR_KEY</code> for MCP. {canWrite(me) && me.isMember ? <Link to="/admin/keys">Make a key</Link> : remedy}.
      {me.keyId === null && ' To have an MCP client sign in as you do, leave its headers out.'}
    </p>
  );
}

interface Props {
  skill: Skill;
  workspace: string;
  label: string;
  version: number;
}

function Snippets({ skill: { id, slug }, workspace, label, version }: Props) {
  // The snippet uses the parameters of the version that it calls, which may not be the latest.
  const called = useVersion(id, version);
  return (
    <QueryResult query={called}>
      {(content) => {
        const params = exampleParamsOf(content);
        const snippets = snippetsFor({ slug, params, label: label || undefined }, location.origin, workspace);
        return (
          <>
            <ValuesToFillIn id={id} version={version} params={params} />
            {Object.entries(snippets).map(([title, text]) => (
              <Card key={title} title={title} actions={<CopyButton text={text} label={`Copy the ${title} snippet`} />}>
                <div className="padded">
                  <CodeBlock text={text} />
                </div>
              </Card>
            ))}
          </>
        );
      }}
    </QueryResult>
  );
}

/** No example fits every schema, so the server tries the snippets' values, and says what it would refuse. */
function ValuesToFillIn({ id, version, params }: { id: string; version: number; params: JsonObject }) {
  const { api } = useSession();
  async function findFaults(): Promise<string[]> {
    try {
      await api.skills.test(id, { version, params });
      return [];
    } catch (error) {
      if (isRefusal(error, 'invalid_params')) return messagesOf(error);
      throw error;
    }
  }
  const query = useQuery({ queryKey: ['snippet-faults', id, version], queryFn: findFaults, staleTime: 'static' });
  return (
    <QueryResult query={query}>
      {(faults) =>
        faults.length === 0 ? (
          <p className="muted">The snippets call version {version} with example values, and run as they are.</p>
        ) : (
          <Notice tone="warning">
            <p>The snippets call version {version}. Fill in these values before you run one:</p>
            {faults.map((fault) => (
              <p key={fault}>{fault}</p>
            ))}
          </Notice>
        )
      }
    </QueryResult>
  );
}
