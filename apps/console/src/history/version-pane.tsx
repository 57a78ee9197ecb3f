import type { Skill } from '#client';
import { setQuery, useQueryParams } from '../shell/navigation.js';
import { LabelBadges } from '../skills/badges.js';
import { useVersion } from '../skills/drafts.js';
import { Select } from '../ui/form.js';
import { Card } from '../ui/layout.js';
import { QueryResult } from '../ui/queries.js';
import { Time } from '../ui/text.js';
import { useDiff } from './breaking-notice.js';
import { Changes } from './changes.js';
import { VersionActions } from './version-actions.js';
import { VersionContent } from './version-content.js';

export function VersionPane({ skill, version, isEditable }: { skill: Skill; version: number; isEditable: boolean }) {
  return (
    <QueryResult query={useVersion(skill.id, version)}>
      {(shown) => (
        <>
          <Card
            title={`Version ${version}`}
            actions={
              isEditable ? <VersionActions skill={skill} shown={shown} /> : <LabelBadges labels={shown.labels} />
            }
          >
            <div className="padded stack">
              <div>
                {shown.note && <p>{shown.note}</p>}
                <p className="small muted">
                  {shown.actor} · <Time value={shown.time} />
                </p>
              </div>
              {skill.version > 1 && <Comparison skill={skill} to={version} />}
            </div>
          </Card>
          <VersionContent shown={shown} />
        </>
      )}
    </QueryResult>
  );
}

function Comparison({ skill, to }: { skill: Skill; to: number }) {
  const param = useQueryParams();
  const asked = Number(param('from')) || undefined;
  const query = useDiff(skill.id, asked, to);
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
