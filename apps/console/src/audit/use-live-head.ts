import { useQuery, useQueryClient } from '@tanstack/react-query';
import type { AuditHead } from '#client';
import { useSession } from '../session/session.js';

const POLL_MS = 2000;
const PATIENCE_MS = 8000;
const HEAD = ['head'];

/**
 * Returns the head of the journal, and reads the timeline again when it moves. It polls, because a
 * stream would hold one of the six connections that all of a browser's tabs share.
 */
export function useLiveHead() {
  const { api } = useSession();
  const cache = useQueryClient();

  async function poll(): Promise<AuditHead> {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const head = await api.audit.head({ signal }).catch((error: unknown) => {
      throw signal.aborted ? new Error('The server does not answer.') : error;
    });
    const before = cache.getQueryState<AuditHead>(HEAD);
    if (before && before.errorUpdatedAt > before.dataUpdatedAt) {
      void cache.invalidateQueries({ predicate: ({ state, queryKey }) => !!state.error && queryKey[0] !== HEAD[0] });
    }
    if (head.hash !== before?.data?.hash) {
      // A read that is under way may be older than this head.
      await cache.cancelQueries({ queryKey: ['events'] });
      await cache.invalidateQueries({ queryKey: ['events'] });
    }
    return head;
  }
  // Without `gcTime`, the last visit's head would pass for a sign of life.
  return useQuery({ queryKey: HEAD, queryFn: poll, refetchInterval: POLL_MS, gcTime: 0 });
}
