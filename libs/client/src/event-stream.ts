import { attempt, type Outcome } from './attempt.js';
import { chunksOf } from './download.js';
import { SkillogError } from './errors.js';
import { pause, retrying, type RetryOptions } from './retrying.js';

/** The server sends a comment every 15 seconds, so a connection silent for this long is dead. */
const SILENCE_MS = 45_000;
const REOPEN_MS = 500;
const EVENT_STREAM = 'text/event-stream';

export interface StreamRequest {
  url: URL;
  headers: Headers;
  /** Puts the current key or token into the headers. */
  withKey: (headers: Headers) => Promise<Headers>;
  timeoutMs: number;
  signal: AbortSignal | undefined;
}

/**
 * The messages of a stream of server-sent events, over as many connections as it takes. The first
 * connection fails as any request does. After that, only the signal (quietly) or a 4xx other than
 * 429 (by throwing) ends it.
 */
export async function* streamEvents<T>(request: StreamRequest, options: RetryOptions): AsyncGenerator<T, void> {
  const { headers, signal } = request;
  headers.set('Accept', EVENT_STREAM);
  for (let hasOpened = false; !signal?.aborted;) {
    try {
      const { body } = await retrying(() => open(request, EVENT_STREAM), options, { signal });
      hasOpened = true;
      for await (const { id, data } of messagesOf(body as ReadableStream<Uint8Array>, signal)) {
        if (signal?.aborted) return;
        const item = JSON.parse(data) as T;
        headers.set('Last-Event-ID', id);
        yield item;
      }
    } catch (error) {
      if (signal?.aborted) return;
      if (!hasOpened || (error instanceof SkillogError && error.status < 500 && error.status !== 429)) throw error;
    }
    await pause(REOPEN_MS * (0.5 + Math.random()), signal);
  }
}

/** Opens a stream of this media type, and returns its body unread. */
export async function open(
  { url, headers, withKey, timeoutMs, signal }: StreamRequest,
  type: string,
): Promise<Outcome> {
  const outcome = await attempt(url, { headers: await withKey(headers), signal }, timeoutMs, type);
  if (outcome.kind !== 'answered' || outcome.body instanceof ReadableStream) return outcome;
  return { kind: 'unexpected_answer', message: `${url.origin}${url.pathname} did not answer with a stream.` };
}

/**
 * Parses server-sent events as Skillog writes them. A message that is cut short is dropped, and
 * comes again after the reconnect.
 */
async function* messagesOf(body: ReadableStream<Uint8Array>, signal: AbortSignal | undefined) {
  const decoder = new TextDecoder();
  let unfinished = '';
  for await (const chunk of chunksOf(body, SILENCE_MS, signal)) {
    const blocks = (unfinished + decoder.decode(chunk, { stream: true })).split('\n\n');
    unfinished = blocks.pop() ?? '';
    for (const block of blocks) {
      const [, id, data] = /^id: ([^\n]*)\ndata: ([^\n]*)$/.exec(block) ?? [];
      if (id !== undefined && data !== undefined) yield { id, data };
    }
  }
}
