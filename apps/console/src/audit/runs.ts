import type { AuditEvent, EventFilter, ListOptions, Page, SkillogClient } from '#client';

/** An upload stores its files as thousands of these events. */
const PART = 'FilePartStored';

const LARGEST_PAGE = 1000;
/** A run that takes more requests than this goes on in the next page. */
const MAX_REQUESTS = 30;

/** One row of the timeline: an event, or the parts of files that one actor stored in a row, newest first. */
export type Run = [AuditEvent, ...AuditEvent[]];

/** Reads one page of the timeline, in which a run counts as one row. A filter for parts shows each alone. */
export async function pageOfRuns(
  api: SkillogClient,
  filter: EventFilter,
  { pageSize = LARGEST_PAGE, cursor }: ListOptions,
): Promise<Page<Run>> {
  const runs: Run[] = [];
  const isFolded = ({ type }: AuditEvent) => type === PART && filter.type !== PART;
  for (let request = 1; ; request++) {
    const options = { ...filter, cursor, pageSize: request === 1 ? pageSize : LARGEST_PAGE };
    const { items, next } = await api.events.list({ ...options, order: 'desc' }).page();
    for (const event of items) {
      const run = runs.at(-1);
      if (run && isFolded(event) && isFolded(run[0]) && run[0].actor === event.actor) run.push(event);
      // The cursor of this list is the `seq` of the last event that was shown.
      else if (runs.length === pageSize) return { items: runs, next: String(run?.at(-1)?.seq) };
      else runs.push([event]);
    }
    const isFull = runs.length === pageSize && !items.slice(-1).some(isFolded);
    if (next === null || isFull || request === MAX_REQUESTS) return { items: runs, next };
    cursor = next;
  }
}
