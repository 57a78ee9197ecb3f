import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { AuditEvent } from '#client';
import { useSession } from '../session/session.js';
import { setQuery, useQueryParams } from '../shell/navigation.js';
import { isOrdinal } from '../shell/ordinal.js';
import { DEBOUNCE_MS, Field, Input, SearchBox, useDebounced, useSlugSearch } from '../ui/form.js';
import { Empty } from '../ui/layout.js';
import { isRefusal, Paged, QueryResult } from '../ui/queries.js';
import { formatTime, Time } from '../ui/text.js';
import { describe } from './describe.js';
import { PastSkill } from './past-skill.js';

export function TimeTravel({ lastSeq }: { lastSeq: number }) {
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
  const point = usePoint(asOf);
  const event = point.data?.event;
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
        <Field
          label="After event"
          hint={event ? <EventSummary event={event} /> : point.data && `As of ${formatTime(point.data.asOf)}`}
        >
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
        <QueryResult query={point}>
          {(found) => (found ? <PastSkills asOf={found.asOf} /> : <NoSuchPoint />)}
        </QueryResult>
      </div>
    </>
  );
}

function PastSkills({ asOf }: { asOf: string }) {
  const { api } = useSession();
  const q = useSlugSearch('q');
  return (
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
  );
}

function NoSuchPoint() {
  const action = <button onClick={() => setQuery({ at: '' })}>Go to the latest event</button>;
  return (
    <Empty icon="search" title="Point in time not found" action={action}>
      The address names no event of this org, and no valid time.
    </Empty>
  );
}

function EventSummary({ event }: { event: AuditEvent }) {
  return (
    <>
      #{event.seq} · <Time value={event.time} /> · {event.actor} {describe(event)}
    </>
  );
}

/** Checks a `seq` or a time, and reads the event of a `seq`. The data is null if there is no such point. */
function usePoint(asOf: string) {
  const { api } = useSession();
  async function find(): Promise<{ asOf: string; event?: AuditEvent } | null> {
    if (isOrdinal(asOf)) {
      const [event] = (await api.events.list({ after: Number(asOf) - 1, pageSize: 1 }).page()).items;
      return event ? { asOf, event } : null;
    }
    if (!/^\d{4}-/.test(asOf)) return null;
    try {
      // Only the server knows which spellings of a time it takes.
      await api.skills.list({ asOf, pageSize: 1 }).page();
      // A "+" that was typed into the address arrives as a space.
      return { asOf: asOf.replace(' ', '+') };
    } catch (error) {
      if (isRefusal(error, 'invalid_request')) return null;
      throw error;
    }
  }
  return useQuery({ queryKey: ['moment', asOf], queryFn: find, placeholderData: keepPreviousData });
}
