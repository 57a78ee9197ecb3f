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

async function sizeOfAnswer({ url, key }, body: unknown) {
  const init = { method: 'POST', headers: { authorization: `Bearer ${key}` }, body: JSON.stringify(body) };
  let size = 0;
  for await (const chunk of (await fetch(url + MCP, init)).body) size += chunk.length;
  return size;
}

test('many reads of the largest file fit a small heap, alone and in batches', async () => {
  const { admin } = await createOrg(operator);
  // As text in JSON, each quote would double, and the wide character would double them again.
  const text = `表${'"'.repeat(10 * 2 ** 20 - 3)}`;
  await createFolder(admin, 'large', { 'a.txt': text });

  const batch = Array.from({ length: 10 }, (_, id) => read(id));
  const bodies = Array.from({ length: 20 }, (_, index) => (index % 2 ? batch : read(0)));
  const sizes = await Promise.all(bodies.map((body) => sizeOfAnswer(admin, body)));
  expect(Math.min(...sizes)).toBeGreaterThan(text.length);

  // A batch that cancels or repeats a message must still give its memory back.
  const cancel = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 0 } };
  await sizeOfAnswer(admin, [read(0), cancel]);
  await sizeOfAnswer(admin, [{ ...read(0), method: 'ping' }, read(0)]);
  expect(await sizeOfAnswer(admin, read(0))).toBeGreaterThan(text.length);
});
