// Only this file loads the MCP SDK. It is imported at the first MCP request, to keep starts quick.
import {
  createMcpHandler,
  isLegacyRequest,
  McpServer,
  ProtocolError,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { Refusal } from '#api';
import { problemOf } from '#http';
import { VERSION } from '#server/config';
import type { Logger } from '#telemetry';
import type { Prompts } from './prompts.js';

const INVALID_PARAMS = -32602;
const INTERNAL_ERROR = -32603;

export interface McpMessage {
  request: Request;
  /** The request's body. */
  message: unknown;
  prompts: Prompts;
}

/** The response to `subscriptions/listen`, with functions that write to its stream and end it. */
export interface ListenStream {
  response: Response;
  notify: () => void;
  end: () => void;
}

/** Each request gets a server of its own, so any instance can answer any request. */
export class Protocol {
  constructor(
    private readonly logger: Logger,
    private readonly heartbeatMs: number,
  ) {}

  async answer(incoming: McpMessage): Promise<Response> {
    const { request, message: parsedBody, prompts } = incoming;
    if (!(await isLegacyRequest(request, parsedBody))) return this.handlerOf(prompts).fetch(request, { parsedBody });
    // For earlier revisions the SDK would answer with a stream, which needlessly holds a
    // connection.
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    const server = this.serverOf(prompts);
    await server.connect(transport);
    return transport.handleRequest(request, { parsedBody }).finally(() => server.close());
  }

  async subscribe({ request, message: parsedBody, prompts }: McpMessage): Promise<ListenStream> {
    const handler = this.handlerOf(prompts);
    return {
      response: await handler.fetch(request, { parsedBody }),
      notify: () => handler.notify.promptsChanged(),
      end: () => void handler.close(),
    };
  }

  private handlerOf(prompts: Prompts) {
    return createMcpHandler(() => this.serverOf(prompts), { legacy: 'reject', keepAliveMs: this.heartbeatMs });
  }

  private serverOf(prompts: Prompts) {
    const { server } = new McpServer({ name: 'skillog', version: VERSION });
    server.registerCapabilities({ prompts: { listChanged: true }, completions: {} });
    server.setRequestHandler('prompts/list', ({ params }) => this.withMcpErrors(() => prompts.list(params?.cursor)));
    server.setRequestHandler('prompts/get', ({ params }) =>
      this.withMcpErrors(() => prompts.get(params.name, params.arguments)),
    );
    server.setRequestHandler('completion/complete', ({ params: { ref, argument } }) => {
      if (ref.type !== 'ref/prompt') throw new ProtocolError(INVALID_PARAMS, 'Skillog offers prompts only.');
      return this.withMcpErrors(() => prompts.complete(ref.name, argument));
    });
    return server;
  }

  /**
   * Turns refusals into MCP errors. The key was checked before, so a 4xx is about the prompt's name
   * or arguments.
   */
  private async withMcpErrors<R>(work: () => R | Promise<R>): Promise<R> {
    try {
      return await work();
    } catch (error) {
      if (error instanceof Refusal && problemOf(error).status < 500) {
        throw new ProtocolError(INVALID_PARAMS, error.message, { code: error.code, ...error.extensions });
      }
      if (error instanceof Refusal) throw new ProtocolError(INTERNAL_ERROR, error.message, { code: error.code });
      // The SDK would pass the error's own message on.
      this.logger.error({ err: error }, 'An MCP request failed');
      throw new ProtocolError(INTERNAL_ERROR, "Skillog failed on this request. The operator's log has the cause.");
    }
  }
}
