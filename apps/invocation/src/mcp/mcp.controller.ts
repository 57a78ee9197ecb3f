import { Readable } from 'node:stream';
import { Controller, Query, Req, Res } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { MAX_MCP_BATCH, type McpQuery, Refusal } from '#api';
import { isList, isObject } from '#contract';
import { FileReader } from '#files';
import { AcceptsHeader, AnswersAsJsonRpc, asksForEvents, lastEventIdOf, NeedsKey, prepareStream, Route } from '#http';
import { Timeouts } from '#limits';
import { Logger } from '#telemetry';
import { Calls } from '../calls/calls.js';
import { CallAuthorizer } from '../access/call-authorizer.js';
import { ChangeNotifier, changeStream } from './change-notifier.js';
import { Prompts } from './prompts.js';
import type { Protocol } from './protocol.js';
import { ReadLimit } from './read-limit.js';
import { refuseRebinding } from './rebinding.js';
import { Tools } from './tools.js';

type McpRequest = FastifyRequest<{ Params: { ws: string }; Querystring: { after?: unknown } }>;

@ApiTags('mcp')
@NeedsKey()
@AcceptsHeader('On-Behalf-Of', 'Skillog-Min-Seq')
@Controller()
export class McpController {
  private protocol: Protocol | undefined;

  constructor(
    private readonly authorizer: CallAuthorizer,
    private readonly calls: Calls,
    private readonly files: FileReader,
    private readonly readLimit: ReadLimit,
    private readonly notifier: ChangeNotifier,
    private readonly logger: Logger,
    private readonly timeouts: Timeouts,
  ) {}

  @Route('POST /api/workspaces/:ws/mcp')
  @AnswersAsJsonRpc()
  async message(@Req() request: McpRequest, @Query() query: McpQuery, @Res() reply: FastifyReply) {
    refuseRebinding(request);
    const protocol = this.protocol ?? (await this.load(reply));
    const { body: message, params } = request;
    return this.authorizer.authorize(reply, async (ctx) => {
      const prompts = new Prompts(this.calls, ctx, params.ws);
      if (message === undefined || (isList(message) && message.length > MAX_MCP_BATCH)) {
        throw new Refusal('invalid_request', `Send one JSON-RPC message, or a batch of at most ${MAX_MCP_BATCH}.`);
      }
      const tools = query.tools ? new Tools(this.calls, ctx, params.ws) : undefined;
      return this.readLimit.run(ctx, isList(message), async (reserve) => {
        const incoming = {
          request: webRequestOf(request),
          message,
          ctx,
          skills: prompts.skills,
          prompts,
          tools,
          reserve,
        };
        if (!isObject(message) || message.method !== 'subscriptions/listen') {
          return send(await protocol.answer(incoming), reply);
        }
        const watch = this.notifier.reserve(ctx, params.ws, reply);
        const fingerprint = prompts.fingerprint();
        const { response, notify, end } = await protocol.subscribe(incoming);
        watch({ fingerprint, notify, end });
        return send(response, reply);
      });
    });
  }

  @Route('GET /api/workspaces/:ws/mcp')
  @AcceptsHeader('Last-Event-ID')
  listen(@Req() request: McpRequest, @Res({ passthrough: true }) reply: FastifyReply): Promise<Readable> {
    refuseRebinding(request);
    const { params, query } = request;
    return this.authorizer.authorize(reply, (ctx) => {
      const prompts = new Prompts(this.calls, ctx, params.ws);
      if (!asksForEvents(request) || request.method === 'HEAD') {
        const advice = 'Give this URL to an MCP client, or listen with "Accept: text/event-stream".';
        throw new Refusal('invalid_request', `This is an MCP endpoint. ${advice}`);
      }
      const watch = this.notifier.reserve(ctx, params.ws, reply);
      const after = lastEventIdOf(request) ?? query.after;
      const fingerprint = typeof after === 'string' ? after : prompts.fingerprint();
      const { body, listener } = changeStream(request, fingerprint, this.timeouts.heartbeatMs);
      watch(listener);
      openEvents(reply);
      return body;
    });
  }

  private async load(reply: FastifyReply): Promise<Protocol> {
    await this.authorizer.requireKnownKey(reply);
    const { Protocol } = await import('./protocol.js');
    return (this.protocol ??= new Protocol(this.authorizer, this.files, this.logger, this.timeouts.heartbeatMs));
  }
}

/**
 * As on every route, the body counts as JSON whatever its declared type. The SDK is given no key.
 */
function webRequestOf(request: FastifyRequest): Request {
  const headers = new Headers({ 'content-type': 'application/json', accept: 'application/json, text/event-stream' });
  for (const [name, value] of Object.entries(request.headers)) {
    if (name.startsWith('mcp-')) headers.set(name, String(value));
  }
  return new Request('http://localhost/', { method: 'POST', headers });
}

function openEvents(reply: FastifyReply): void {
  prepareStream(reply.header('connection', 'close'), 'text/event-stream');
}

/** Nest would keep a body that it sends in the heap until the client has read all of it. */
async function send(response: Response, reply: FastifyReply): Promise<void> {
  const type = response.headers.get('content-type') ?? '';
  reply.code(response.status).header('cache-control', 'no-store');
  if (response.body === null) {
    reply.send();
  } else if (type.startsWith('text/event-stream')) {
    openEvents(reply);
    reply.send(Readable.fromWeb(response.body));
  } else {
    reply.type(type).send(await response.text());
  }
}
