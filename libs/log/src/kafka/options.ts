export interface KafkaOptions {
  /** `host:port` of one or more brokers; the others are discovered. */
  brokers: string[];
  topicPrefix: string;
  /** Used only when the journal topic has to be created. */
  partitions: number;
  /** `true` trusts Node's own certificate authorities. The fields hold PEM text, not paths. */
  tls?: true | { ca?: string | Buffer; cert?: string | Buffer; key?: string | Buffer };
  sasl?: { mechanism: 'plain' | 'scram-sha-256' | 'scram-sha-512'; username: string; password: string };
  logger: { warn(message: string): void };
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
