import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';

export interface Download {
  /** What a browser saves it as. */
  name: string;
  type: 'application/octet-stream' | 'application/gzip';
  size?: number;
  chunks: AsyncIterable<Uint8Array>;
}

/**
 * Prepares an answer that no browser renders or runs. The first chunk is read before the headers
 * are set, so that an early failure is an ordinary refusal. A later one cuts the connection.
 */
export async function sendDownload(reply: FastifyReply, { name, type, size, chunks }: Download): Promise<Readable> {
  const iterator = chunks[Symbol.asyncIterator]();
  const first = await iterator.next();
  reply.headers({
    'content-type': type,
    'content-disposition': `attachment; filename*=UTF-8''${encodeFileName(name)}`,
    'content-security-policy': "default-src 'none'; sandbox",
    'x-content-type-options': 'nosniff',
    'cache-control': 'no-store',
    ...(size !== undefined && { 'content-length': size }),
  });
  const rest = { [Symbol.asyncIterator]: () => iterator };
  const body = Readable.from(rest, { objectMode: false });
  if (!first.done) body.unshift(first.value);
  return body;
}

/** RFC 8187 allows fewer characters than `encodeURIComponent` leaves alone. */
const encodeFileName = (name: string) =>
  encodeURIComponent(name).replace(/['()*]/g, (sign) => `%${sign.charCodeAt(0).toString(16).toUpperCase()}`);
