import { expect, it, onTestFinished, vi } from 'vitest';
import { parseCall } from '#client';
import { startSkillog } from '../apps/cli/src/testing/index.js';
import cases from './cases/invoke.json' with { type: 'json' };
import { Http, ok } from './support/http.js';
import { draft } from './support/org.js';
import { startServer } from './support/server.js';

it('gives each caller a Skillog of their own, whatever the environment says, and takes it away again', async () => {
  vi.stubEnv('SKILLOG_KAFKA', 'not a broker');
  onTestFinished(() => void vi.unstubAllEnvs());
  const [a, b] = await Promise.all([startSkillog(), startSkillog({ tier: 'community' })]);
  await a.client.skills.create(draft('echo'));
  expect(await a.client.calls.invoke(a.workspace, { message: '/echo hi' })).toMatchObject({ prompt: 'echo: hi' });
  expect(await b.client.quota()).toMatchObject({ current: 0, limit: 3 });

  await Promise.all([a.stop(), b.stop()]);
  await a.stop();
  await expect(fetch(`${a.url}/healthz`)).rejects.toThrow();
  await expect(startSkillog({ flags: { consistency: 'loose' } })).rejects.toThrow(/--consistency/);
});

it('parses every slash case on the client as the server does', async () => {
  const { client, workspace, stop } = await startSkillog();
  onTestFinished(stop);
  for (const [slug, skill] of Object.entries(cases.skills))
    await client.skills.create({ slug, description: '', ...skill });
  const palette = await client.calls.palette(workspace).all();
  const outcome = (request) =>
    client.calls.invoke(workspace, request).then(
      ({ prompt, kind }) => prompt ?? kind,
      ({ code }) => code,
    );

  for (const message of cases.calls.flatMap(({ request }) => request.message ?? [])) {
    const parsed = parseCall(message, palette);
    const onClient = parsed === null ? 'message' : 'faults' in parsed ? 'invalid_params' : await outcome(parsed);
    expect(onClient, message).toBe(await outcome({ message }));
  }
});

it('serves the default org with the variables that the docs give for the image', async () => {
  const key = 'k'.repeat(32);
  const env = { SKILLOG_ADMIN_KEY: key, SKILLOG_TIER: 'enterprise', SKILLOG_RATE_LIMIT: '0' };
  const admin = new Http((await startServer({ env })).url, key);
  await ok(admin.get('/readyz'));
  expect(await ok(admin.get('/api/quota'))).toMatchObject({ limit: null });
  expect(await ok(admin.invoke('/translate ciao'))).toMatchObject({ kind: 'skill' });
});
