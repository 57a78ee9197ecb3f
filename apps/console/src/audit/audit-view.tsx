import { useMutation } from '@tanstack/react-query';
import { Link, useParams } from 'wouter';
import { useSession } from '../session/session.js';
import { collect, saveToDisk } from '../ui/download.js';
import { Icon } from '../ui/icon.js';
import { Loading, NotFound, Notice, PageHeader } from '../ui/layout.js';
import { ErrorNotice } from '../ui/queries.js';
import { CopyButton } from '../ui/text.js';
import { TimeTravel } from './time-travel.js';
import { Timeline } from './timeline.js';
import { useLiveHead } from './use-live-head.js';
import './audit.css';

export default function AuditView() {
  const { tab } = useParams();
  return tab === undefined || tab === 'registry' ? <Audit isPast={tab === 'registry'} /> : <NotFound />;
}

function Audit({ isPast }: { isPast: boolean }) {
  const { api, me } = useSession();
  const { data: head, error: failure, isFetched, isSuccess: isLive, refetch } = useLiveHead();
  const file = `${me.org}-audit.jsonl`;
  const exporting = useMutation({ mutationFn: async () => saveToDisk(file, await collect(api.audit.export())) });
  return (
    <>
      <PageHeader title="Audit" lead="Every change in the org, from its hash-chained journal.">
        <span role="status">
          {isFetched && (
            <span className={`badge ${isLive ? 'success' : 'danger'}`}>{isLive ? '● Live' : 'Not live'}</span>
          )}
        </span>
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
      <ErrorNotice error={failure} onRetry={() => void refetch()} />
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
