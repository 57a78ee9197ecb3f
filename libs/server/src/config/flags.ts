import { type Command, Option } from 'commander';

interface Flag {
  /** The value's placeholder in the help, such as `<port>`. A switch has none. */
  value?: string;
  help: string;
  default?: string;
  repeats?: true;
}

/** Where the journal is. */
export const STORE_FLAGS = {
  data: { value: '<dir>', default: '.skillog', help: 'the embedded log, saved credentials and checkpoints' },
  kafka: { value: '<brokers>', help: 'use Kafka instead of the embedded log, as in a:9092,b:9092' },
  'topic-prefix': { value: '<prefix>', default: 'skillog', help: 'what the names of the topics start with' },
  partitions: { value: '<count>', default: '3', help: 'of topics that are yet to be created' },
  'kafka-tls': { help: 'connect to Kafka over TLS' },
  'kafka-ca': { value: '<file>', help: "PEM certificates to trust for Kafka's; implies TLS" },
  'kafka-cert': { value: '<file>', help: 'a PEM client certificate; implies TLS' },
  'kafka-key': { value: '<file>', help: "that certificate's PEM key" },
  'kafka-sasl': { value: '<mechanism>', help: 'plain, scram-sha-256, scram-sha-512 or oauthbearer' },
  'kafka-username': { value: '<name>', help: 'the SASL user or OAuth client; its secret is SKILLOG_KAFKA_PASSWORD' },
  'kafka-oauth-url': { value: '<url>', help: 'for oauthbearer: the endpoint that gives that client its tokens' },
  'kafka-oauth-scope': { value: '<scopes>', help: 'what to ask that endpoint for, with spaces between' },
  'kafka-oauth-token-file': { value: '<file>', help: 'for oauthbearer: a token that another program keeps fresh' },
  'kafka-oauth-extension': { value: '<name=value>', repeats: true, help: 'sent to Kafka with the token; repeatable' },
} satisfies Record<string, Flag>;

export const SERVE_FLAGS = {
  host: { value: '<address>', default: '127.0.0.1', help: 'the address to listen on' },
  port: { value: '<port>', default: '7400', help: 'the port to listen on; 0 takes a free one' },
  ...STORE_FLAGS,
  role: { value: '<role>', repeats: true, help: 'registry, projector or invocation; repeatable (default: all three)' },
  consistency: { value: '<mode>', default: 'strict', help: 'strict, or eventual to skip the barrier on each call' },
  'max-stale': { value: '<seconds>', default: '300', help: 'how long an outage may be bridged with stale answers' },
  replay: { help: 'ignore the checkpoints, and read all history again' },
  'rate-limit': {
    value: '<count>',
    default: '6000',
    help: "each user's requests a minute; 0 lifts this limit and that on bytes written",
  },
  'org-capacity': { value: '<MiB>', default: '512', help: 'how much one org may keep in the memory of each role' },
  tier: { value: '<tier>', help: 'of the org "default": community (for a new one) or enterprise' },
  'reserved-commands': { value: '<slugs>', default: 'help,clear,reset,new,model', help: "the host chat's commands" },
  builtins: {
    value: '<slugs>',
    default: 'rag-search,memory-search,web-search',
    help: 'abilities that the host chat runs itself',
  },
  'llm-url': { value: '<url>', help: "base URL of the chat gateway's OpenAI-compatible LLM server" },
  'llm-timeout': { value: '<seconds>', default: '300', help: 'how long the LLM server may stay silent' },
  'recognizer-url': { value: '<url>', help: 'base URL of a Presidio analyzer, to mask names and places' },
  'recognizer-language': { value: '<code>', default: 'en', help: 'the language that the recognizer is told' },
  'recognizer-timeout': {
    value: '<seconds>',
    default: '30',
    help: "how long one of the recognizer's answers may take",
  },
  'webhook-hosts': {
    value: '<hosts>',
    repeats: true,
    help: 'the only hosts that webhooks may call, as in hooks.slack.com,ci:8443 (default: none)',
  },
  'oidc-issuer': { value: '<[org=]url>', repeats: true, help: "accept this identity provider's JWTs; repeatable" },
  'oidc-audience': { value: '<[issuer=]text>', repeats: true, help: 'what their `aud` must hold; repeatable' },
  'oidc-client-id': {
    value: '<[issuer=]id>',
    repeats: true,
    help: 'the public client with which the console and `skillog login` sign in',
  },
  'oidc-scope': {
    value: '<scopes>',
    default: 'openid profile email offline_access',
    help: 'what a sign-in asks the provider for',
  },
  'oidc-require': {
    value: '<claim=value>',
    repeats: true,
    help: 'also admit users who are no members, if their token says this; repeatable',
  },
  'oidc-jwks-url': { value: '<url>', help: "the provider's keys, if it has no discovery document" },
  'oidc-org-claim': { value: '<claim>', default: 'org', help: 'names the org, unless the issuer is bound to one' },
  'oidc-user-claim': { value: '<claim>', default: 'sub', help: 'holds the user id' },
  'oidc-roles-claim': { value: '<claim>', default: 'roles', help: 'lists skillog:admin or skillog:WORKSPACE:ROLE' },
  'oidc-groups-claim': { value: '<claim>', default: 'groups', help: "lists the user's groups" },
  'call-log': { value: '[file]', help: 'a JSON line for each skill call, in this file or on standard output' },
  'log-level': { value: '<level>', default: 'info', help: 'info, warn, error or silent' },
} satisfies Record<string, Flag>;

export const SERVE_HELP = `
Each flag is also a variable: --max-stale is SKILLOG_MAX_STALE. Secrets are variables only:
  SKILLOG_OPERATOR_KEY    manages orgs; generated when embedded, required with Kafka
  SKILLOG_SEAL_KEY        32 bytes in base64 that seal masked values; the same. A comma-separated list rotates
  SKILLOG_ADMIN_KEY       32 characters or more; makes the org "default" with this as its admin's key
  SKILLOG_LLM_KEY         for the LLM server at --llm-url, if it needs one
  SKILLOG_KAFKA_PASSWORD  for SASL: the password, or the OAuth client's secret

Example:
  skillog serve --kafka localhost:9092 --role registry --port 7401`;

export type FlagName = keyof typeof SERVE_FLAGS;

/**
 * Flags by their names on the command line. A switch is "true", and repeats are joined with commas.
 */
export type GivenFlags = Partial<Record<FlagName, string>>;

export const defaultOf = (name: FlagName): string | undefined => (SERVE_FLAGS[name] as Flag).default;

export const variableOf = (name: string): string => `SKILLOG_${name.toUpperCase().replaceAll('-', '_')}`;

/** Declares the flags, and returns the object that parsing the command line will fill. */
export function addFlags(command: Command, flags: Record<string, Flag>): GivenFlags {
  const given: Record<string, string> = {};
  for (const [name, { value, help, default: otherwise, repeats }] of Object.entries(flags)) {
    const described = otherwise === undefined ? help : `${help} (default: ${otherwise})`;
    command.addOption(new Option(`--${name} ${value ?? ''}`.trim(), described));
    command.on(`option:${name}`, (text: string | null | undefined) => {
      const earlier = repeats ? given[name] : undefined;
      given[name] = (earlier === undefined ? '' : `${earlier},`) + (text ?? 'true');
    });
  }
  return given;
}
