import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { SkillogClient } from './index.js';

/** A server that gives these answers in turn, repeating the last: for the faults that a real one gives too rarely. */
async function scripted(answers, options = {}) {
  const requests = [];
  const server = createServer((request, response) => {
    const answer = answers[Math.min(requests.length, answers.length - 1)];
    requests.push(request);
    answer(response, server);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const waits = [];
  const url = `http://127.0.0.1:${server.address().port}/base/`;
  const client = new SkillogClient({ url, key: 'k', onRetry: ({ waitMs }) => waits.push(waitMs), ...options });
  return { client, server, requests, waits, sent: (header) => requests.map(({ headers }) => headers[header]) };
}

const ok =
  (headers = {}) =>
  (response) =>
    response.writeHead(200, headers).end('{}');
const refuse =
  (status, code, headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end(JSON.stringify({ status, code, detail: 'No.' }));
const hangUp = (response) => response.destroy();
const breakOff = (response) => response.writeHead(200, { 'Content-Length': 9 }).write('{', () => response.destroy());

test('a write keeps its key through every kind of passing fault, and the next write has another', async () => {
  const badGateway = (response) => response.writeHead(502).end('<html>');
  const { client, sent } = await scripted([hangUp, breakOff, badGateway, refuse(503, 'outcome_unknown'), ok()]);
  await client.keys.create();
  await client.keys.create();
  const keys = sent('idempotency-key');
  expect(keys).toEqual([...Array(5).fill(keys[0]), expect.stringMatching(/^[0-9a-f]{32}$/)]);
  expect(keys[5]).not.toBe(keys[0]);
});

test('a 429 is waited out for as long as it asks, and uses up no retry', async () => {
  const { client, waits } = await scripted([refuse(429, 'rate_limited', { 'Retry-After': 1 }), ok()], { retries: 0 });
  await client.quota();
  expect(waits).toEqual([1000]);
});

test.each(['3600', new Date(Date.now() + 3_600_000).toUTCString()])(
  'Retry-After: %s is too long to wait',
  async (wait) => {
    const { client, waits } = await scripted([refuse(429, 'rate_limited', { 'Retry-After': wait })]);
    await expect(client.quota()).rejects.toMatchObject({ name: 'SkillogError', code: 'rate_limited' });
    expect(waits).toEqual([]);
  },
);

test('retries end, and the error holds the key of a write that may have landed', async () => {
  const { client, requests } = await scripted([hangUp, refuse(503, 'unavailable')], { retries: 2 });
  await expect(client.keys.create({}, { idempotencyKey: 'mine' })).rejects.toMatchObject({
    code: 'unavailable',
    pendingKey: 'mine',
  });
  expect(requests).toHaveLength(3);
});

test.each([
  [409, 'slug_taken'],
  [503, 'journal_broken'],
])('%i %s is final', async (status, code) => {
  const { client, requests } = await scripted([refuse(status, code), ok()]);
  await expect(client.keys.create()).rejects.toMatchObject({ status, code, message: 'No.', pendingKey: undefined });
  expect(requests).toHaveLength(1);
});

test('a refused connection fails at once', async () => {
  const { client, server, waits } = await scripted([ok()]);
  await once(server.close(), 'close');
  await expect(client.keys.create()).rejects.toMatchObject({ code: 'unreachable', pendingKey: undefined });
  expect(waits).toEqual([]);
});

test('a server that dies under a write is waited for', async () => {
  const die = (_response, server) => server.close().closeAllConnections();
  const { client, waits } = await scripted([die], { retries: 2 });
  await expect(client.keys.create()).rejects.toMatchObject({ code: 'unreachable', pendingKey: expect.any(String) });
  expect(waits).toHaveLength(2);
});

test('the time-out covers the body', async () => {
  const { client } = await scripted([(response) => response.write('{')], { timeoutMs: 50 });
  await expect(client.quota()).rejects.toMatchObject({ name: 'SkillogConnectionError', code: 'timeout' });
});

test('a signal ends a wait', async () => {
  const stop = new AbortController();
  const onRetry = () => setImmediate(() => stop.abort(new Error('enough')));
  const { client } = await scripted([refuse(429, 'rate_limited', { 'Retry-After': 100 })], { onRetry });
  await expect(client.quota({ signal: stop.signal })).rejects.toThrow('enough');
});

test.each([
  ['a page', (response) => response.end('<html>')],
  ['a redirect', (response) => response.writeHead(301, { Location: '/elsewhere' }).end()],
])('%s is not taken for an answer', async (_what, answer) => {
  const { client, requests } = await scripted([answer, ok()]);
  await expect(client.skills.delete('id')).rejects.toMatchObject({ code: 'unexpected_answer' });
  expect(requests).toHaveLength(1);
});

test("the highest seq of the key's own org is demanded, on anyone's behalf", async () => {
  const { client, sent } = await scripted([7, 5, 99, 1].map((seq) => ok({ 'Skillog-Seq': seq })));
  await client.onBehalfOf('user').skills.delete('id');
  await client.keys.create();
  await client.orgs.update('other', { tier: 'enterprise' });
  await client.onBehalfOf('user').calls.invoke('general', { message: 'hi' });
  expect(sent('skillog-min-seq')).toEqual([undefined, '7', undefined, '7']);
});

test('a stale answer is reported', async () => {
  let stale = 0;
  const { client } = await scripted([ok({ 'Skillog-Stale': 'true' }), ok()], { onStale: () => stale++ });
  await client.quota();
  await client.quota();
  expect(stale).toBe(1);
});

test('an id stays one segment of the path, or is not sent', async () => {
  const { client, requests } = await scripted([ok()]);
  await client.members.remove('../a b?#%');
  for (const id of ['', '.', '..']) await expect(client.members.remove(id)).rejects.toThrow('cannot be an id');
  expect(requests.map(({ url }) => url)).toEqual(['/base/api/members/..%2Fa%20b%3F%23%25']);
});

test('what a header would change is refused, and a key is never quoted', () => {
  const url = 'http://127.0.0.1:7400';
  expect(() => new SkillogClient({ url, key: 'k' }).onBehalfOf('admin ')).toThrow('white space');
  expect(() => new SkillogClient({ url, key: 'hunter\n2' })).toThrow(/^The key cannot(?!.*hunter)/s);
  expect(() => new SkillogClient({ url: 'localhost:7400', key: 'k' })).toThrow('must look like');
});

const stream =
  (text, ending = 'end') =>
  (response) =>
    response.writeHead(200, { 'Content-Type': 'text/event-stream' }).write(text, () => response[ending]());

test('a live stream resumes after its last whole message, through any fault, until it is refused', async () => {
  const { client, sent } = await scripted(
    [
      stream(': open\n\nid: 1\ndata: {"seq":1,"actor":"a\u2028b"}\n\nid: 2\ndata: {"se', 'destroy'),
      refuse(500, 'internal_error'),
      refuse(429, 'rate_limited'),
      ok(),
      stream('id: 2\ndata: {"seq":2}\n\n'),
      refuse(401, 'unauthenticated'),
    ],
    { maxWaitMs: 0 },
  );
  const following = client.events.follow();
  expect([(await following.next()).value.seq, (await following.next()).value.seq]).toEqual([1, 2]);
  await expect(following.next()).rejects.toMatchObject({ code: 'unauthenticated' });
  expect(sent('last-event-id')).toEqual([undefined, '1', '1', '1', '1', '2']);
});

test('a live stream that never opens fails as any request does', async () => {
  const { client } = await scripted([ok()]);
  await expect(client.events.follow().next()).rejects.toMatchObject({ code: 'unexpected_answer' });
});
