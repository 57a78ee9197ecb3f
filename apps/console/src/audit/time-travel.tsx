import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { Link } from 'wouter';
import type { Skill } from '#client';
import { useSession } from '../session/session.js';
import { setQuery, useQueryParams } from '../shell/navigation.js';
import { LabelBadges, ScopeBadge } from '../skills/badges.js';
import { DEBOUNCE_MS, Field, Input, SearchBox, useDebounced } from '../ui/form.js';
import { Empty } from '../ui/layout.js';
import { Paged } from '../ui/queries.js';
import { CodeBlock, Time } from '../ui/text.js';
import { describe } from './describe.js';

export function TimeTravel({ lastSeq }: { lastSeq: number }) {
  const { api } = useSession();
  const query = useQueryParams();
  const [localTime, setLocalTime] = useState('');
  const latest = useDebounced(String(lastSeq));
  const asOf = query('at') || latest;
  // Browsers throttle URL changes, so the slider's value reaches the URL only after a pause.
  const [chosen, choose] = useState<string | null>(null);
  useEffect(() => {
    if (chosen === null) return;
    const timer = setTimeout(() => {
      setQuery({ at: chosen });
      choose(null);
    }, DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [chosen]);
  const at = chosen ?? query('at');
  const q = useDebounced(query('q').trim()) || undefined;
  function travelTo(time: string) {
    setLocalTime(time);
    choose(Number.isNaN(Date.parse(time)) ? '' : new Date(time).toISOString());
  }
  function slideTo(seq: string) {
    setLocalTime('');
    choose(seq);
  }
  return (
    <>
      <div className="card padded travel">
        <Field label="After event" hint={Number(asOf) > 0 ? <EventSummary seq={Number(asOf)} /> : `As of ${asOf}`}>
          <Input type="range" min={1} max={lastSeq} value={Number(at) || lastSeq} onChange={slideTo} />
        </Field>
        <Field label="Or at a time">
          <Input type="datetime-local" step={1} value={localTime} onChange={travelTo} />
        </Field>
      </div>
      <div className="card">
        <div className="toolbar row" role="search">
          <SearchBox name="q" label="Search skills" placeholder="Search the skills of that moment…" />
        </div>
        <Paged
          name={['past', asOf, q]}
          list={(page) => api.skills.list({ asOf, q, ...page })}
          empty={
            <Empty icon="clock" title="No skill matches">
              None was in the registry at that point.
            </Empty>
          }
        >
          {(skills) => (
            <ul className="entries" aria-label="Skills">
              {skills.map((skill) => (
                <PastSkill key={skill.id} skill={skill} />
              ))}
            </ul>
          )}
        </Paged>
      </div>
    </>
  );
}

function EventSummary({ seq }: { seq: number }) {
  const { api } = useSession();
  const queryFn = () => api.events.list({ after: seq - 1, pageSize: 1 }).page();
  const event = useQuery({ queryKey: ['moment', seq], queryFn, placeholderData: keepPreviousData }).data?.items[0];
  return event ? (
    <>
      #{event.seq} · <Time value={event.time} /> · {event.actor} {describe(event)}
    </>
  ) : (
    `#${seq}`
  );
}

function PastSkill({ skill }: { skill: Skill }) {
  const { id, slug, version, origin, description, template, enabled, erased } = skill;
  return (
    <li>
      <details>
        <summary className="row">
          <span className="slug">/{slug}</span>
          <span className="grow muted clipped">{description}</span>
          <LabelBadges labels={skill.labels} />
          {!enabled && <span className="badge warning">disabled</span>}
          <ScopeBadge skill={skill} />
          <span className="small muted when">
            {origin} · v{version}
          </span>
        </summary>
        <div className="stack tight">
          {template === '' ? (
            <p className="muted">{erased ? 'Its text has been erased.' : 'It has no template.'}</p>
          ) : (
            <CodeBlock text={template} />
          )}
          {origin !== 'builtin' && <Link to={`/skills/${id}/versions/${version}`}>Open version {version}</Link>}
        </div>
      </details>
    </li>
  );
}
