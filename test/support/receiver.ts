import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished } from 'vitest';
import { type Http, listAll, ok } from './http.js';

/** The flags that let a server call a receiver. */
export const LOOPBACK_HOOKS = ['--webhook-hosts', '127.0.0.1'];

/** For `expect.poll` on a busy machine. */
export const PATIENTLY = { timeout: 25_000 };

export interface Delivery {
  path: string;
  headers: IncomingHttpHeaders;
  text: string;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests read whatever the server sent
  body: any;
  /** Undefined if the receiver has not answered. */
  status?: number;
}

export type Reply = (response: ServerResponse, delivery: Delivery) => unknown;

export const answers =
  (status: number, headers = {}): Reply =>
  (response) =>
    response.writeHead(status, headers).end();

export const neverAnswers: Reply = () => undefined;

/** A webhook receiver on loopback, which ends with the test. Set its `reply` to change how it answers. */
export async function startReceiver(reply = answers(204)) {
  const deliveries: Delivery[] = [];
  const server = createServer((request, response) => {
    const record = (sent: string) => {
      const delivery: Delivery = { path: request.url, headers: request.headers, text: sent, body: JSON.parse(sent) };
      deliveries.push(delivery);
      receiver.reply(response, delivery);
      if (response.headersSent) delivery.status = response.statusCode;
    };
    // A request whose sender was killed half way is no delivery.
    text(request).then(record, () => undefined);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);

  const accepted = () => deliveries.filter(({ status }) => status < 300);
  const seqs = () => accepted().map(({ body }) => body.seq as number);
  const receiver = {
    port,
    url: `http://127.0.0.1:${port}`,
    reply,
    deliveries,
    accepted,
    seqs,
    stop,
    until: (count: number) => expect.poll(() => deliveries.length, PATIENTLY).toBeGreaterThanOrEqual(count),
  };
  return receiver;
}

export type Receiver = Awaited<ReturnType<typeof startReceiver>>;

/** Creates a webhook, and gives ways to follow it through any registry. */
export async function addWebhook(admin: Http, url: string, fields: object = {}) {
  const answer = admin.post('/api/webhooks', { url, ...fields });
  const { id, secret } = await ok(answer);
  const seq = Number((await answer).headers.get('skillog-seq'));
  const path = `/api/webhooks/${id}`;
  const status = (as = admin) => ok(as.get(path));
  return {
    id,
    secret,
    seq,
    path,
    status,
    until: (wanted: object, as = admin) => expect.poll(() => status(as), PATIENTLY).toMatchObject(wanted),
    /** The `seq` of each event after the webhook's creation. */
    due: async (as = admin) => (await listAll(as, `/api/events?after=${seq}`)).map((event) => event.seq as number),
  };
}
