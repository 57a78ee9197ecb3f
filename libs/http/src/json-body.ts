import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Refusal } from '#api';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** Set on a route that takes its body as text and parses it itself. */
    bodyAsText?: true;
    /** Set on a route that also takes a multipart form. */
    takesFiles?: true;
  }
}

export const MAX_BODY_BYTES = 2 * 1024 * 1024;

export const FORM_TYPE = /^multipart\/form-data\s*;.*\bboundary=/i;

const utf8 = new TextDecoder('utf-8', { fatal: true });

const rawBodies = new WeakMap<FastifyRequest, Buffer>();

/** The body's bytes. They are kept only for a request with an `Idempotency-Key`. */
export const rawBodyOf = (request: FastifyRequest): Buffer | undefined => rawBodies.get(request);

/**
 * Reads every body but a form as JSON, whatever its declared type, so that a plain `curl -d` works.
 * `__proto__` is a legal name in schemas and parameters, so it is let through as an own property,
 * and no code may merge a body into another object.
 */
export function parseBodiesAsJson(fastify: FastifyInstance): void {
  fastify.removeAllContentTypeParsers();
  // The usual type is named too, because Fastify caches its look-up only for a named type.
  fastify.addContentTypeParser<Buffer>(['application/json', '*'], { parseAs: 'buffer' }, (request, bytes, done) => {
    let body: unknown;
    try {
      body = parseJsonBody(request, bytes);
    } catch (error) {
      done(error as Refusal);
      return;
    }
    done(null, body);
  });
  // A form is left unread here. A route that takes files reads it once it has checked the key.
  fastify.addContentTypeParser(FORM_TYPE, (request, _payload, done) => {
    const refusal = new Refusal('invalid_request', 'This route takes JSON, and no multipart form.');
    done(request.routeOptions.config.takesFiles ? null : refusal);
  });
}

export function parseJsonBody(request: FastifyRequest, bytes: Buffer): unknown {
  if (request.headers['idempotency-key'] !== undefined) rawBodies.set(request, bytes);
  try {
    if (request.routeOptions.config.bodyAsText) return utf8.decode(bytes);
    return bytes.length > 0 ? JSON.parse(utf8.decode(bytes)) : undefined;
  } catch {
    // The parser's message would quote the body.
    throw new Refusal('invalid_request', 'The request body is not JSON in UTF-8.');
  }
}
