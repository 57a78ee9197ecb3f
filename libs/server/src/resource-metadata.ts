// OAuth's protected resource metadata (RFC 9728), by which a client that was refused learns where to sign in. A client
// checks that the metadata is about the very URL that it asked for, so every path has a document of its own.
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { Refusal } from '#api';
import type { OidcSettings } from '#auth';
import { bearerOf, originOf } from '#http';

const WELL_KNOWN = '/.well-known/oauth-protected-resource';

/** The request's path, and the org that it names in `?org=`. `URL` escapes what could not stand in a header. */
function targetOf({ url }: FastifyRequest): { path: string; org: string | null } {
  const { pathname, searchParams } = URL.parse(url, 'http://server') ?? new URL('http://server');
  return { path: pathname, org: searchParams.get('org') };
}

/** The `WWW-Authenticate` header of a 401. */
export function challengeFor(oidc: OidcSettings | undefined, request: FastifyRequest): string {
  if (oidc === undefined) return 'Bearer';
  const { path, org } = targetOf(request);
  const query = org === null ? '' : `?${new URLSearchParams({ org }).toString()}`;
  const error = bearerOf(request) === undefined ? '' : ', error="invalid_token"';
  try {
    return `Bearer resource_metadata="${originOf(request)}${WELL_KNOWN}${path}${query}"${error}`;
  } catch {
    // A request whose `Host` names no server must still get its 401.
    return 'Bearer';
  }
}

export function serveResourceMetadata(fastify: FastifyInstance, { issuers, scope }: OidcSettings): void {
  for (const route of [WELL_KNOWN, `${WELL_KNOWN}/*`]) {
    fastify.get(route, (request, reply) => {
      const { path, org } = targetOf(request);
      // Clients take the first issuer, so an org's own come before those that serve any org.
      const own = issuers.filter((issuer) => org === null || issuer.org === org);
      const usable = own.length > 0 ? own : issuers.filter((issuer) => issuer.org === undefined);
      if (usable.length === 0) throw new Refusal('not_found', 'No identity provider is set for this org. Use a key.');
      // The answer depends on the request's `Host` and a proxy's headers, so no cache may share it.
      return reply.header('cache-control', 'no-store').send({
        resource: originOf(request) + path.slice(WELL_KNOWN.length),
        resource_name: 'Skillog',
        authorization_servers: usable.map(({ url }) => url),
        scopes_supported: scope.split(' '),
        bearer_methods_supported: ['header'],
      });
    });
  }
}
