import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import OpenAI from 'openai';
import type { Http } from './http.js';

interface Received {
  url: string | undefined;
  headers: IncomingHttpHeaders;
  text: string;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests read whatever the gateway sent
  body: any;
  /** Settles when the exchange is over, from either side. */
  closed: Promise<unknown>;
}

type Script = (response: ServerResponse, request: Received) => unknown;

const HEAD = { id: 'chatcmpl-1', created: 1, model: 'small' };

export const answersJson =
  (body: unknown, status = 200, headers = {}): Script =>
  (response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));

export const says = (message: object) =>
  answersJson({
    ...HEAD,
    object: 'chat.completion',
    choices: [{ index: 0, message: { role: 'assistant', ...message }, finish_reason: 'stop' }],
  });

export function event(delta: object, finish: string | null = null, index = 0) {
  const choices = [{ index, delta, finish_reason: finish }];
  return `data: ${JSON.stringify({ ...HEAD, object: 'chat.completion.chunk', choices })}\n\n`;
}

export const DONE = 'data: [DONE]\n\n';

export const openStream = (response: ServerResponse) =>
  response.writeHead(200, { 'content-type': 'text/event-stream' });

export const streams =
  (...events: string[]): Script =>
  (response) =>
    openStream(response).end(events.join(''));

/** Stands in for a paid LLM server, on loopback. It answers as its `script` says, and keeps what it was sent. */
export async function startLlmServer() {
  const server = createServer((request, response) => {
    const closed = once(response, 'close');
    void text(request).then((sent) => {
      const { url, headers } = request;
      const received = { url, headers, text: sent, body: sent === '' ? undefined : JSON.parse(sent), closed };
      standIn.received.push(received);
      standIn.script(response, received);
    });
  }).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const standIn = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    script: says({ content: 'Hello' }),
    received: [] as Received[],
    get last() {
      return this.received[this.received.length - 1];
    },
    stop: () => server.close().closeAllConnections(),
  };
  return standIn;
}

export type LlmServer = Awaited<ReturnType<typeof startLlmServer>>;

/** The official client, pointed at the gateway. */
export const openAiAs = ({ url, key }: Http, workspace = 'general', defaultHeaders = {}) =>
  new OpenAI({ baseURL: `${url}/api/workspaces/${workspace}/v1`, apiKey: key, maxRetries: 0, defaultHeaders });
