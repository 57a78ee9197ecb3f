import * as newest from '@modelcontextprotocol/client';
import { SkillsClient } from '@modelcontextprotocol/client/ext/skills';
import * as newestStdio from '@modelcontextprotocol/client/stdio';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import {
  PromptListChangedNotificationSchema,
  ResourceListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { expect, onTestFinished, vi } from 'vitest';
import { fileEntryOf, SkillogClient } from '#client';
import { latestOf, readSkillFile } from '#formats';
import type { Http } from './http.js';
import { draft } from './org.js';
import { BIN } from './server.js';

export const MCP = '/api/workspaces/general/mcp';
export const REVISIONS = ['2025-11-25', '2026-07-28'];

/** A server's entry in a client's settings. */
export type Entry =
  { url: string; headers: Record<string, string> } | { command: string; args: string[]; env: Record<string, string> };

export const TRANSPORTS = {
  http: ({ url, key }: Http): Entry => ({ url: url + MCP, headers: { authorization: `Bearer ${key}` } }),
  stdio: ({ url, key }: Http): Entry => ({
    command: process.execPath,
    args: [BIN, 'mcp'],
    env: { SKILLOG_URL: url, SKILLOG_KEY: key },
  }),
};

export const eventually = <T>(check: () => T | Promise<T>) => vi.waitFor(check, { timeout: 30_000, interval: 25 });

export const rpc = (caller: Http, method: string, params?: unknown, path = MCP) =>
  caller.post(path, { jsonrpc: '2.0', id: 1, method, params });

/** Creates a skill with these files. A SKILL.md among them is imported, and becomes its `original`. */
export async function createFolder(
  { url, key }: Http,
  slug: string,
  folder: Record<string, string | Buffer>,
  fields = {},
) {
  const contents = Object.values(folder).map((content) => Buffer.from(content));
  const entries = await Promise.all(Object.keys(folder).map((path, index) => fileEntryOf(path, contents[index])));
  const original = entries.find(({ path }) => /^skill\.md$/i.test(path));
  const files = entries.filter((entry) => entry !== original);
  const imported = original && importedFrom(slug, folder[original.path].toString());
  const skill = draft(slug, { ...imported, files, original, ...fields });
  return new SkillogClient({ url, key }).skills.create(skill, { contents });
}

function importedFrom(slug: string, text: string) {
  const [read] = readSkillFile({ segments: [slug, 'SKILL.md'], depth: 0, text: text.replace(/^\uFEFF/, '') });
  return latestOf(read).content;
}

const INFO = { name: 'test', version: '1' };

/** The official client for a revision, connected and listening. It is closed when the test ends. */
export async function connect(revision: string, entry: Entry) {
  const heard = { changes: 0, resourceChanges: 0, streams: 0, errors: [] as Error[], hasEnded: false };
  const client = await (revision === '2026-07-28' ? connectNewest : connectEarlier)(entry, heard);
  client.onerror = (error) => heard.errors.push(error);
  onTestFinished(() => client.close());
  const names = async () => (await client.listPrompts()).prompts.map(({ name }) => name);
  const hears = (count: number) => eventually(() => expect(heard.changes).toBe(count));
  return { client, heard, hears, names };
}

function newestTransportOf(entry: Entry) {
  return 'url' in entry
    ? new newest.StreamableHTTPClientTransport(new URL(entry.url), { requestInit: { headers: entry.headers } })
    : new newestStdio.StdioClientTransport({ ...entry, maxBufferSize: 32 * 2 ** 20 });
}

/** Only the newest package has a client for the skills extension. It speaks both revisions. */
export async function connectSkills(revision: string, entry: Entry) {
  const mode = revision === '2026-07-28' ? { pin: revision } : 'legacy';
  const client = new newest.Client(INFO, { versionNegotiation: { mode } });
  await client.connect(newestTransportOf(entry));
  onTestFinished(() => client.close());
  expect(client.getNegotiatedProtocolVersion()).toBe(revision);
  return { client, skills: new SkillsClient(client) };
}

async function connectNewest(entry: Entry, heard) {
  const client = new newest.Client(INFO, { versionNegotiation: { mode: { pin: '2026-07-28' } } });
  client.setNotificationHandler('notifications/resources/list_changed', () => void heard.resourceChanges++);
  client.setNotificationHandler('notifications/prompts/list_changed', () => void heard.changes++);
  await client.connect(newestTransportOf(entry));
  const { closed } = await client.listen({ promptsListChanged: true, resourcesListChanged: true });
  void closed.then(() => (heard.hasEnded = true));
  return client;
}

async function connectEarlier(entry: Entry, heard) {
  const client = new Client(INFO);
  client.setNotificationHandler(PromptListChangedNotificationSchema, () => void heard.changes++);
  client.setNotificationHandler(ResourceListChangedNotificationSchema, () => void heard.resourceChanges++);
  if (!('url' in entry)) {
    await client.connect(new StdioClientTransport(entry));
    return client;
  }
  // This client opens its stream in the background.
  const watchingFetch = async (url, init) => {
    const response = await fetch(url, init);
    if (init.method === 'GET' && response.ok) heard.streams++;
    return response;
  };
  const options = {
    requestInit: { headers: entry.headers },
    fetch: watchingFetch,
    reconnectionOptions: {
      initialReconnectionDelay: 200,
      maxReconnectionDelay: 200,
      reconnectionDelayGrowFactor: 1,
      maxRetries: 300,
    },
  };
  await client.connect(new StreamableHTTPClientTransport(new URL(entry.url), options));
  await eventually(() => expect(heard.streams).toBeGreaterThan(0));
  return client;
}

/** A stream as earlier revisions open it. `text` resolves when the server ends it. */
export async function listen({ url, key }: Http, signal?: AbortSignal) {
  const headers = { authorization: `Bearer ${key}`, accept: 'text/event-stream' };
  const response = await fetch(url + MCP, { headers, signal });
  return { status: response.status, text: response.text().catch(() => 'broken') };
}
