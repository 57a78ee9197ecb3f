import { once } from 'node:events';
import { request } from 'node:http';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ByteSemaphore } from './byte-semaphore.js';
import { limitLargeBodies } from './large-bodies.js';

const LIMIT = 100_000;

/** An owner has room for one body of the largest size. */
async function serve(timeoutMs = 60_000) {
  const fastify = new FastifyAdapter({ bodyLimit: LIMIT, forceCloseConnections: true }).getInstance();
  const semaphore = new ByteSemaphore(LIMIT * 8);
  const acquire = vi.spyOn(semaphore, 'acquire');
  limitLargeBodies(fastify, ({ headers }) => Promise.resolve(headers.owner), timeoutMs, semaphore);
  const parked = [];
  fastify.post('/', () => 'ok').post('/park', () => new Promise((resolve) => parked.push(resolve)));
  const url = await fastify.listen({ host: '127.0.0.1', port: 0 });
  onTestFinished(() => fastify.close());

  const open = (owner, length, path = '') => {
    const headers = { owner, 'content-type': 'text/plain', ...(length && { 'content-length': length }) };
    const sending = request(url + path, { method: 'POST', headers, agent: false }).on('error', () => undefined);
    sending.flushHeaders();
    return sending;
  };
  const post = async (owner, length) => {
    const [answer] = await once(open(owner, length).end('x'.repeat(length)), 'response');
    return answer.resume().statusCode;
  };
  const arrived = (count) => vi.waitFor(() => expect(acquire).toHaveBeenCalledTimes(count), 10_000);
  return { open, post, arrived, parked };
}

test("a large body waits for its owner's earlier one, and nothing else does", async () => {
  const { open, post, arrived } = await serve();
  const stalled = open('a', LIMIT);
  await arrived(1);
  const answered = vi.fn((status) => status);
  const waiting = post('a', LIMIT).then(answered);
  await arrived(2);
  expect([await post('b', LIMIT), await post('a', 16_384), await post('a', LIMIT + 1)]).toEqual([200, 200, 413]);
  expect(answered).not.toHaveBeenCalled();
  stalled.destroy();
  expect([await waiting, await post('a', LIMIT)]).toEqual([200, 200]);
});

test('one that gets no turn is refused, and holds nothing afterwards', async () => {
  const { open, post, arrived } = await serve(20);
  const stalled = open('a', LIMIT);
  await arrived(1);
  const [answer] = await once(open('a', LIMIT), 'response');
  expect(String(await answer.toArray())).toContain('Too many large requests');
  stalled.destroy();
  await expect.poll(() => post('a', LIMIT), { timeout: 10_000 }).toBe(200);
});

test('a body of unknown length counts as the largest until it has been read', async () => {
  const { open, post, arrived, parked } = await serve(20);
  const chunked = open('a', undefined, '/park');
  await arrived(1);
  expect(await post('a', 20_000)).not.toBe(200);
  chunked.end('short');
  await expect.poll(() => parked, { timeout: 10_000 }).toHaveLength(1);
  expect(await post('a', 20_000)).toBe(200);
});
