import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { expect, it } from 'vitest';
import { Sealer } from '#dlp';
import { readSettings } from '#server';
import { answers, neverAnswers, type Reply, startReceiver } from '../../../../test/support/receiver.js';
import { Receivers } from './receivers.js';

function post(url: string, answerMs?: number) {
  const { webhookHosts } = readSettings({ 'webhook-hosts': '127.0.0.1' }, {});
  const receivers = new Receivers(new Sealer([randomBytes(32)]), webhookHosts, answerMs);
  const message = { id: 'msg_1', contentType: 'application/json', body: '{}' };
  return receivers.post('acme', receivers.register('acme', url), message, new AbortController().signal);
}

it.each<[string, Reply]>([
  ['The receiver closed the connection without an answer.', ({ socket }) => socket?.destroy()],
  ["The receiver's answer is not valid HTTP, or its headers are too large.", ({ socket }) => socket?.end('hello\r\n')],
  ["The receiver's answer is not valid HTTP, or its headers are too large.", answers(200, { x: 'x'.repeat(100_000) })],
])('says only: %s', async (error, reply) => {
  expect(await post((await startReceiver(reply)).url)).toEqual({ delivered: false, status: null, error });
});

it('names a failed TLS handshake', async () => {
  const { port } = await startReceiver();
  expect((await post(`https://127.0.0.1:${port}`)).error).toBe('The TLS handshake with the receiver failed.');
});

it('gives up on a silent receiver', async () => {
  const { url } = await startReceiver(neverAnswers);
  expect((await post(url, 50)).error).toBe('The receiver did not answer within 0.05 seconds.');
});

it('hangs up on an answer without end', async () => {
  let closed: Promise<unknown> | undefined;
  const { url } = await startReceiver((response) => {
    closed = once(response, 'close');
    response.writeHead(200).write('and so on');
  });
  expect((await post(url)).delivered).toBe(true);
  await closed;
});

it('passes on how long the receiver asks to wait', async () => {
  const { url } = await startReceiver(answers(429, { 'retry-after': '7' }));
  expect(await post(url)).toMatchObject({ status: 429, retryAfterMs: 7000 });
});
