import { createHash, randomBytes } from 'node:crypto';
import type { FastifyInstance } from 'fastify';
import { Refusal } from '#api';

export const LINK_MINUTES = 30;

/**
 * Codes are compared by their hashes, so that the time a comparison takes says nothing of the code.
 */
const hashOf = (code: string) => createHash('sha256').update(code).digest('hex');

/**
 * A link that signs in to the console. Logs and browsers keep links, so it holds no key. It holds a
 * short-lived code that this server exchanges for the key once. The code is in the URL's fragment,
 * which no proxy or access log sees.
 */
export class SignInLink {
  private open: { hash: string; key: string; until: number } | undefined;

  constructor(private readonly now = Date.now) {}

  issue(url: string, key: string): string {
    const code = randomBytes(24).toString('base64url');
    this.open = { hash: hashOf(code), key, until: this.now() + LINK_MINUTES * 60_000 };
    return `${url}/#code=${code}`;
  }

  redeem(code: unknown): string {
    const { open } = this;
    if (typeof code !== 'string' || open?.hash !== hashOf(code) || this.now() > open.until) {
      throw new Refusal(
        'unauthenticated',
        'This link was used or has expired. Enter a key, or restart for a new link.',
      );
    }
    this.open = undefined;
    return open.key;
  }

  serve(fastify: FastifyInstance): void {
    fastify.post<{ Body?: { code?: unknown } | null }>('/sign-in', ({ body }, reply) =>
      reply.header('cache-control', 'no-store').send({ key: this.redeem(body?.code) }),
    );
  }
}
