import { STATUS_CODES } from 'node:http';
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type Static, Type } from '@sinclair/typebox';
import { type ErrorCode, type Problem, Refusal } from '#api';
import type { Logger } from '#telemetry';
import { MAX_BODY_BYTES } from './json-body.js';

const STATUS: Record<ErrorCode, number> = {
  invalid_request: 400,
  reserved_slug: 400,
  undeclared_placeholder: 400,
  forbidden_marker: 400,
  invalid_schema: 400,
  invalid_params: 400,
  read_only_skill: 400,
  secret_in_template: 400,
  unauthenticated: 401,
  quota_exceeded: 402,
  forbidden: 403,
  not_found: 404,
  method_not_allowed: 405,
  slug_taken: 409,
  already_exists: 409,
  last_admin: 409,
  in_use: 409,
  review_required: 409,
  review_closed: 409,
  erased: 410,
  resync: 410,
  version_conflict: 412,
  too_large: 413,
  over_budget: 422,
  dlp_blocked: 422,
  idempotency_mismatch: 422,
  rate_limited: 429,
  internal_error: 500,
  unavailable: 503,
  outcome_unknown: 503,
  journal_broken: 503,
};

export function problemOf({ code, message, extensions }: Refusal): Problem {
  const status = STATUS[code];
  return {
    type: 'about:blank',
    title: STATUS_CODES[status] ?? '',
    status,
    code,
    detail: message,
    ...(status === 400 && { errors: [{ path: '', message }] }),
    ...(status === 503 && { retryAfter: 1 }),
    ...extensions,
  };
}

const OpenAiError = Type.Object({
  message: Type.String(),
  type: Type.String(),
  param: Type.Union([Type.String(), Type.Null()]),
  code: Type.String(),
  metadata: Type.Optional(
    Type.Record(Type.String(), Type.Unknown(), { description: "The LLM server's details of its own error" }),
  ),
});
export type OpenAiError = Static<typeof OpenAiError>;

export const OpenAiFailure = Type.Object({ error: OpenAiError });

const OPENAI_TYPES: Record<number, string> = {
  401: 'authentication_error',
  403: 'permission_error',
  429: 'rate_limit_error',
};

/**
 * OpenAI's clients get errors in OpenAI's shape. The URL decides and not the route, because these
 * clients also try routes that Skillog lacks.
 */
const isForOpenAiClients = (url: string): boolean => /^\/api\/workspaces\/[^/?]*\/v1(?:[/?]|$)/.test(url);

function openAiFailureOf({ status, code, detail, errors }: Problem): Static<typeof OpenAiFailure> {
  const type = OPENAI_TYPES[status] ?? (status < 500 ? 'invalid_request_error' : 'server_error');
  const param = errors?.find(({ path }) => path !== '')?.path ?? null;
  return { error: { message: detail, type, param, code } };
}

/** Turns every error into an HTTP response: RFC 9457 problem details, or OpenAI's shape. */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(
    private readonly logger: Logger,
    private readonly discardBodyMs: number,
    /** Gives the `WWW-Authenticate` header of a 401. */
    private readonly challengeFor: (request: FastifyRequest) => string = () => 'Bearer',
  ) {}

  catch(error: unknown, host: ArgumentsHost): void {
    this.send(error, host.switchToHttp().getResponse<FastifyReply>());
  }

  send(error: unknown, reply: FastifyReply): void {
    const problem = problemOf(error instanceof Refusal ? error : this.translate(error, reply));
    if (problem.retryAfter !== undefined) reply.header('retry-after', problem.retryAfter);
    if (problem.status === 401) reply.header('www-authenticate', this.challengeFor(reply.request));
    const [type, body] = isForOpenAiClients(reply.request.url)
      ? ['application/json', openAiFailureOf(problem)]
      : ['application/problem+json', problem];
    reply.code(problem.status).type(`${type}; charset=utf-8`);
    sendEarly(reply, JSON.stringify(body), this.discardBodyMs);
  }

  /** The frameworks' own messages are never passed on, because they quote the request. */
  private translate(error: unknown, reply: FastifyReply): Refusal {
    const status = statusOf(error);
    if (status === 404) return noSuchRoute(reply);
    if (status === 413) {
      const limit = reply.request.routeOptions.bodyLimit || MAX_BODY_BYTES;
      return new Refusal('too_large', `The request body is over ${limit / 2 ** 20} MiB. Send less.`);
    }
    if (status < 500) return new Refusal('invalid_request', "The request's URL or a header of it is malformed.");
    this.logger.error({ err: error, route: reply.request.routeOptions.url }, 'A request failed');
    return new Refusal('internal_error', "Skillog failed on this request. The operator's log has the cause.");
  }
}

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'] as const;

/** An MCP client takes a 404 to mean that its session has ended, and a 405 to mean that there are none. */
const isMcp = (url: string): boolean => /^\/api\/workspaces\/[^/?]*\/mcp(?:\?|$)/.test(url);

function noSuchRoute(reply: FastifyReply): Refusal {
  const { server, url, method: used } = reply.request;
  if (url.startsWith('/api/api/')) return new Refusal('not_found', "Leave /api off the end of the server's base URL.");
  // Fastify's types leave out the null that it gives for no route.
  const others = METHODS.filter((method) => method !== used && (server.findRoute({ method, url }) as unknown));
  const detail = others.length > 0 ? `This route takes only ${others.join(', ')}.` : 'There is no such route.';
  if (isMcp(url) && others.length > 0) {
    reply.header('allow', others.join(', '));
    return new Refusal('method_not_allowed', detail);
  }
  return new Refusal('not_found', `${detail} /docs lists those served here.`);
}

function statusOf(error: unknown): number {
  if (error instanceof HttpException) return error.getStatus();
  return error instanceof Error && 'statusCode' in error ? Number(error.statusCode) : 500;
}

/**
 * Sends an error that may be ready before the request's body has arrived. Closing a socket with
 * unread bytes resets the connection, and the client would see the reset and not the error. So the
 * response goes out at once, and the rest of the body is read and dropped for a while.
 */
function sendEarly(reply: FastifyReply, text: string, discardMs: number): void {
  const { raw, headers } = reply.request;
  const hasBody = headers['transfer-encoding'] !== undefined || Number(headers['content-length']) > 0;
  if (raw.complete || !hasBody) {
    reply.send(text);
    return;
  }
  async function* answer() {
    yield text;
    await finished(raw.resume(), { signal: AbortSignal.timeout(discardMs) }).catch(() => undefined);
  }
  reply.headers({ 'content-length': Buffer.byteLength(text), connection: 'close' }).send(Readable.from(answer()));
}
