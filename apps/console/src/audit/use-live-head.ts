import { useQuery, useQueryClient } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { useSession } from '../session/session.js';

/** The journal's head. While it is in use, each new event has it and the timeline read again. */
export function useLiveHead() {
  const { api } = useSession();
  const cache = useQueryClient();
  const head = useQuery({ queryKey: ['head'], queryFn: () => api.audit.head() });
  const [failure, setFailure] = useState<Error | null>(null);

  useEffect(() => {
    if (failure) return;
    const leaving = new AbortController();
    async function catchUp() {
      const { seq } = await cache.query({ queryKey: ['head'], queryFn: () => api.audit.head() });
      await cache.cancelQueries({ queryKey: ['events'] });
      await cache.invalidateQueries({ queryKey: ['events'] });
      return seq;
    }
    async function follow() {
      let shown = await catchUp();
      // A burst costs one reading, since the events that it already covers are passed over.
      for await (const { seq } of api.events.follow({ after: shown, signal: leaving.signal })) {
        if (seq > shown) shown = await catchUp();
      }
    }
    follow().catch((error: unknown) => setFailure(error as Error));
    return () => leaving.abort();
  }, [api, cache, failure]);

  return { head: head.data, failure, resume: () => setFailure(null) };
}
