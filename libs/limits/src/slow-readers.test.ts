import { once } from 'node:events';
import { createServer, get } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { cutOffIfStalled } from './slow-readers.js';

async function openExchange() {
  const server = createServer();
  onTestFinished(() => server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const request = get({ host: '127.0.0.1', port: server.address().port });
  const [, response] = await once(server, 'request');
  cutOffIfStalled(response, 20);
  response.flushHeaders();
  const [answer] = await once(request, 'response');
  return { response, answer };
}

it('cuts off a reader that takes nothing, also after a silence', async () => {
  const { response, answer } = await openExchange();
  await once(response, 'timeout');
  response.end(Buffer.alloc(64 * 1024 * 1024));
  await once(response, 'close');
  await expect(text(answer)).rejects.toThrow('aborted');
});

it('lets a reader wait for an answer that is slow to come', async () => {
  const { response, answer } = await openExchange();
  await once(response, 'timeout');
  response.end('late');
  expect(await text(answer)).toBe('late');
});
