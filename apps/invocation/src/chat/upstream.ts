import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { Injectable } from '@nestjs/common';
import { type LlmSettings, Settings } from '#server';
import { Logger } from '#telemetry';
import { urlUnder } from '../base-url.js';
import { KeyRedactor } from './key-redactor.js';
import { failure, type UpstreamError } from './upstream-error.js';
import { UpstreamReply } from './upstream-reply.js';

/**
 * The model server. Nothing of the caller's request goes there but the body given. It does not use `fetch`, which has
 * a time limit of its own that a slow model can exceed.
 */
@Injectable()
export class Upstream {
  private readonly redactor: KeyRedactor;

  constructor(
    private readonly settings: Settings,
    private readonly logger: Logger,
  ) {
    this.redactor = new KeyRedactor(settings.llm);
  }

  get isConfigured(): boolean {
    return this.settings.llm !== undefined;
  }

  /** The model server's settings. It throws the caller's error if there are none. */
  requireConfigured(): LlmSettings {
    if (this.settings.llm) return this.settings.llm;
    throw failure(503, 'upstream_not_configured', 'There is no model server. Ask the operator to set --llm-url.');
  }

  /** Resolves when a successful reply begins. Without a body it is a GET. */
  async send(path: string, signal: AbortSignal, body?: string): Promise<UpstreamReply> {
    const llm = this.requireConfigured();
    const url = urlUnder(llm.url, path);
    const request = (url.protocol === 'https:' ? httpsRequest : httpRequest)(url, {
      method: body === undefined ? 'GET' : 'POST',
      headers: {
        'accept-encoding': 'identity',
        'user-agent': 'skillog',
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...(llm.key !== undefined && { authorization: `Bearer ${llm.key}` }),
      },
      // A kept connection may be closed just as it is used again, and a completion is not safe to retry.
      agent: false,
      timeout: llm.timeoutMs,
      signal,
    });

    let timeout: UpstreamError | undefined;
    request.on('timeout', () => {
      timeout = failure(
        504,
        'upstream_timeout',
        `The model server was silent for ${llm.timeoutMs / 1000} s. Try again.`,
      );
      request.destroy();
    });
    const lost = (error: NodeJS.ErrnoException) => {
      if (!signal.aborted) this.logger.warn({ cause: timeout ? 'timeout' : error.code }, 'The model server failed');
      const advice = 'Try again; if it lasts, tell the operator.';
      return timeout ?? failure(502, 'upstream_unreachable', `The connection to the model server failed. ${advice}`);
    };
    const reply = await new Promise<UpstreamReply>((resolve, reject) => {
      const fail = (error: Error) => reject(lost(error));
      request.once('error', fail).once('response', (response) => {
        // From here on, the same errors also end the response, whose reader reports them.
        request.off('error', fail).on('error', () => undefined);
        resolve(new UpstreamReply(response, this.redactor, lost));
      });
      request.end(body);
    });
    await reply.requireSuccess();
    return reply;
  }
}
