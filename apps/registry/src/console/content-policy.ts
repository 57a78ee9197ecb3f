import type { Issuer } from '#auth';
import { loadProtocol } from '#login';

const REDISCOVER_MS = 300_000;

/** A URL's host may hold `;` or `*`, which would mean something else in a policy. */
const PLAIN_ORIGIN = /^https?:\/\/[\w.-]+(:\d+)?$/;

interface Provider {
  issuer: string;
  clientId: string;
  /** The issuer and the endpoints that the page calls, as last discovered. */
  addresses: string[];
  discoveredAt: number;
  discovery?: Promise<void> | undefined;
}

/** The console's content security policy. The page may call its own server, and the providers that it signs in with. */
export class ContentPolicy {
  private readonly providers: Provider[];

  constructor(issuers: Issuer[]) {
    this.providers = issuers.flatMap(({ url, clientId }) =>
      clientId === undefined ? [] : { issuer: url, clientId, addresses: [url], discoveredAt: 0 },
    );
  }

  header(): string {
    const origins = this.providers.flatMap(({ addresses }) => addresses.map((url) => URL.parse(url)?.origin ?? ''));
    return [
      "default-src 'none'",
      ...['script', 'style', 'img'].map((kind) => `${kind}-src 'self'`),
      ["connect-src 'self'", ...new Set(origins.filter((origin) => PLAIN_ORIGIN.test(origin)))].join(' '),
      ...['base-uri', 'form-action', 'frame-ancestors'].map((directive) => `${directive} 'none'`),
      "require-trusted-types-for 'script'",
    ].join('; ');
  }

  /** Asks each provider for its endpoints, unless it has answered lately. This never rejects. */
  async discover(): Promise<void> {
    const due = this.providers.filter(({ discoveredAt }) => Date.now() - discoveredAt > REDISCOVER_MS);
    await Promise.all(
      due.map((provider) => (provider.discovery ??= update(provider).finally(() => (provider.discovery = undefined)))),
    );
  }
}

async function update(provider: Provider): Promise<void> {
  try {
    const { endpointsOf } = await loadProtocol();
    provider.addresses = [provider.issuer, ...(await endpointsOf(provider))];
    provider.discoveredAt = Date.now();
  } catch {
    // A provider that is down keeps the addresses that it had, and is asked again at the next page.
  }
}
