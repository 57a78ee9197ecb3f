import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  type CompleteResult,
  type GetPromptResult,
  INTERNAL_ERROR,
  type ListPromptsResult,
  McpServer,
  ProtocolError,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { UserClient } from '#client';
import { VERSION } from '#server/config';
import { messageOf } from '../terminal/failure.js';
import { say } from '../terminal/output.js';

/** The wait before listening again, after the server has refused it. */
const RELISTEN_MS = 5000;

/** Serves MCP on standard input and output until the input closes. Every answer is the server's, so nothing is kept here. */
export async function bridge({ calls }: UserClient, workspace: string): Promise<void> {
  const closing = new AbortController();
  const { signal } = closing;
  let current: McpServer['server'] | undefined;

  async function forward<R>(method: string, params: object, cancelled: AbortSignal): Promise<R> {
    const answer = await calls.mcp(workspace, { method, params }, { signal: cancelled }).catch((error: unknown) => {
      throw new ProtocolError(INTERNAL_ERROR, messageOf(error));
    });
    if ('error' in answer) throw new ProtocolError(answer.error.code, answer.error.message, answer.error.data);
    return answer.result as R;
  }

  // The editor's `_meta` names its own revision, and so stays here.
  function newServer() {
    const { server } = new McpServer({ name: 'skillog', version: VERSION });
    server.registerCapabilities({ prompts: { listChanged: true }, completions: {} });
    server.setRequestHandler('prompts/list', ({ method, params }, { mcpReq }) =>
      forward<ListPromptsResult>(method, { cursor: params?.cursor }, mcpReq.signal),
    );
    server.setRequestHandler('prompts/get', ({ method, params }, { mcpReq }) =>
      forward<GetPromptResult>(method, { name: params.name, arguments: params.arguments }, mcpReq.signal),
    );
    server.setRequestHandler('completion/complete', ({ method, params: { ref, argument } }, { mcpReq }) =>
      forward<CompleteResult>(method, { ref, argument }, mcpReq.signal),
    );
    return (current = server);
  }

  async function passOn(changes: AsyncIterator<unknown>): Promise<void> {
    for (let hasWarned = false; !signal.aborted; changes = calls.changes(workspace, { signal })) {
      try {
        while (!(await changes.next()).done) {
          hasWarned = false;
          if (current?.transport) await current.sendPromptListChanged();
        }
      } catch (error) {
        if (!hasWarned) say(`warning: Changes to skills are not being passed on. ${messageOf(error)}`);
        hasWarned = true;
        await sleep(RELISTEN_MS, undefined, { signal }).catch(() => undefined);
      }
    }
  }

  // Listening before the first list is given leaves no gap, and a wrong key or workspace fails here.
  const changes = calls.changes(workspace, { signal });
  await changes.next();
  const stdio = serveStdio(newServer, { onerror: () => say('warning: A line of input was not an MCP message.') });
  // The SDK pauses the input when it gives up on it, as when the editor stops reading.
  process.stdin.once('pause', () => process.stdin.destroy());
  const passing = passOn(changes);
  await finished(process.stdin, { writable: false }).catch(() => undefined);
  closing.abort();
  await Promise.all([passing, stdio.close()]);
}
