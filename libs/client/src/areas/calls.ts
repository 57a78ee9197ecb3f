import type * as api from '#api';
import { Listing } from '../listing.js';
import type { ListOptions, RequestOptions, ToolOptions } from '../options.js';
import { Area } from '../transport.js';

type McpAnswer = { result: object } | { error: { code: number; message: string; data?: unknown } };

export class Calls extends Area {
  /** Text that calls no skill is not an error: it comes back masked, with `kind: 'message'`. */
  invoke(workspaceId: string, request: api.InvokeRequest, options?: RequestOptions): Promise<api.Invocation> {
    return this.transport.read('POST /api/workspaces/:ws/invoke', { ws: workspaceId, body: request }, options);
  }

  /** What the chat gateway would send an LLM for this conversation. It counts as no call. */
  stages(workspaceId: string, request: api.StagesRequest, options?: RequestOptions): Promise<api.Stages> {
    return this.transport.read('POST /api/workspaces/:ws/stages', { ws: workspaceId, body: request }, options);
  }

  mask(request: api.MaskRequest, options?: RequestOptions): Promise<api.MaskedText> {
    return this.transport.read('POST /api/dlp/mask', { body: request }, options);
  }

  /** What the caller can call in a workspace. */
  palette(workspaceId: string, options?: { q?: string; tag?: string } & ListOptions): Listing<api.PaletteItem> {
    return this.transport.list('GET /api/workspaces/:ws/palette', { ws: workspaceId }, options);
  }

  /** Lists the palette as a provider's tools. Send a tool's name and input as a `skillCall`. */
  tools<F extends api.ToolFormat>(workspaceId: string, format: F, options: ToolOptions = {}): Promise<api.Tools[F][]> {
    const { q, tag, slugs, onWarning = ({ message }) => console.warn(`Skillog: ${message}`) } = options;
    return new Listing(async (cursor) => {
      const query = { format, q, tag, slugs: slugs?.join(), cursor };
      const page = await this.transport.read('GET /api/workspaces/:ws/tools', { ws: workspaceId, query }, options);
      if (cursor === undefined) for (const warning of page.warnings) onWarning(warning);
      return page as api.ToolPage<api.Tools[F]>;
    }).all();
  }

  /** Yields once it is listening, and after each change of the palette, even across an outage. */
  changes(workspaceId: string, options: RequestOptions = {}): AsyncGenerator<unknown, void> {
    return this.transport.stream(
      'GET /api/workspaces/:ws/mcp',
      { ws: workspaceId, query: { after: 'start' } },
      options,
    );
  }

  /** Sends one MCP request. A JSON-RPC error is returned as an answer, and does not reject. */
  mcp(
    workspaceId: string,
    request: { method: string; params: object },
    options?: api.McpQuery & RequestOptions,
  ): Promise<McpAnswer> {
    const body = { jsonrpc: '2.0', id: 1, ...request };
    const query = { tools: options?.tools };
    const answer = this.transport.read('POST /api/workspaces/:ws/mcp', { ws: workspaceId, query, body }, options);
    return answer as Promise<McpAnswer>;
  }
}
