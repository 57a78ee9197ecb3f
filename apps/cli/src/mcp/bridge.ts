import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import * as mcp from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { UserClient } from '#client';
import { messageOf, VERSION } from '#server/config';
import { say } from '../terminal/output.js';

/** How long to wait before listening for changes again after a failure. */
const RELISTEN_MS = 5000;

/** Serves MCP on stdio until the input closes. Each request is forwarded, and nothing is cached. */
export async function bridge({ calls }: UserClient, workspace: string, tools?: boolean): Promise<void> {
  const closing = new AbortController();
  const { signal } = closing;
  let current: mcp.McpServer['server'] | undefined;

  function newServer() {
    const { server } = new mcp.McpServer({ name: 'skillog', version: VERSION });
    server.registerCapabilities({
      prompts: { listChanged: true },
      completions: {},
      resources: { listChanged: true },
      extensions: { 'io.modelcontextprotocol/skills': {} },
      ...(tools && { tools: {} }),
    });
    server.fallbackRequestHandler = async ({ method, params }, { mcpReq }) => {
      // `_meta` is not forwarded, because it names the editor's protocol version and not ours.
      const request = { method, params: { ...params, _meta: undefined } };
      const answer = await calls.mcp(workspace, request, { tools, signal: mcpReq.signal }).catch((error: unknown) => {
        throw new mcp.ProtocolError(mcp.INTERNAL_ERROR, messageOf(error));
      });
      if ('error' in answer) throw new mcp.ProtocolError(answer.error.code, answer.error.message, answer.error.data);
      return answer.result as mcp.Result;
    };
    return (current = server);
  }

  async function relayChanges(changes: AsyncIterator<unknown>): Promise<void> {
    for (let hasWarned = false; !signal.aborted; changes = calls.changes(workspace, { signal })) {
      try {
        while (!(await changes.next()).done) {
          hasWarned = false;
          if (current?.transport)
            await Promise.all([current.sendResourceListChanged(), current.sendPromptListChanged()]);
        }
      } catch (error) {
        if (!hasWarned) say(`warning: Changes to skills are not being passed on. ${messageOf(error)}`);
        hasWarned = true;
        await sleep(RELISTEN_MS, undefined, { signal }).catch(() => undefined);
      }
    }
  }

  // Listening starts first, so that no change is missed and a wrong key or workspace fails at once.
  const changes = calls.changes(workspace, { signal });
  await changes.next();
  const stdio = serveStdio(newServer, { onerror: () => say('warning: A line of input was not an MCP message.') });
  // The SDK only pauses stdin when it gives up, as when the editor stops reading. Close it too.
  process.stdin.once('pause', () => process.stdin.destroy());
  const relaying = relayChanges(changes);
  await finished(process.stdin, { writable: false }).catch(() => undefined);
  closing.abort();
  await Promise.all([relaying, stdio.close()]);
}
