import { isIP } from 'node:net';
import type { FastifyRequest } from 'fastify';
import { Refusal } from '#api';

const LOOPBACK_NAME = /^((.+\.)?localhost\.?|127(\.\d+){3}|\[?::1\]?)$/;
const PROXY_HEADERS = ['forwarded', 'x-forwarded-for', 'x-forwarded-host', 'x-forwarded-proto', 'x-real-ip'];

const urlOf = (text: string) => (URL.canParse(text) ? new URL(text) : undefined);

/** Whether a host is loopback or an IP address, which DNS rebinding cannot point elsewhere. */
const isFixed = (hostname: string) => LOOPBACK_NAME.test(hostname) || isIP(hostname.replace(/^\[|\]$/g, '')) !== 0;

/**
 * A page that rebinds its DNS name to this server sends that name as both `Host` and `Origin`. It
 * must use plain HTTP, because this server has no certificate for the name. So matching headers are
 * trusted only under HTTPS, or for an IP address.
 */
function isTrusted(origin: URL, { headers }: FastifyRequest): boolean {
  // Another scheme, such as `vscode-file:`, belongs to an editor. No web page has one.
  if (!/^https?:$/.test(origin.protocol) || LOOPBACK_NAME.test(origin.hostname)) return true;
  const hosts = [headers.host, ...String(headers['x-forwarded-host'] ?? '').split(',')];
  const isOwn = hosts.some((host = '') => urlOf(`${origin.protocol}//${host.trim()}`)?.host === origin.host);
  return isOwn && (origin.protocol === 'https:' || isFixed(origin.hostname));
}

/** Blocks DNS rebinding, by which a web page reaches a server through its visitor's browser. */
export function refuseRebinding(request: FastifyRequest): void {
  const { headers } = request;
  if (headers.origin !== undefined) {
    const origin = urlOf(headers.origin);
    if (!origin || !isTrusted(origin, request)) {
      throw new Refusal('forbidden', "MCP is not served to other sites' pages. Send no Origin, or this server's own.");
    }
  }
  // A server that listens on other addresses too cannot know the names that it goes by.
  const bound = request.server.server.address();
  if (typeof bound !== 'object' || !LOOPBACK_NAME.test(bound?.address ?? '')) return;
  if (isFixed(urlOf(`http://${headers.host ?? ''}`)?.hostname ?? '')) return;
  if (PROXY_HEADERS.some((name) => name in headers)) return;
  const advice = 'Use localhost, or have the proxy in front of it set X-Forwarded-For.';
  throw new Refusal('forbidden', `This server listens on loopback, and Host names something else. ${advice}`);
}
