// Only this file and its imports load the MCP SDK. It is imported at the first MCP request, to
// keep starts quick.
import {
  createMcpHandler,
  fromJsonSchema,
  isLegacyRequest,
  McpServer,
  ProtocolError,
  WebStandardStreamableHTTPServerTransport,
} from '@modelcontextprotocol/server';
import { SKILLS_EXTENSION_ID } from '@modelcontextprotocol/server/ext/skills';
import { Refusal } from '#api';
import type { CallableSkills } from '#domain';
import type { FileReader } from '#files';
import { problemOf } from '#http';
import { VERSION } from '#server/config';
import type { Logger } from '#telemetry';
import type { CallAuthorizer, CallContext } from '../access/call-authorizer.js';
import type { Prompts } from './prompts.js';
import type { Reserve } from './read-limit.js';
import { SkillManifests } from './skill-manifests.js';
import { SkillResources, URI_TEMPLATE } from './skill-resources.js';
import { TOOLS, type Tools } from './tools.js';

type Server = McpServer['server'];

const INVALID_PARAMS = -32602;
const INTERNAL_ERROR = -32603;

const LIST_PARAMS = fromJsonSchema<{ cursor?: string }>({ type: 'object', properties: { cursor: { type: 'string' } } });
const GET_PARAMS = fromJsonSchema<{ uri: string }>({
  type: 'object',
  properties: { uri: { type: 'string' } },
  required: ['uri'],
});

/** The SDK adds these fields to the results of the base protocol, but not to an extension's. */
const UNCACHED = { ttlMs: 0, cacheScope: 'private' };

export interface McpMessage {
  request: Request;
  /** The request's body. */
  message: unknown;
  ctx: CallContext;
  skills: CallableSkills;
  prompts: Prompts;
  reserve: Reserve;
  /** Absent unless the URL asks for tools. */
  tools?: Tools;
}

/** The response to `subscriptions/listen`, with functions that write to its stream and end it. */
export interface ListenStream {
  response: Response;
  notify: () => void;
  end: () => void;
}

/** Each request gets a server of its own, so any instance can answer any request. */
export class Protocol {
  private readonly manifests: SkillManifests;

  constructor(
    private readonly authorizer: CallAuthorizer,
    private readonly files: FileReader,
    private readonly logger: Logger,
    private readonly heartbeatMs: number,
  ) {
    this.manifests = new SkillManifests(files);
  }

  async answer(incoming: McpMessage): Promise<Response> {
    const { request, message: parsedBody } = incoming;
    if (!(await isLegacyRequest(request, parsedBody))) return this.handlerOf(incoming).fetch(request, { parsedBody });
    // For earlier revisions the SDK would answer with a stream, which needlessly holds a
    // connection.
    const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
    const server = this.serverOf(incoming);
    // The SDK would wait for ever for the answer to a message that its own batch cancels.
    server.removeNotificationHandler('notifications/cancelled');
    await server.connect(transport);
    return transport.handleRequest(request, { parsedBody }).finally(() => server.close());
  }

  async subscribe(incoming: McpMessage): Promise<ListenStream> {
    const handler = this.handlerOf(incoming);
    return {
      response: await handler.fetch(incoming.request, { parsedBody: incoming.message }),
      notify: () => {
        handler.notify.resourcesChanged();
        handler.notify.promptsChanged();
      },
      end: () => void handler.close(),
    };
  }

  private handlerOf(incoming: McpMessage) {
    return createMcpHandler(() => this.serverOf(incoming), { legacy: 'reject', keepAliveMs: this.heartbeatMs });
  }

  private serverOf(incoming: McpMessage) {
    const { server } = new McpServer({ name: 'skillog', version: VERSION });
    this.servePrompts(server, incoming.prompts);
    this.serveSkills(server, incoming);
    if (incoming.tools) this.serveTools(server, incoming.tools);
    return server;
  }

  private serveTools(server: Server, tools: Tools): void {
    server.registerCapabilities({ tools: {} });
    server.setRequestHandler('tools/list', () => ({ tools: TOOLS }));
    server.setRequestHandler('tools/call', ({ params }) =>
      this.withMcpErrors(() => tools.call(params.name, params.arguments)),
    );
  }

  private servePrompts(server: Server, prompts: Prompts): void {
    server.registerCapabilities({ prompts: { listChanged: true }, completions: {} });
    server.setRequestHandler('prompts/list', ({ params }) => this.withMcpErrors(() => prompts.list(params?.cursor)));
    server.setRequestHandler('prompts/get', ({ params }) =>
      this.withMcpErrors(() => prompts.get(params.name, params.arguments)),
    );
    server.setRequestHandler('completion/complete', ({ params: { ref, argument } }) => {
      if (ref.type === 'ref/prompt') return this.withMcpErrors(() => prompts.complete(ref.name, argument));
      if (ref.uri === URI_TEMPLATE) return { completion: { values: [] } };
      throw new ProtocolError(INVALID_PARAMS, `The only resource template is ${URI_TEMPLATE}.`);
    });
  }

  private serveSkills(server: Server, { ctx, skills, reserve }: McpMessage): void {
    const resources = new SkillResources(this.files, this.manifests, ctx.org, skills, reserve);
    // Reading can wait for memory and for the journal, so access is checked again afterwards.
    const read = <R>(work: () => Promise<R>) =>
      this.withMcpErrors(async () => {
        const result = await work();
        if (this.authorizer.reauthorize(ctx)) return result;
        throw new Refusal('unauthenticated', 'The key or login lost its access while the files were being read.');
      });
    server.registerCapabilities({ resources: { listChanged: true }, extensions: { [SKILLS_EXTENSION_ID]: {} } });
    server.setRequestHandler('skills/list', { params: LIST_PARAMS }, async ({ cursor }) => ({
      ...(await read(() => resources.list(cursor))),
      ...UNCACHED,
    }));
    server.setRequestHandler('skills/get', { params: GET_PARAMS }, async ({ uri }) => ({
      ...(await read(() => resources.get(uri))),
      ...UNCACHED,
    }));
    server.setRequestHandler('resources/list', ({ params }) => read(() => resources.listResources(params?.cursor)));
    server.setRequestHandler('resources/read', ({ params }) => read(() => resources.read(params.uri)));
    server.setRequestHandler('resources/templates/list', () => ({
      resourceTemplates: [{ uriTemplate: URI_TEMPLATE, name: 'skill-file', description: "A file in a skill's folder" }],
    }));
  }

  /**
   * Turns refusals into MCP errors. The key was checked before, so a 4xx is about the message's
   * parameters.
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
