import type { FastifyRequest } from 'fastify';
import { invalidRequest } from '#api';

/** Each proxy on the way may add a value, and the first is the client's. */
const firstOf = (header: string | string[] | undefined) =>
  String(header ?? '')
    .split(',')[0]
    ?.trim() ?? '';

/**
 * The scheme and host by which a request's sender reached this server. Proxies' headers need no trust
 * here, because the result goes to that sender alone.
 */
export function originOf({ headers }: Pick<FastifyRequest, 'headers'>): string {
  const reported = (name: 'proto' | 'host') =>
    new RegExp(`(?:^|;)\\s*${name}="?([^";]+)`, 'i').exec(firstOf(headers.forwarded))?.[1] ??
    firstOf(headers[`x-forwarded-${name}`]);
  const scheme = reported('proto').toLowerCase() === 'https' ? 'https' : 'http';
  const url = `${scheme}://${reported('host') || firstOf(headers.host)}`;
  // A URL's host may hold signs such as `$(`, and the result is pasted into shells.
  if (URL.canParse(url) && /^[\w.:[\]-]+$/.test(new URL(url).host)) return new URL(url).origin;
  throw invalidRequest('Host', 'must name this server, as must Forwarded and X-Forwarded-Host if they are sent');
}
