import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Refusal } from '#api';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Set on a route that takes its body as text and parses it itself. */
    bodyAsText?: true;
  }
}

export const MAX_BODY_BYTES = 2 * 1024 * 1024;

const utf8 = new TextDecoder('utf-8', { fatal: true });

const rawBodies = new WeakMap<FastifyRequest, Buffer>();

/** The body's bytes. They are kept only for a request with an `Idempotency-Key`. */
export const rawBodyOf = (request: FastifyRequest): Buffer | undefined => rawBodies.get(request);

/**
 * Reads every body as JSON, whatever its declared type, so that a plain `curl -d` works.
 * `__proto__` is a legal name in schemas and parameters, so it is let through as an own property,
 * and no code may merge a body into another object.
 */
export function parseBodiesAsJson(fastify: FastifyInstance): void {
  fastify.removeAllContentTypeParsers();
  // The usual type is named too, because Fastify caches its look-up only for a named type.
  fastify.addContentTypeParser<Buffer>(['application/json', '*'], { parseAs: 'buffer' }, (request, bytes, done) => {
    if (request.headers['idempotency-key'] !== undefined) rawBodies.set(request, bytes);
    let body: unknown;
    try {
      if (request.routeOptions.config.bodyAsText) body = utf8.decode(bytes);
      else if (bytes.length > 0) body = JSON.parse(utf8.decode(bytes));
    } catch {
      // The parser's message would quote the body.
      done(new Refusal('invalid_request', 'The request body is not JSON in UTF-8.'));
      return;
    }
    done(null, body);
  });
}
