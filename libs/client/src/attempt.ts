import type { Problem } from '#api';
import type { ConnectionFault } from './errors.js';

export type Failure =
  | { kind: 'refused'; problem: Problem; retryAfterMs: number }
  | { kind: ConnectionFault; message: string; retryAfterMs?: number; cause?: unknown };

export type Outcome = { kind: 'answered'; body: unknown; headers: Headers } | Failure;

/** How Node reports a connection that broke after it was made. */
const BROKEN = new Set(['ECONNRESET', 'EPIPE', 'ETIMEDOUT', 'UND_ERR_SOCKET', 'UND_ERR_RES_CONTENT_LENGTH_MISMATCH']);
const PROXY_STATUSES = new Set([429, 502, 503, 504]);

/**
 * Sends a request once. It rejects only when the caller's own signal ends it. A success of the type
 * `streamType` is answered as soon as its headers are here, with its body unread.
 */
export async function attempt(url: URL, init: RequestInit, timeoutMs: number, streamType?: string): Promise<Outcome> {
  const { signal } = init;
  signal?.throwIfAborted();
  const controller = new AbortController();
  const abort = () => controller.abort();
  const timer = setTimeout(abort, timeoutMs);
  signal?.addEventListener('abort', abort);
  try {
    // Obeying a redirect could send the body elsewhere, or turn a write into a successful read.
    const response = await fetch(url, { ...init, redirect: 'manual', signal: controller.signal });
    const { ok, body, headers } = response;
    if (ok && streamType && headers.get('Content-Type')?.startsWith(streamType))
      return { kind: 'answered', body, headers };
    return outcomeOf(url, response, await response.text());
  } catch (error) {
    signal?.throwIfAborted();
    if (!controller.signal.aborted) return networkFailure(url, error);
    return { kind: 'timeout', message: `${url.origin} did not answer within ${timeoutMs / 1000} s.` };
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  }
}

function outcomeOf(url: URL, { ok, status, headers }: Response, text: string): Outcome {
  const body = jsonObject(text);
  if (ok && (body || status === 204)) return { kind: 'answered', body, headers };
  const retryAfterMs = retryAfter(headers.get('Retry-After') ?? '');
  if (body && isProblem(body)) return { kind: 'refused', problem: body, retryAfterMs };
  if (PROXY_STATUSES.has(status)) {
    return { kind: 'lost', message: `A proxy at ${url.origin} answered HTTP ${status}.`, retryAfterMs };
  }
  const location = headers.get('Location');
  const what = location === null ? 'not as Skillog does' : `a redirect to ${location}`;
  return { kind: 'unexpected_answer', message: `${url.origin}${url.pathname} answered HTTP ${status}, ${what}.` };
}

function networkFailure(url: URL, error: unknown): Failure {
  // A browser gives no cause, so there every failure counts as a lost connection.
  const cause: (Error & { code?: string }) | undefined =
    error instanceof Error && error.cause instanceof Error ? error.cause : undefined;
  if (!cause || BROKEN.has(cause.code ?? '')) {
    return { kind: 'lost', message: `The connection to ${url.origin} was lost.`, cause: error };
  }
  return { kind: 'unreachable', message: `Cannot reach ${url.origin} (${cause.code ?? cause.message}).`, cause: error };
}

function jsonObject(text: string): object | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null ? value : undefined;
  } catch {
    return undefined;
  }
}

function isProblem(body: Partial<Record<keyof Problem, unknown>>): body is Problem {
  return typeof body.code === 'string' && typeof body.detail === 'string' && typeof body.status === 'number';
}

/** The header holds seconds or a date. */
function retryAfter(header: string): number {
  const ms = /^\d+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now();
  return ms > 0 ? ms : 0;
}
