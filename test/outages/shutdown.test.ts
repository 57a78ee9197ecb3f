import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { expectSkills, startLoad } from '../support/load.js';
import { createOrg, draft } from '../support/org.js';
import { startServer, tempDir } from '../support/server.js';

async function connectTo(url: string) {
  const socket = connect(Number(new URL(url).port), '127.0.0.1');
  await once(socket, 'connect');
  return socket;
}

test('SIGTERM under load fails no request, and the next start has exactly the acknowledged writes', async () => {
  const options = { cwd: tempDir(), args: ['--rate-limit', '0'], ownProcess: true };
  let server = await startServer(options);
  for (let round = 0; round < 3; round++) {
    const { admin } = await createOrg(server.operator);
    const load = startLoad(admin);
    await load.untilMore(50);
    expect(await server.stop('SIGTERM')).toBe(0);
    await load.ended;
    expect(load.failures).toEqual([]);
    server = await startServer({ ...options, ownProcess: round < 2 });
    await expectSkills(admin.at(server.url), load.acknowledged);
  }
});

test('SIGTERM answers the requests that have arrived and are not yet read, on old and new connections', async () => {
  const server = await startServer({ ownProcess: true });
  const sendOn = (socket: Socket) => promisify(socket.write).call(socket, 'GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n');
  const used = await connectTo(server.url);
  await Promise.all([once(used, 'data'), sendOn(used)]);

  server.child.kill('SIGSTOP');
  const exited = server.stop('SIGTERM');
  const sockets = [used, ...(await Promise.all(Array.from({ length: 10 }, () => connectTo(server.url))))];
  const answers = Promise.all(sockets.map((socket) => text(socket)));
  await Promise.all(sockets.map(sendOn));
  server.child.kill('SIGCONT');
  expect(await answers).toEqual(sockets.map(() => expect.stringContaining('200 OK')));
  expect(await exited).toBe(0);
});

test('SIGTERM waits for a request that is half sent, but not for its connection, nor for an unused one', async () => {
  const server = await startServer({ ownProcess: true });
  const unused = await connectTo(server.url);
  onTestFinished(() => void unused.destroy());
  const { admin } = await createOrg(server.operator);
  const agent = new Agent({ keepAlive: true });
  onTestFinished(() => agent.destroy());
  const headers = { authorization: `Bearer ${admin.key}`, 'content-type': 'application/json', expect: '100-continue' };
  const sending = request(`${server.url}/api/skills`, { method: 'POST', agent, headers });
  await once(sending, 'continue');

  const exited = server.stop('SIGTERM');
  const knock = async () => (await connectTo(server.url)).destroy();
  await vi.waitFor(() => expect(knock()).rejects.toThrow('ECONNREFUSED'), 20_000);
  const [response] = await once(sending.end(JSON.stringify(draft('late'))), 'response');
  expect(response.resume()).toMatchObject({ statusCode: 201, headers: { connection: 'close' } });
  expect(await exited).toBe(0);
  // Only a server that has closed in order removes SQLite's write-ahead logs.
  expect(readdirSync(join(server.cwd, '.skillog'))).not.toContainEqual(expect.stringMatching(/-wal$/));
});

test('SIGTERM waits for an answer that is being read slowly', async () => {
  const server = await startServer({ ownProcess: true });
  const unused = await connectTo(server.url);
  const { admin } = await createOrg(server.operator);
  const headers = { authorization: `Bearer ${admin.key}` };
  // Its findings are more than the system's buffers take.
  const body = JSON.stringify({ text: 'ana@b.co '.repeat(100_000), reveal: true });
  const [response] = await once(
    request(`${server.url}/api/dlp/mask`, { method: 'POST', headers }).end(body),
    'response',
  );

  const exited = server.stop('SIGTERM');
  // It is closed in the same round as the idle ones.
  await once(unused.resume(), 'close');
  expect(JSON.parse(await text(response)).findings).toHaveLength(100_000);
  expect(await exited).toBe(0);
});
