import type { OpenAiError } from '#http';
import { isList, isObject, isText } from './exact-json.js';

const MAX_ERROR_CHARACTERS = 2000;

/** The model server's failure, as the caller is told of it. */
export class UpstreamError extends Error {
  constructor(
    readonly status: number,
    readonly error: OpenAiError,
    readonly retryAfter?: string,
  ) {
    super(error.message);
  }
}

export const failure = (status: number, code: string, message: string): UpstreamError =>
  new UpstreamError(status, { message, type: 'server_error', param: null, code });

export const badReply = (fault: string): UpstreamError =>
  failure(502, 'upstream_bad_reply', `The model server's reply ${fault}.`);

/**
 * An error that the model server reported, in any of the shapes that servers use. A refused key becomes a 502 in
 * Skillog's own words, since it is not the caller's key, and servers quote parts of it.
 */
export function reported(
  status: number,
  body: unknown,
  hideKey: (text: string) => string,
  retryAfter?: string,
): UpstreamError {
  const outer = isList(body) ? body[0] : body;
  const inner = isObject(outer) ? (outer.error ?? outer) : outer;
  const { message, detail, type, param, code } = isObject(inner) ? inner : { message: inner };
  if ([401, 403, 407].includes(status) || code === 'invalid_api_key' || type === 'authentication_error') {
    const advice = 'Your own key is fine. Ask the operator to check SKILLOG_LLM_KEY.';
    return failure(502, 'upstream_denied', `The model server denied Skillog access. ${advice}`);
  }
  if (status < 400) {
    return failure(
      502,
      'upstream_bad_reply',
      `The model server answered ${status}. Ask the operator to check --llm-url.`,
    );
  }
  const shown = (value: unknown) => (isText(value) && value ? hideKey(value).slice(0, MAX_ERROR_CHARACTERS) : null);
  const error = {
    message: shown(message) ?? shown(detail) ?? `The model server answered ${status}.`,
    type: shown(type) ?? (status < 500 ? 'invalid_request_error' : 'server_error'),
    param: shown(param),
    code: shown(code) ?? 'upstream_error',
  };
  return new UpstreamError(
    status < 600 ? status : 502,
    error,
    /^\d{1,6}$/.test(retryAfter ?? '') ? retryAfter : undefined,
  );
}
