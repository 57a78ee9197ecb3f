import { request as httpRequest } from 'node:http';
import { request as httpsRequest } from 'node:https';
import { Injectable } from '@nestjs/common';
import { type LlmSettings, Settings, urlUnder } from '#server';
import { Logger } from '#telemetry';
import { KeyRedactor } from './key-redactor.js';
import { gatewayError, type UpstreamError } from './upstream-error.js';
import { UpstreamReply } from './upstream-reply.js';

/**
 * The client for the LLM server. It forwards only the body that it is given, and none of the
 * caller's headers. It avoids `fetch`, whose built-in timeout a slow LLM can exceed.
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

  /** Returns the LLM server's settings, or throws a 503 if there is no such server. */
  requireConfigured(): LlmSettings {
    if (this.settings.llm) return this.settings.llm;
    throw gatewayError(503, 'upstream_not_configured', 'There is no LLM server. Ask the operator to set --llm-url.');
  }

  /** Sends a POST, or a GET if there is no body. Resolves when a successful response begins. */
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
      // A reused connection can close just as it is used, and a completion is unsafe to retry.
      agent: false,
      timeout: llm.timeoutMs,
      signal,
    });

    let timeout: UpstreamError | undefined;
    request.on('timeout', () => {
      timeout = gatewayError(
        504,
        'upstream_timeout',
        `The LLM server was silent for ${llm.timeoutMs / 1000} s. Try again.`,
      );
      request.destroy();
    });
    const connectionError = (error: NodeJS.ErrnoException) => {
      if (!signal.aborted) this.logger.warn({ cause: timeout ? 'timeout' : error.code }, 'The LLM server failed');
      const advice = 'Try again; if it lasts, tell the operator.';
      return timeout ?? gatewayError(502, 'upstream_unreachable', `The connection to the LLM server failed. ${advice}`);
    };
    const reply = await new Promise<UpstreamReply>((resolve, reject) => {
      const fail = (error: Error) => reject(connectionError(error));
      request.once('error', fail).once('response', (response) => {
        // Later errors also end the response stream, so `UpstreamReply` reports them.
        request.off('error', fail).on('error', () => undefined);
        resolve(new UpstreamReply(response, this.redactor, connectionError));
      });
      request.end(body);
    });
    await reply.requireSuccess();
    return reply;
  }
}
