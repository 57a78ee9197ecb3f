import type { ErrorCode, Problem } from '#api';

/** The server said no. Branch on `code`, which is stable; the message is for people. */
export class SkillogError extends Error {
  override readonly name = 'SkillogError';
  readonly code: ErrorCode;
  readonly status: number;

  constructor(
    readonly problem: Problem,
    /** Set if a write may have been applied anyway. Resend it with this key to find out. */
    readonly pendingKey?: string,
  ) {
    super(problem.detail);
    this.code = problem.code;
    this.status = problem.status;
  }
}

/**
 * - `unreachable`: no connection was made, as when it is refused or the host is unknown.
 * - `lost`: the connection broke, or a proxy could not get an answer.
 * - `timeout`: no whole answer came in time.
 * - `unexpected_answer`: something answered, but not as Skillog does.
 */
export type ConnectionFault = 'unreachable' | 'lost' | 'timeout' | 'unexpected_answer';

/** No answer from Skillog arrived. */
export class SkillogConnectionError extends Error {
  override readonly name = 'SkillogConnectionError';

  constructor(
    readonly code: ConnectionFault,
    message: string,
    /** Set if a write may have been applied anyway. Resend it with this key to find out. */
    readonly pendingKey?: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}
