import { useMutation } from '@tanstack/react-query';
import { useSession } from '../session/session.js';
import { useAddress } from '../shell/navigation.js';
import { Failure } from '../ui/failure.js';
import { PageHead } from '../ui/headings.js';
import { Icon } from '../ui/icon.js';
import { Link } from '../ui/link.js';
import { Loading, Notice } from '../ui/states.js';
import { CopyButton } from '../ui/text.js';
import { TimeTravel } from './time-travel.js';
import { Timeline } from './timeline.js';
import { useLiveHead } from './use-live-head.js';
import './audit.css';

async function download(name: string, chunks: AsyncIterable<Uint8Array>): Promise<void> {
  const parts: BlobPart[] = [];
  for await (const chunk of chunks) parts.push(chunk as Uint8Array<ArrayBuffer>);
  const href = URL.createObjectURL(new Blob(parts, { type: 'application/jsonl' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

export default function AuditView() {
  const { api, me } = useSession();
  const isPast = useAddress().segments[1] === 'registry';
  const { head, failure, resume } = useLiveHead();
  const file = `${me.org}-audit.jsonl`;
  const exporting = useMutation({ mutationFn: () => download(file, api.audit.export()) });
  return (
    <>
      <PageHead title="Audit" lead="Every change in the org, from its hash-chained journal.">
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
      </PageHead>
      <Failure error={failure} onRetry={resume} />
      <Failure error={exporting.error} onRetry={() => exporting.mutate()} />
      {exporting.isSuccess && (
        <Notice tone="success">
          Exported. Check it offline with <code>skillog audit verify {file}</code>
        </Notice>
      )}
      <nav className="tabs" aria-label="Audit">
        <Link to="/audit" isCurrent={!isPast}>
          Timeline
        </Link>
        <Link to="/audit/registry" isCurrent={isPast}>
          Time travel
        </Link>
      </nav>
      {!isPast && <Timeline />}
      {isPast && (head ? <TimeTravel lastSeq={head.seq} /> : !failure && <Loading />)}
    </>
  );
}
