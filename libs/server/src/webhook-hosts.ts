interface WebhookHost {
  /** As `URL` spells it: in lower case, with Punycode, and with an IPv6 address in brackets. */
  hostname: string;
  /** Undefined admits every port. */
  port: number | undefined;
}

const HOST_AND_PORT = /^(\[[\da-f:.]+\]|[\p{L}\p{M}\p{N}._-]+)(?::(\d+))?$/iu;

/** The error never quotes the text, which may be a receiver's whole URL with its token. */
export function parseWebhookHost(text: string): WebhookHost {
  const [whole, , port] = HOST_AND_PORT.exec(text) ?? [];
  const url = whole === undefined ? null : URL.parse(`http://${whole}`);
  if (url !== null) return { hostname: url.hostname, port: port === undefined ? undefined : Number(port) };
  throw new Error('must list hosts with no scheme, path or wildcard, as in hooks.slack.com,ci:8443,[::1]:9000.');
}

/** The hosts that the operator lets webhooks call. Names are compared whole, and are not resolved. */
export class WebhookHosts {
  constructor(private readonly hosts: readonly WebhookHost[]) {}

  admit(url: URL): boolean {
    const defaultPort = url.protocol === 'https:' ? 443 : 80;
    const wanted = url.port === '' ? defaultPort : Number(url.port);
    return this.hosts.some(({ hostname, port = wanted }) => hostname === url.hostname && port === wanted);
  }
}
