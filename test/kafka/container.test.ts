// These tests need no Docker engine, because a local server stands in for the container.
// test/docker has the tests with a real one.
import { GenericContainer } from 'testcontainers';
import { expect, it, onTestFinished, vi } from 'vitest';
import { SkillogClient } from '#client';
import { SkillogContainer } from '../../apps/cli/src/testing/index.js';
import { readImage } from '../deployment/compose-file.js';
import { draft } from '../support/org.js';
import { startServer, tempDir } from '../support/server.js';
import { brokers, describeKafka } from './broker.js';

/** Runs the image's command with the variables that Docker would be given, and checks what Testcontainers would wait for. */
function standInForDocker({ ownProcess = false } = {}) {
  const seen = { stdout: '', stop: vi.fn() };
  const spy = vi.spyOn(GenericContainer.prototype, 'start').mockImplementation(async function () {
    const { createOpts, exposedPorts, waitStrategy } = this;
    const image = readImage();
    const given = Object.fromEntries(createOpts.Env.map((pair: string) => pair.split(/=(.*)/s, 2)));
    const port = Number(image.env.SKILLOG_PORT);
    expect([...image.entrypoint, ...(createOpts.Cmd ?? image.command)]).toEqual(['skillog', 'serve']);
    // On Kafka, /healthz answers before the server can take a request.
    expect([exposedPorts, waitStrategy.port, waitStrategy.path]).toEqual([[port], port, '/readyz']);

    const env = { ...image.env, ...given, SKILLOG_HOST: '127.0.0.1', SKILLOG_DATA: tempDir() };
    const { url, output } = await startServer({ env, ownProcess });
    expect((await fetch(url + waitStrategy.path)).status).toBe(200);
    seen.stdout = output.stdout;
    const getMappedPort = (inside: number) => (inside === port ? Number(new URL(url).port) : 0);
    return { getHost: () => '127.0.0.1', getMappedPort, stop: seen.stop };
  });
  onTestFinished(() => spy.mockRestore());
  return seen;
}

it('gives a server on the embedded log an org, keys and a client', async () => {
  const seen = standInForDocker({ ownProcess: true });
  const container = new SkillogContainer('skillog').withTier('community').withFlags({ 'reserved-commands': 'quit' });
  const skillog = await container.start();
  const client = skillog.getClient();
  await client.skills.create(draft('echo'));
  expect(await client.calls.invoke(skillog.getWorkspace(), { message: '/echo hi' })).toMatchObject({
    prompt: 'echo: hi',
  });
  await expect(client.skills.create(draft('quit'))).rejects.toMatchObject({ code: 'reserved_slug' });

  const as = (key: string) => new SkillogClient({ url: skillog.getUrl(), key });
  expect(await as(skillog.getKey()).quota()).toMatchObject({ current: 1, limit: 3 });
  expect(await as(skillog.getOperatorKey()).orgs.list().all()).toMatchObject([{ id: skillog.getOrg() }]);
  await skillog.stop();
  expect(seen.stop).toHaveBeenCalledOnce();
});

it('stops the container if the org cannot be created', async () => {
  const seen = standInForDocker();
  await expect(new SkillogContainer('skillog').withTier('gold').start()).rejects.toThrow(/tier/);
  expect(seen.stop).toHaveBeenCalledOnce();
});

describeKafka('with a broker', () => {
  it('runs on Kafka, with no quota', async () => {
    const seen = standInForDocker();
    const skillog = await new SkillogContainer('skillog').withKafka(brokers).start();
    expect(seen.stdout).toContain(`Kafka at ${brokers}`);
    expect(await skillog.getClient().quota()).toMatchObject({ limit: null });
  });
});
