export interface KafkaOptions {
  /** `host:port` of one or more brokers; the others are discovered. */
  brokers: string[];
  topicPrefix: string;
  /** Used only when the journal topic has to be created. */
  partitions: number;
  /** `true` trusts Node's own certificate authorities. The fields hold PEM text, not paths. */
  tls?: true | { ca?: string | Buffer; cert?: string | Buffer; key?: string | Buffer };
  sasl?: PasswordLogin | TokenLogin;
  /** How long to wait for the brokers at the start. */
  openTimeoutMs?: number;
  logger: { warn(message: string): void };
}

export interface PasswordLogin {
  mechanism: 'plain' | 'scram-sha-256' | 'scram-sha-512';
  username: string;
  password: string;
}

export interface TokenLogin {
  mechanism: 'oauthbearer';
  source: ClientCredentials | { file: string };
  /** Sent to the broker beside the token, such as Confluent Cloud's `logicalCluster`. */
  extensions?: Record<string, string>;
}

/** A client of an OAuth 2.0 token endpoint. */
export interface ClientCredentials {
  url: string;
  id: string;
  secret: string;
  scope?: string;
}

export interface Address {
  host: string;
  port: number;
}

export function parseAddress(text: string): Address {
  const [, ipv6, name, port] = /^(?:\[([\da-f:.]+)\]|([\w.-]+)):(\d+)$/i.exec(text.trim()) ?? [];
  const host = ipv6 ?? name;
  if (!host || Number(port) < 1 || Number(port) > 65535) {
    throw new Error(`"${text}" is not a Kafka broker's address. Write it as host:port, such as localhost:9092.`);
  }
  return { host, port: Number(port) };
}

/** Kafka's limit of 249 characters for a topic's name, less `.journal`. */
const MAX_PREFIX_LENGTH = 241;

export function checkPrefix(prefix: string): void {
  if (!/^[\w.-]+$/.test(prefix) || prefix.length > MAX_PREFIX_LENGTH) {
    throw new Error(
      `"${prefix}" cannot begin a topic's name. Use 1 to ${MAX_PREFIX_LENGTH} letters, digits, ".", "_" or "-".`,
    );
  }
}
