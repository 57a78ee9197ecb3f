import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Journal } from '#log';
import { readSettings, Server, type Service } from '#server';
import { allServices } from '../apps/cli/src/serve.js';
import { SECRETS, startServer, tempDir } from './support/server.js';

const serverIn = (cwd: string, services: Service[]) =>
  new Server(readSettings({ port: '0', data: join(cwd, '.skillog') }, SECRETS), services);

it('a server that is closed as it starts never listens, and frees its folder', async () => {
  const cwd = tempDir();
  const server = serverIn(cwd, await allServices());
  const refused = expect(server.start()).rejects.toThrow('The server was closed.');
  await server.close();
  await refused;
  expect((await startServer({ cwd })).output.stdout).toContain('ready');
});

it('a server whose service cannot be created frees its folder', async () => {
  const cwd = tempDir();
  const [registry, projector, invocation] = await allServices();
  const broken = { provide: 'broken', inject: [Journal], useFactory: () => Promise.reject(new Error('No luck')) };
  const module = (settings) => ({ ...projector.module(settings), providers: [broken] });
  const server = serverIn(cwd, [registry, { ...projector, module }, invocation]);
  await expect(server.start()).rejects.toThrow('No luck');
  await server.close();
  expect((await startServer({ cwd })).output.stdout).toContain('ready');
});

it('a server leaves no listener on its process', async () => {
  const listeners = () => process.eventNames().map((name) => [name, process.listenerCount(name)]);
  await (await startServer()).stop();
  const before = listeners();
  const server = await startServer();
  expect(listeners()).toEqual(before);
  await server.stop();
});
