import { expect, test } from 'vitest';
import { createFolder, MCP } from '../support/mcp.js';
import { createOrg } from '../support/org.js';
import { SECRETS, startServer } from '../support/server.js';

const { operator } = await startServer({
  args: ['--rate-limit', '0'],
  env: { ...SECRETS, NODE_OPTIONS: '--max-old-space-size=256' },
  ownProcess: true,
});

const read = (id: number) => ({ jsonrpc: '2.0', id, method: 'resources/read', params: { uri: 'skill://large/a.txt' } });

const send = ({ url, key }, body: unknown) =>
  fetch(url + MCP, { method: 'POST', headers: { authorization: `Bearer ${key}` }, body: JSON.stringify(body) });

const sizeOf = (response: Response) => Number(response.headers.get('content-length'));

test('many reads of the largest file fit a small heap, even if no answer is read', async () => {
  const { admin } = await createOrg(operator);
  // As text in JSON, each quote would double, and the wide character would double them again.
  const text = `表${'"'.repeat(10 * 2 ** 20 - 3)}`;
  await createFolder(admin, 'large', { 'a.txt': text });

  async function sendUntilServed(body: unknown): Promise<Response> {
    const response = await send(admin, body);
    if (sizeOf(response) > text.length) return response;
    expect(await response.text()).toContain('Too many files are being read');
    return sendUntilServed(body);
  }
  const batch = Array.from({ length: 10 }, (_, id) => read(id));
  const unread = await Promise.all(Array.from({ length: 16 }, (_, i) => sendUntilServed(i % 2 ? batch : read(0))));
  await Promise.all(unread.map(({ body }) => body.cancel()));

  // A batch that cancels or repeats a message must still give its memory back.
  const cancel = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 0 } };
  await (await send(admin, [read(0), cancel])).arrayBuffer();
  await (await send(admin, [{ ...read(0), method: 'ping' }, read(0)])).arrayBuffer();
  expect((await (await send(admin, read(0))).arrayBuffer()).byteLength).toBeGreaterThan(text.length);
});
