import type { AuthenticationProviderArgs, Mechanism } from 'kafkajs';
import { asSentence, isBrokerError, LoginFailed } from './errors.js';
import { TokenEndpoint, tokenFile, type TokenSource } from './oauth-tokens.js';
import type { KafkaOptions, PasswordLogin } from './options.js';

const SEPARATOR = '\x01';
/** Kafka writes a string of bytes after its length, and KafkaJS leaves that to each mechanism. */
const LENGTH_BYTES = 4;

/** What KafkaJS needs to log in. All connections to a cluster share it, until `closed`. */
export function saslOf({ sasl, logger }: KafkaOptions, closed: AbortSignal): PasswordLogin | Mechanism | undefined {
  if (sasl?.mechanism !== 'oauthbearer') return sasl;
  const { source, extensions = {} } = sasl;
  const tokens = 'file' in source ? tokenFile(source.file) : new TokenEndpoint(source, logger, closed);
  return {
    mechanism: sasl.mechanism,
    authenticationProvider: (connection) => ({ authenticate: () => logIn(connection, tokens, extensions) }),
  };
}

/**
 * The OAUTHBEARER exchange of RFC 7628. A broker accepts a token with an empty answer, and refuses it with JSON that
 * says why. The mechanism in KafkaJS does not read that answer, so a refused token would look like a lost connection.
 */
async function logIn(
  { saslAuthenticate }: AuthenticationProviderArgs,
  tokens: TokenSource,
  extensions: Record<string, string>,
): Promise<void> {
  const token = await tokens.current();
  const pairs = Object.entries(extensions).map(([name, value]) => `${name}=${value}`);
  const message = Buffer.from(['n,,', `auth=Bearer ${token}`, ...pairs, '', ''].join(SEPARATOR));
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeInt32BE(message.length);

  const refusal = await saslAuthenticate({
    request: { encode: () => Buffer.concat([length, message]) },
    response: { decode: (bytes) => bytes.subarray(LENGTH_BYTES), parse: String },
  }).catch((error: unknown) => {
    if (isBrokerError(error, 'SASL_AUTHENTICATION_FAILED')) return error.message;
    throw error;
  });
  if (!refusal) return;
  tokens.forget(token);
  throw new LoginFailed(
    `Kafka refuses the OAuth token: ${asSentence(refusal.replaceAll(token, '[token]'))} ` +
      "Check the token's issuer, audience, scope and expiry, and --kafka-oauth-extension.",
  );
}
