import { useState } from 'react';
import { Link } from 'wouter';
import { useSession } from '../session/session.js';
import { navigate, setQuery, useQueryParams } from '../shell/navigation.js';
import { Filter, SearchBox, useSearchText, useSlugSearch } from '../ui/form.js';
import { Empty } from '../ui/layout.js';
import { Paged } from '../ui/queries.js';
import { CodeBlock, Time } from '../ui/text.js';
import { describeRun, EVENT_TYPES } from './describe.js';
import { pageOfRuns, type Run } from './runs.js';

const SKILL_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

export function Timeline() {
  const { api } = useSession();
  const query = useQueryParams();
  const skill = useSlugSearch('skill');
  const filter = {
    actor: useSearchText('actor'),
    ...(skill && SKILL_ID.test(skill) ? { skillId: skill } : { q: skill }),
    type: query('type') || undefined,
  };
  // A type that only the address names is listed too, so that the menu shows what is filtered by.
  const types = [...new Set([...EVENT_TYPES, filter.type ?? []].flat())];
  const empty = (
    <Empty
      icon="search"
      title="No event matches"
      action={<button onClick={() => navigate('/audit')}>Clear the filters</button>}
    >
      An actor is a whole user id, and its letter case counts. A skill is found by any part of its slug.
    </Empty>
  );
  return (
    <div className="card">
      <div className="toolbar row" role="search">
        <SearchBox name="actor" label="Actor" placeholder="Actor’s user id" />
        <SearchBox name="skill" label="Skill slug or id" placeholder="Skill’s slug or id" />
        <Filter name="type" label="Event type" all="All events" options={types} />
      </div>
      <Paged name={['events', filter]} list={(page) => ({ page: () => pageOfRuns(api, filter, page) })} empty={empty}>
        {(runs) => (
          <ol className="entries" aria-label="Events">
            {runs.map((run) => (
              <Entry key={run.at(-1)?.seq} run={run} />
            ))}
          </ol>
        )}
      </Paged>
    </div>
  );
}

function toneOf(type: string): string {
  if (/Tombstoned|Removed|Revoked|Dropped|Erased/.test(type)) return 'danger';
  if (/Unmasked|Dlp/.test(type)) return 'warning';
  return /Created|Restored/.test(type) ? 'success' : 'info';
}

function Entry({ run }: { run: Run }) {
  const [event] = run;
  const [isOpen, setOpen] = useState(false);
  const { seq, type, time, actor, data } = event;
  const skillId = typeof data.skillId === 'string' ? data.skillId : undefined;
  return (
    <li>
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary className="row">
          <span className="mono muted seq">#{seq}</span>
          <span className="grow">
            <strong>{actor}</strong> {describeRun(run)}
          </span>
          <span className={`badge ${toneOf(type)}`}>{type}</span>
          <span className="small muted when">
            <Time value={time} />
          </span>
        </summary>
        {isOpen && (
          <div className="stack tight">
            <div className="row">
              <Link className="button" to={`/audit/registry?at=${seq}`}>
                The registry at this point
              </Link>
              {skillId && (
                <Link className="button" to={`/skills/${skillId}/versions/${Number(data.version) || ''}`}>
                  Open the skill
                </Link>
              )}
              {skillId && <button onClick={() => setQuery({ skill: skillId })}>Only this skill</button>}
              <button onClick={() => setQuery({ actor })}>Only this actor</button>
              {run.length > 1 && <button onClick={() => setQuery({ type })}>Show each part</button>}
            </div>
            {run.length > 1 && (
              <p className="muted">
                These are the events from #{run.at(-1)?.seq} to #{seq}. The last is:
              </p>
            )}
            <CodeBlock text={JSON.stringify(event, null, 2)} />
          </div>
        )}
      </details>
    </li>
  );
}
