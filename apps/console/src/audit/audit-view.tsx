import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { Link, useParams } from 'wouter';
import { useSession } from '../session/session.js';
import { collect, saveToDisk } from '../ui/download.js';
import { Icon } from '../ui/icon.js';
import { Loading, Notice, PageHeader } from '../ui/layout.js';
import { ErrorNotice } from '../ui/queries.js';
import { CopyButton } from '../ui/text.js';
import { TimeTravel } from './time-travel.js';
import { Timeline } from './timeline.js';
import './audit.css';

export default function AuditView() {
  const { api, me } = useSession();
  const isPast = useParams().tab === 'registry';
  const { head, failure, resume } = useLiveHead();
  const file = `${me.org}-audit.jsonl`;
  const exporting = useMutation({ mutationFn: async () => saveToDisk(file, await collect(api.audit.export())) });
  return (
    <>
      <PageHeader title="Audit" lead="Every change in the org, from its hash-chained journal.">
        <span className={failure ? 'badge danger' : 'badge success'}>{failure ? 'Not live' : '● Live'}</span>
        {head && (
          <span className="row small muted">
            Head <code>{head.hash.slice(0, 12)}</code>
            <CopyButton text={head.hash} label="Copy the head’s hash" />
          </span>
        )}
        <button disabled={exporting.isPending} onClick={() => exporting.mutate()}>
          <Icon name="download" />
          Export
        </button>
      </PageHeader>
      <ErrorNotice error={failure} onRetry={resume} />
      <ErrorNotice error={exporting.error} onRetry={() => exporting.mutate()} />
      {exporting.isSuccess && (
        <Notice tone="success">
          Exported. Check it offline with <code>skillog audit verify {file}</code>
        </Notice>
      )}
      <nav className="tabs" aria-label="Audit">
        <Link to="/audit" aria-current={!isPast && 'page'}>
          Timeline
        </Link>
        <Link to="/audit/registry" aria-current={isPast && 'page'}>
          Time travel
        </Link>
      </nav>
      {!isPast && <Timeline />}
      {isPast && (head ? <TimeTravel lastSeq={head.seq} /> : !failure && <Loading />)}
    </>
  );
}

/** Returns the head of the journal, and refetches it and the timeline when an event arrives. */
function useLiveHead() {
  const { api } = useSession();
  const cache = useQueryClient();
  const head = useQuery({ queryKey: ['head'], queryFn: () => api.audit.head() });
  const [failure, setFailure] = useState<Error | null>(null);

  useEffect(() => {
    if (failure) return;
    const unmounted = new AbortController();
    async function refresh() {
      const { seq } = await cache.query({ queryKey: ['head'], queryFn: () => api.audit.head() });
      await cache.cancelQueries({ queryKey: ['events'] });
      await cache.invalidateQueries({ queryKey: ['events'] });
      return seq;
    }
    async function watch() {
      let shown = await refresh();
      // Events that the last refetch already covered are skipped, so a burst costs one refetch.
      for await (const { seq } of api.events.follow({ after: shown, signal: unmounted.signal })) {
        if (seq > shown) shown = await refresh();
      }
    }
    watch().catch((error: unknown) => setFailure(error as Error));
    return () => unmounted.abort();
  }, [api, cache, failure]);

  return { head: head.data, failure, resume: () => setFailure(null) };
}
