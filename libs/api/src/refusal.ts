import { type Static, Type } from '@sinclair/typebox';

export type ErrorCode =
  | 'invalid_request'
  | 'reserved_slug'
  | 'undeclared_placeholder'
  | 'forbidden_marker'
  | 'invalid_schema'
  | 'invalid_params'
  | 'read_only_skill'
  | 'secret_in_template'
  | 'unauthenticated'
  | 'quota_exceeded'
  | 'forbidden'
  | 'not_found'
  | 'method_not_allowed'
  | 'slug_taken'
  | 'already_exists'
  | 'last_admin'
  | 'in_use'
  | 'review_required'
  | 'review_closed'
  | 'erased'
  | 'resync'
  | 'version_conflict'
  | 'too_large'
  | 'over_budget'
  | 'dlp_blocked'
  | 'idempotency_mismatch'
  | 'rate_limited'
  | 'internal_error'
  | 'unavailable'
  | 'outcome_unknown'
  | 'journal_broken';

export const Fault = Type.Object({
  path: Type.String({ description: 'The field or parameter, as in `template` or `rows[0].to`; empty for the whole' }),
  message: Type.String(),
  line: Type.Optional(Type.Integer({ description: 'The line within that field, from 1' })),
});
export type Fault = Static<typeof Fault>;

export const Warning = Type.Object({
  code: Type.String(),
  message: Type.String(),
  path: Type.Optional(Type.String()),
  line: Type.Optional(Type.Integer()),
});
export type Warning = Static<typeof Warning>;

/** RFC 9457 problem details. Each optional field's description names the codes that have it. */
export const Problem = Type.Object({
  type: Type.String(),
  title: Type.String(),
  status: Type.Integer(),
  code: Type.Unsafe<ErrorCode>(Type.String()),
  detail: Type.String(),
  errors: Type.Optional(Type.Array(Fault, { description: 'Every 400' })),
  feature: Type.Optional(Type.String({ description: 'quota_exceeded' })),
  tier: Type.Optional(Type.String({ description: 'quota_exceeded' })),
  limit: Type.Optional(Type.Integer({ description: 'quota_exceeded' })),
  current: Type.Optional(Type.Integer({ description: 'quota_exceeded' })),
  deletable: Type.Optional(
    Type.Array(Type.Object({ id: Type.String(), slug: Type.String() }), { description: 'quota_exceeded' }),
  ),
  currentVersion: Type.Optional(Type.Integer({ description: 'version_conflict' })),
  tokens: Type.Optional(Type.Integer({ description: 'over_budget' })),
  budgetTokens: Type.Optional(Type.Integer({ description: 'over_budget' })),
  types: Type.Optional(Type.Array(Type.String(), { description: 'dlp_blocked' })),
  retryAfter: Type.Optional(Type.Integer({ description: 'Every 429 and 503: seconds, as in Retry-After' })),
});
export type Problem = Static<typeof Problem>;

/** The fields that RFC 9457 calls extension members, but for `code`. */
export type ProblemExtensions = Omit<Problem, 'type' | 'title' | 'status' | 'code' | 'detail'>;

/**
 * An error that a request is expected to meet at times, such as a taken slug. The caller reads its
 * message, which says what to do and never holds a parameter's value.
 */
export class Refusal extends Error {
  constructor(
    readonly code: ErrorCode,
    detail: string,
    readonly extensions: ProblemExtensions = {},
  ) {
    super(detail);
  }
}

/** A refusal with a list of faults. Its message repeats them, for clients that show only it. */
export function refusalOf(code: ErrorCode, errors: Fault[]): Refusal {
  const sentences = errors.map(({ path, message, line }) => {
    const place = line === undefined ? path : `${path}, line ${line}`;
    return place === '' ? message : `${place}: ${message}`;
  });
  return new Refusal(code, sentences.join('; '), { errors });
}

/** Refuses a request for one fault. `path` names the field, or is empty for the whole request. */
export const invalidRequest = (path: string, message: string): Refusal =>
  refusalOf('invalid_request', [{ path, message }]);
