import { createHmac, randomBytes } from 'node:crypto';
import { invalidRequest, type WebhookTest } from '#api';
import type { Sealer } from '#dlp';
import type { WebhookRow } from '#domain';
import type { Settings } from '#server';
import type { Message } from './messages.js';

export type Outcome = WebhookTest & {
  /** How long the receiver asked to be left alone. */
  retryAfterMs?: number;
};

type Sealed = Pick<WebhookRow, 'sealedUrl' | 'sealedSecret'>;

const SEALING_PURPOSE = 'webhooks';
const SECRET_PREFIX = 'whsec_';
const SECRET_BYTES = 32;
const ANSWER_MS = 10_000;

/** An error of `fetch` can hold the URL or a part of it, so only its code is used, to choose one of these. */
const CAUSES: [code: RegExp, sentence: string][] = [
  [/^ECONNREFUSED$/, 'The receiver refused the connection.'],
  [/^(ENOTFOUND|EAI_)/, "The receiver's host name could not be resolved."],
  [/^(ECONNRESET|EPIPE|UND_ERR_SOCKET)$/, 'The receiver closed the connection without an answer.'],
  [/CERT|^UNABLE_TO_/, "The receiver's TLS certificate is not trusted, has expired, or is for another host."],
  [/^ERR_(SSL|TLS)_/, 'The TLS handshake with the receiver failed.'],
  [/^(HPE_|UND_ERR_HEADERS_OVERFLOW)/, "The receiver's answer is not valid HTTP, or its headers are too large."],
];

/** Holds the only code that sees a webhook's URL and secret. Nothing that it returns or throws holds a stored one. */
export class Receivers {
  constructor(
    private readonly sealer: Sealer,
    private readonly hosts: Settings['webhookHosts'],
    private readonly answerMs = ANSWER_MS,
  ) {}

  /** Checks a new webhook's URL, makes its secret, and seals both. */
  register(org: string, url: string): Sealed & { secret: string } {
    if (!this.hosts.admit(new URL(url))) {
      throw invalidRequest('url', 'must have a host that the operator lists in --webhook-hosts');
    }
    const secret = SECRET_PREFIX + randomBytes(SECRET_BYTES).toString('base64');
    const seal = (text: string) => this.sealer.sealSecret(org, SEALING_PURPOSE, text);
    return { secret, sealedUrl: seal(url), sealedSecret: seal(secret) };
  }

  /** Makes one attempt, which `signal` can cut short. It never rejects. */
  async post(org: string, webhook: Sealed, message: Message, signal: AbortSignal): Promise<Outcome> {
    const open = (sealed: string) => this.sealer.openSecret(org, SEALING_PURPOSE, sealed);
    const [url, secret] = [open(webhook.sealedUrl), open(webhook.sealedSecret)];
    if (url === undefined || secret === undefined) {
      return failure(
        'Its URL was sealed with a key that SKILLOG_SEAL_KEY lacks. Add that key. ' +
          'A new webhook would work without it, but would not get the events that wait for this one.',
      );
    }
    if (!this.hosts.admit(new URL(url))) return failure('Its host is not in --webhook-hosts. Ask the operator.');

    // `AbortSignal.any` is not used, because on Node 20 it leaks for as long as `signal` lives.
    const request = new AbortController();
    const abort = () => request.abort();
    const timer = setTimeout(abort, this.answerMs);
    signal.addEventListener('abort', abort);
    try {
      signal.throwIfAborted();
      const options = { method: 'POST', headers: headersOf(message, secret), body: message.body };
      return outcomeOf(await fetch(url, { ...options, redirect: 'manual', signal: request.signal }));
    } catch (error) {
      if (signal.aborted) return failure('The registry is stopping.');
      if (request.signal.aborted) return failure(`The receiver did not answer within ${this.answerMs / 1000} seconds.`);
      return failure(causeOf(error));
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', abort);
      // This drops whatever has not arrived of the answer's body, which is never read.
      abort();
    }
  }
}

export const failure = (error: string): Outcome => ({ delivered: false, status: null, error });

/** Signs as Standard Webhooks does. The time is that of the attempt, since receivers refuse an old one. */
function headersOf({ id, contentType, body }: Message, secret: string): Record<string, string> {
  const timestamp = String(Math.floor(Date.now() / 1000));
  const key = Buffer.from(secret.slice(SECRET_PREFIX.length), 'base64');
  const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${body}`).digest('base64');
  return {
    'content-type': contentType,
    'user-agent': 'Skillog',
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${signature}`,
  };
}

function outcomeOf({ ok, status, headers }: Response): Outcome {
  if (ok) return { delivered: true, status, error: null };
  const isRedirect = status >= 300 && status < 400;
  const error = `The receiver answered ${status}.${isRedirect ? ' Redirects are not followed.' : ''}`;
  return { delivered: false, status, error, retryAfterMs: Number(headers.get('retry-after')) * 1000 || 0 };
}

function causeOf(error: unknown): string {
  const { code = '', message } = (error as { cause?: Partial<NodeJS.ErrnoException> }).cause ?? {};
  if (message === 'bad port') return 'Its port is one that the Fetch standard blocks. Use another.';
  return CAUSES.find(([pattern]) => pattern.test(code))?.[1] ?? 'The receiver could not be reached.';
}
