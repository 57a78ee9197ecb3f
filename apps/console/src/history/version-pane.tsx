import { useQuery } from '@tanstack/react-query';
import type { Skill } from '#client';
import { TemplateEditor } from '../editor/template-editor.js';
import { VersionFiles } from '../files/file-browser.js';
import { FrontMatterCard } from '../files/front-matter.js';
import { useSession } from '../session/session.js';
import { setQuery, useQueryParams } from '../shell/navigation.js';
import { LabelBadges } from '../skills/badges.js';
import { Select } from '../ui/form.js';
import { Card } from '../ui/layout.js';
import { QueryResult } from '../ui/queries.js';
import { CodeBlock, CopyButton, Time } from '../ui/text.js';
import { Changes } from './changes.js';
import { VersionActions } from './version-actions.js';

export function VersionPane({ skill, version, isEditable }: { skill: Skill; version: number; isEditable: boolean }) {
  const { api } = useSession();
  const query = useQuery({
    queryKey: ['version', skill.id, version],
    queryFn: () => api.versions.get(skill.id, version),
  });
  return (
    <QueryResult query={query}>
      {(shown) => {
        const { actor, time, note, labels, name, description, template, inputSchema, defaultParams, strict, tags } =
          shown;
        return (
          <>
            <Card
              title={`Version ${version}`}
              actions={
                isEditable ? <VersionActions skill={skill} version={version} /> : <LabelBadges labels={labels} />
              }
            >
              <div className="padded stack">
                <div>
                  {note && <p>{note}</p>}
                  <p className="small muted">
                    {actor} · <Time value={time} />
                  </p>
                </div>
                {skill.version > 1 && <Comparison skill={skill} to={version} />}
              </div>
            </Card>
            <Card title="Template" actions={<CopyButton text={template} label="Copy the template" />}>
              <TemplateEditor text={template} />
            </Card>
            <FrontMatterCard skill={shown} />
            <VersionFiles skill={shown} />
            <details className="card padded">
              <summary>The other fields of this version</summary>
              <CodeBlock
                text={JSON.stringify({ name, description, tags, inputSchema, defaultParams, strict }, null, 2)}
              />
            </details>
          </>
        );
      }}
    </QueryResult>
  );
}

function Comparison({ skill, to }: { skill: Skill; to: number }) {
  const { api } = useSession();
  const param = useQueryParams();
  const asked = Number(param('from')) || undefined;
  const query = useQuery({
    queryKey: ['diff', skill.id, asked, to],
    queryFn: () => api.versions.diff(skill.id, { from: asked, to }),
  });
  const from = asked ?? query.data?.from ?? Math.max(1, to - 1);
  const versions = Array.from({ length: skill.version }, (_, index) => skill.version - index);
  return (
    <>
      <label className="row">
        Compare with
        <Select
          value={String(from)}
          options={versions.map((n) => [String(n), `v${n}`] as const)}
          onChange={(from) => setQuery({ from })}
        />
      </label>
      {from === to ? (
        <p className="muted">Choose another version to see what differs.</p>
      ) : (
        <QueryResult query={query}>{(diff) => <Changes diff={diff} />}</QueryResult>
      )}
    </>
  );
}
