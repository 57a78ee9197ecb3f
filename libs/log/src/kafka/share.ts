import { setImmediate } from 'node:timers/promises';

/**
 * Runs one `query` at a time. Calls that arrive while it runs share the next run, never the current one, so every
 * caller gets an answer that was asked for after its call. A run starts at the end of a turn of the event loop, so
 * that all the requests which were read in it share one.
 */
export function share<T>(query: () => Promise<T>): () => Promise<T> {
  let current: Promise<unknown> = Promise.resolve();
  let next: Promise<T> | undefined;
  const start = async () => {
    await setImmediate();
    next = undefined;
    return query();
  };
  return () => {
    if (!next) current = next = current.then(start, start);
    return next;
  };
}
