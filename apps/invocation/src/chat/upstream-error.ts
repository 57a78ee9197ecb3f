import type { JsonObject } from '#api';
import { isList, isObject } from '#contract';
import type { OpenAiError } from '#http';
import { isText, stringifyExactly } from './exact-json.js';
import { type KeyRedactor, mapTexts } from './key-redactor.js';

/** Each string in an LLM server's error is cut to this length. */
const MAX_TEXT_CHARACTERS = 2000;
/** An error's `metadata` is at most this long as JSON. */
const MAX_METADATA_CHARACTERS = 16_000;

/** Matches an error about the prompt or the chosen LLM, such as `Your input was flagged`. */
const ABOUT_CONTENT =
  /moderat|flagged|guardrail|content[ _-]?(?:polic|filter|violat)|request blocked|\b(?:prompt|input|model)\b/i;
/** Matches an error about the key, such as `Key limit exceeded` or `Not authenticated`. */
const ABOUT_KEY = /(?<![a-z])(?:api)?(?:key|token)(?![a-z])|credential|authenticat|authori[sz]|\[redacted\]/i;
/** A 403 that gives no reason most often comes from a proxy that wants a key. */
const NO_REASON = /^\W*(?:403\W*)?(?:forbidden|access denied|permission denied)?\W*$/i;

/** A failure of the LLM server, in the form in which it is sent to the caller. */
export class UpstreamError extends Error {
  constructor(
    readonly status: number,
    readonly error: OpenAiError,
    readonly retryAfter?: string,
  ) {
    super(error.message);
  }
}

export const gatewayError = (status: number, code: string, message: string): UpstreamError =>
  new UpstreamError(status, { message, type: 'server_error', param: null, code });

export const badReply = (fault: string): UpstreamError =>
  gatewayError(502, 'upstream_bad_reply', `The LLM server's reply ${fault}.`);

/**
 * The error for a reply whose HTTP status is not a success. A refused key becomes a 502 in
 * Skillog's own words, because the caller would take a 401 or 403 to be about their own key.
 */
export function upstreamErrorOf(status: number, body: unknown, redactor: KeyRedactor, retryAfter = ''): UpstreamError {
  const details = detailsOf(body, redactor);
  if (refusesKey(status, details)) {
    const advice = 'Your own key is fine. Ask the operator to check SKILLOG_LLM_KEY.';
    return gatewayError(502, 'upstream_denied', `The LLM server denied Skillog access. ${advice}`);
  }
  if (status < 400) {
    const advice = 'Ask the operator to check --llm-url.';
    return gatewayError(502, 'upstream_bad_reply', `The LLM server answered ${status}. ${advice}`);
  }
  const error = {
    message: details.message ?? `The LLM server answered ${status}.`,
    type: details.type ?? defaultType(status),
    param: details.param ?? null,
    code: details.code ?? 'upstream_error',
    ...(details.metadata && { metadata: details.metadata }),
  };
  return new UpstreamError(status < 600 ? status : 502, error, /^\d{1,6}$/.test(retryAfter) ? retryAfter : undefined);
}

/** Converts an error inside a 200. OpenRouter and llama.cpp put the real status in its `code`. */
export function upstreamErrorIn(body: unknown, redactor: KeyRedactor): UpstreamError {
  const { code } = errorFieldsOf(body);
  const isStatus = typeof code === 'number' && Number.isInteger(code) && code >= 400;
  return upstreamErrorOf(isStatus ? code : 502, body, redactor);
}

/** Servers send `{"error": {…}}`, `{"error": "text"}`, bare fields, or a list of one of these. */
function errorFieldsOf(body: unknown): JsonObject {
  const outer = isList(body) ? body[0] : body;
  const inner = isObject(outer) ? (outer.error ?? outer) : outer;
  return isObject(inner) ? inner : { message: inner };
}

/** The fields of an LLM server's error, with keys redacted. A missing field is undefined. */
function detailsOf(body: unknown, redactor: KeyRedactor) {
  const { message, detail, type, param, code, metadata } = errorFieldsOf(body);
  // Redacting comes first, because a cut could leave a piece of a key too short to recognize.
  const clean = (text: string) => redactor.inError(text).slice(0, MAX_TEXT_CHARACTERS);
  const textOf = (value: unknown) => (isText(value) && value !== '' ? clean(value) : undefined);
  const cleanMetadata = mapTexts(metadata, clean);
  return {
    message: textOf(message) ?? textOf(detail),
    type: textOf(type),
    param: textOf(param),
    code: textOf(code),
    metadata: isObject(cleanMetadata) ? fieldsThatFit(cleanMetadata) : undefined,
  };
}

function fieldsThatFit(metadata: JsonObject): JsonObject {
  let room = MAX_METADATA_CHARACTERS;
  const fitting = Object.entries(metadata).filter((field) => {
    const { length } = stringifyExactly(field);
    if (length > room) return false;
    room -= length;
    return true;
  });
  return Object.fromEntries(fitting);
}

/** Servers answer 403 for a bad key and also for a refused prompt, so the wording must decide. */
function refusesKey(status: number, { message = '', type, code, metadata }: ReturnType<typeof detailsOf>): boolean {
  if (status === 401 || status === 407) return true;
  if (code === 'invalid_api_key' || type === 'authentication_error') return true;
  if (status !== 403) return false;
  const words = [message, type, code].join(' ');
  if (ABOUT_CONTENT.test([words, ...Object.keys(metadata ?? {})].join(' '))) return false;
  return ABOUT_KEY.test(words) || (metadata === undefined && NO_REASON.test(message));
}

function defaultType(status: number): string {
  if (status === 403) return 'permission_error';
  return status < 500 ? 'invalid_request_error' : 'server_error';
}
