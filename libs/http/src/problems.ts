import { STATUS_CODES } from 'node:http';
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { type ErrorCode, type Problem, Refusal } from '#api';
import type { Logger } from '#telemetry';
import { MAX_BODY_BYTES } from './json-body.js';
import { isForOpenAiClients, openAiFailureOf } from './openai-errors.js';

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
  slug_taken: 409,
  already_exists: 409,
  last_admin: 409,
  in_use: 409,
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

export function problemOf({ code, message, particulars }: Refusal): Problem {
  const status = STATUS[code];
  return {
    type: 'about:blank',
    title: STATUS_CODES[status] ?? '',
    status,
    code,
    detail: message,
    ...(status === 400 && { errors: [{ path: '', message }] }),
    ...(status === 503 && { retryAfter: 1 }),
    ...particulars,
  };
}

/** The one place where an error becomes HTTP. */
@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(
    private readonly logger: Logger,
    private readonly discardBodyMs: number,
  ) {}

  catch(error: unknown, host: ArgumentsHost): void {
    this.send(error, host.switchToHttp().getResponse<FastifyReply>());
  }

  send(error: unknown, reply: FastifyReply): void {
    const problem = problemOf(error instanceof Refusal ? error : this.translate(error, reply));
    if (problem.retryAfter !== undefined) reply.header('retry-after', problem.retryAfter);
    if (problem.status === 401) reply.header('www-authenticate', 'Bearer');
    const [type, body] = isForOpenAiClients(reply.request.url)
      ? ['application/json', openAiFailureOf(problem)]
      : ['application/problem+json', problem];
    reply.code(problem.status).type(`${type}; charset=utf-8`);
    sendEarly(reply, JSON.stringify(body), this.discardBodyMs);
  }

  /** The frameworks' own messages are never passed on, because they quote the request. */
  private translate(error: unknown, reply: FastifyReply): Refusal {
    const status = statusOf(error);
    if (status === 404) return noSuchRoute(reply.request);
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

function noSuchRoute({ server, url, method: used }: FastifyRequest): Refusal {
  if (url.startsWith('/api/api/')) return new Refusal('not_found', "Leave /api off the end of the server's base URL.");
  // Fastify's types leave out the null that it gives for no route.
  const others = METHODS.filter((method) => method !== used && (server.findRoute({ method, url }) as unknown));
  const detail = others.length > 0 ? `This route takes only ${others.join(', ')}.` : 'There is no such route.';
  return new Refusal('not_found', `${detail} /docs lists those served here.`);
}

function statusOf(error: unknown): number {
  if (error instanceof HttpException) return error.getStatus();
  return error instanceof Error && 'statusCode' in error ? Number(error.statusCode) : 500;
}

/**
 * Sends an answer that may overtake its request's body. Closing a connection on unread bytes resets it, and the sender
 * would see that instead of the answer. So the answer goes out whole at once, and the rest is dropped for a while.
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
