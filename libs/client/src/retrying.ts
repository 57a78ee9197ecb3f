import type { Failure, Outcome } from './attempt.js';
import { SkillogConnectionError, SkillogError } from './errors.js';
import type { ClientOptions, WriteOptions } from './options.js';

const DEFAULT_RETRIES = 4;
const DEFAULT_MAX_WAIT_MS = 120_000;
const FIRST_BACKOFF_MS = 200;
const LONGEST_BACKOFF_MS = 5_000;

export type RetryOptions = Pick<ClientOptions, 'retries' | 'maxWaitMs' | 'onRetry'>;

/** Repeats a request until it is answered, refused for good, or out of retries or time. */
export async function retrying(
  send: () => Promise<Outcome>,
  { retries = DEFAULT_RETRIES, maxWaitMs = DEFAULT_MAX_WAIT_MS, onRetry }: RetryOptions,
  { idempotencyKey, signal }: WriteOptions,
): Promise<Exclude<Outcome, Failure>> {
  let inDoubt = false;
  for (let attempts = 0, waitedMs = 0; ; attempts++) {
    const outcome = await send();
    if (outcome.kind === 'answered') return outcome;

    inDoubt = leavesDoubt(outcome, inDoubt);
    const error = errorOf(outcome, inDoubt ? idempotencyKey : undefined);
    const waitMs = Math.max(outcome.retryAfterMs ?? 0, backoffMs(attempts));
    const worthRetrying = isRateLimit(outcome) || (isTransient(outcome, attempts) && retries-- > 0);
    waitedMs += waitMs;
    if (!worthRetrying || waitedMs > maxWaitMs) throw error;

    onRetry?.({ error, waitMs });
    await pause(waitMs, signal);
  }
}

const isRateLimit = (failure: Failure) => failure.kind === 'refused' && failure.problem.status === 429;

function isTransient(failure: Failure, earlierAttempts: number): boolean {
  // A broken journal stays broken until an operator acts.
  if (failure.kind === 'refused') return failure.problem.status === 503 && failure.problem.code !== 'journal_broken';
  // An unreachable server is restarting if an earlier attempt reached it, or else a wrong address.
  if (failure.kind === 'unreachable') return earlierAttempts > 0;
  return failure.kind === 'lost';
}

/** Whether a write may have been applied, given what was known before this failure. */
function leavesDoubt(failure: Failure, before: boolean): boolean {
  if (failure.kind === 'refused') {
    const { code, status } = failure.problem;
    return code === 'outcome_unknown' || code === 'internal_error' || (before && (status === 429 || status === 503));
  }
  return before || failure.kind === 'lost' || failure.kind === 'timeout';
}

function errorOf(failure: Failure, pendingKey: string | undefined): SkillogError | SkillogConnectionError {
  if (failure.kind === 'refused') return new SkillogError(failure.problem, pendingKey);
  return new SkillogConnectionError(failure.kind, failure.message, pendingKey, { cause: failure.cause });
}

/** With jitter, so that clients which failed together do not return together. */
function backoffMs(earlierAttempts: number): number {
  const ceiling = Math.min(FIRST_BACKOFF_MS * 2 ** earlierAttempts, LONGEST_BACKOFF_MS);
  return Math.round(ceiling * (0.5 + Math.random() / 2));
}

/** Waits, but resolves early if the signal aborts. The next attempt then reports the abort. */
export function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, signal?.aborted ? 0 : ms);
    signal?.addEventListener('abort', end);
  });
}
