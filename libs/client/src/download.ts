import { SkillogConnectionError } from './errors.js';

/** Yields an answer's body in pieces. Only waiting for the server counts against `timeoutMs`. */
export async function* chunksOf(
  body: ReadableStream<Uint8Array>,
  timeoutMs: number,
  signal: AbortSignal | undefined,
): AsyncGenerator<Uint8Array> {
  const reader = body.getReader();
  const cancel = () => void reader.cancel().catch(() => undefined);
  let failure: SkillogConnectionError | undefined;
  const stalled = () => {
    failure = new SkillogConnectionError('timeout', `The download stood still for ${timeoutMs / 1000} s.`);
    cancel();
  };
  const broken = (cause: unknown) => {
    failure ??= new SkillogConnectionError('lost', 'The download broke off before its end.', undefined, { cause });
  };

  signal?.addEventListener('abort', cancel);
  try {
    for (;;) {
      signal?.throwIfAborted();
      const timer = setTimeout(stalled, timeoutMs);
      const read = await reader.read().catch(broken);
      clearTimeout(timer);
      signal?.throwIfAborted();
      if (failure) throw failure;
      if (!read || read.done) return;
      yield read.value;
    }
  } finally {
    signal?.removeEventListener('abort', cancel);
    cancel();
  }
}
