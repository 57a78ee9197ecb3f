import type { FastifyRequest } from 'fastify';
import { invalidRequest, isUserId, USER_ID_RULE } from '#api';

const MAX_IDEMPOTENCY_KEY_LENGTH = 255;

/** Node joins repeated headers with commas; the only one that it gives as a list is Set-Cookie. */
const header = (request: FastifyRequest, name: string) => request.headers[name] as string | undefined;

export function bearerOf(request: FastifyRequest): string | undefined {
  return /^Bearer +(\S.*)$/i.exec(request.headers.authorization ?? '')?.[1];
}

export function onBehalfOf(request: FastifyRequest): string | undefined {
  const bytes = header(request, 'on-behalf-of');
  if (bytes === undefined) return undefined;
  const userId = Buffer.from(bytes, 'latin1').toString('utf8');
  if (isUserId(userId) && !userId.includes('\ufffd')) return userId;
  throw invalidRequest('On-Behalf-Of', `must be a user id in UTF-8: ${USER_ID_RULE}`);
}

export function minSeqOf(request: FastifyRequest): number {
  const text = header(request, 'skillog-min-seq');
  if (text === undefined) return 0;
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw invalidRequest('Skillog-Min-Seq', 'must be the number that a write returned in Skillog-Seq');
}

export function idempotencyKeyOf(request: FastifyRequest): string | undefined {
  const key = header(request, 'idempotency-key');
  if (key === undefined || (key !== '' && key.length <= MAX_IDEMPOTENCY_KEY_LENGTH)) return key;
  throw invalidRequest('Idempotency-Key', `must be 1 to ${MAX_IDEMPOTENCY_KEY_LENGTH} characters`);
}

/**
 * Returns the versions that `If-Match` allows, or undefined if it allows any. A weak tag such as
 * `W/"3"` counts, because proxies weaken the tags of responses that they compress.
 */
export function ifMatchOf(request: FastifyRequest): number[] | undefined {
  const text = request.headers['if-match'];
  if (text === undefined || text === '*') return undefined;
  return text.split(',').flatMap((tag) => {
    const [, quoted, bare] = /^(?:(?:W\/)?"([^"]*)"|(\d+))$/.exec(tag.trim()) ?? [];
    const version = quoted ?? bare;
    if (version === undefined) throw invalidRequest('If-Match', 'must be the ETag of a version, such as "3"');
    // Tags are compared as text: "2.0" is well-formed, and is the tag of no version.
    return /^[1-9]\d*$/.test(version) ? Number(version) : [];
  });
}

/**
 * For a `PUT` of something that has no ETag, such as a member: `If-Match: *` asks that it exists,
 * and `If-None-Match: *` that it does not. Undefined if the request asks neither.
 */
export function ifExistsOf({ headers }: FastifyRequest): boolean | undefined {
  const [match, noneMatch] = [headers['if-match'], headers['if-none-match']];
  if (match !== undefined && noneMatch !== undefined)
    throw invalidRequest('If-None-Match', 'does not go with If-Match');
  const tag = match ?? noneMatch;
  if (tag === undefined) return undefined;
  if (tag === '*') return match !== undefined;
  throw invalidRequest(match === undefined ? 'If-None-Match' : 'If-Match', 'must be *, because this has no versions');
}
