import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test, vi } from 'vitest';
import { chunksOf } from './download.js';
import { SkillogClient } from './index.js';

async function exportFrom(answer) {
  const server = createServer((_, response) => answer(response));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return text(new SkillogClient({ url: `http://127.0.0.1:${server.address().port}`, key: 'k' }).audit.export());
}

test('a download that breaks off throws', async () => {
  const breakOff = (response) =>
    response.writeHead(200, { 'Content-Type': 'application/jsonl' }).write('{}\n', () => response.destroy());
  await expect(exportFrom(breakOff)).rejects.toMatchObject({ code: 'lost' });
});

test('a web page is not taken for an export', async () => {
  const page = (response) => response.writeHead(200, { 'Content-Type': 'text/html' }).end('<html>');
  await expect(exportFrom(page)).rejects.toMatchObject({ code: 'unexpected_answer' });
});

test('the time-out bounds each wait for the server, not the whole and not a slow reader', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  let server;
  const chunks = chunksOf(new ReadableStream({ start: (controller) => (server = controller) }), 30_000, undefined);
  for (const piece of [1, 2, 3]) {
    const next = chunks.next();
    await vi.advanceTimersByTimeAsync(29_000);
    server.enqueue(piece);
    expect((await next).value).toBe(piece);
    await vi.advanceTimersByTimeAsync(60_000);
  }
  const stalled = expect(chunks.next()).rejects.toMatchObject({ code: 'timeout' });
  await vi.advanceTimersByTimeAsync(30_000);
  await stalled;
});
