import { useState } from 'react';
import { Link } from 'wouter';
import type { Skill } from '#client';
import { navigate, setQuery, useQueryParams } from '../shell/navigation.js';
import { isOrdinal } from '../shell/ordinal.js';
import { useVersion } from '../skills/drafts.js';
import { Select } from '../ui/form.js';
import { Card, Empty, Notice } from '../ui/layout.js';
import { isRefusal, QueryResult } from '../ui/queries.js';
import { Time } from '../ui/text.js';
import { useDiff } from './breaking-notice.js';
import { Changes } from './changes.js';
import { type Outcome, OutcomeNotice } from './outcome.js';
import { VersionActions } from './version-actions.js';
import { VersionContent } from './version-content.js';

export function VersionPane({ skill, version, isDeleted }: { skill: Skill; version: number; isDeleted: boolean }) {
  const query = useVersion(skill.id, version);
  const [outcome, setOutcome] = useState<Outcome>();
  const [lastVersion, setLastVersion] = useState(version);
  if (lastVersion !== version) {
    setLastVersion(version);
    if (outcome?.version !== version) setOutcome(undefined);
  }
  function show(outcome: Outcome) {
    if (outcome.version !== version) navigate(`/skills/${skill.id}/versions/${outcome.version}`);
    setOutcome(outcome);
  }
  if (query.data === undefined && isRefusal(query.error, 'not_found')) return <NoSuchVersion skill={skill} />;
  if (isRefusal(query.error, 'erased')) return <Notice tone="info">{query.error.message}</Notice>;
  return (
    <>
      {outcome?.version === version && <OutcomeNotice outcome={outcome} />}
      <QueryResult key={version} query={query}>
        {(shown) => (
          <>
            <Card
              title={`Version ${version}`}
              actions={!isDeleted && <VersionActions skill={skill} shown={shown} onDone={show} />}
            >
              <div className="padded stack">
                <div>
                  {shown.note && <p>{shown.note}</p>}
                  <p className="small muted">
                    {shown.actor} · <Time value={shown.time} />
                  </p>
                </div>
                <Comparison skill={skill} to={version} />
              </div>
            </Card>
            <VersionContent shown={shown} />
          </>
        )}
      </QueryResult>
    </>
  );
}

function NoSuchVersion({ skill }: { skill: Skill }) {
  const action = (
    <Link className="button" to={`/skills/${skill.id}/versions/${skill.version}`}>
      Open version {skill.version}
    </Link>
  );
  return (
    <div className="card">
      <Empty icon="search" title="Version not found" action={action}>
        /{skill.slug} has no such version, or it is a draft that only its editors can see.
      </Empty>
    </div>
  );
}

function Comparison({ skill, to }: { skill: Skill; to: number }) {
  const asked = useQueryParams()('from');
  const isKnown = asked === '' || (isOrdinal(asked) && Number(asked) <= skill.version);
  const query = useDiff(skill.id, Number(asked) || undefined, to, isKnown && skill.version > 1);
  if (isKnown && skill.version === 1) return null;
  const from = asked || String(query.data?.from ?? Math.max(1, to - 1));
  const versions = Array.from({ length: skill.version }, (_, index) => skill.version - index);
  const options = versions.map((n) => [String(n), `v${n}`] as const);
  return (
    <>
      <label className="row">
        Compare with
        <Select
          value={from}
          options={isKnown ? options : [[from, 'Choose…'], ...options]}
          onChange={(from) => setQuery({ from })}
        />
      </label>
      {!isKnown ? (
        <Notice tone="warning">The version to compare with was not found.</Notice>
      ) : from === String(to) ? (
        <p className="muted">Choose another version to see what differs.</p>
      ) : (
        <QueryResult query={query}>{(diff) => <Changes diff={diff} live={skill.labels.live} />}</QueryResult>
      )}
    </>
  );
}
