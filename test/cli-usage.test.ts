import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { checkoutOf } from './support/checkout.js';
import { ok } from './support/http.js';
import { createOrg, createSkill } from './support/org.js';
import { startServer } from './support/server.js';
import { usageAt } from './support/usage.js';

const server = await startServer({ args: ['--rate-limit', '0'] });

const OTHER_PARAMETER = [
  '--template',
  'Hi {{name}}',
  '--schema',
  '{"type":"object","properties":{"name":{"type":"string"}}}',
];

/** An org with the global skill /greet, which was called twice. */
async function withCalledSkill() {
  const org = await createOrg(server.operator);
  const greet = await createSkill(org.admin, 'greet', { scope: 'global' });
  for (const message of ['/greet a', '/greet b']) await ok(org.admin.invoke(message));
  await usageAt(org.admin, greet.id, 2);
  const checkout = checkoutOf(org.admin);
  return { org, ...checkout, answering: (input: string) => checkout.cli.with({ terminal: true, input }) };
}

test('usage shows the calls by day, version and workspace', async () => {
  const { org, cli } = await withCalledSkill();
  const { stdout } = await cli.ok('usage', 'greet');
  expect(stdout).toMatch(/had 2 calls in the last 30 days[^]*\d +[12] +#+\n[^]*\n1 +2\n[^]*\ngeneral +2\n/);
  expect(await cli.json('usage', 'greet')).toMatchObject({ calls: 2, byVersion: { 1: 2 } });
  const outsider = checkoutOf(await org.addMember('outsider', {}));
  expect((await outsider.cli.ok('usage', 'greet')).stdout).toMatch(/\(others\) +2/);
});

test('a change that can break recent callers shows their calls, and asks first on a terminal', async () => {
  const { org, cli, answering } = await withCalledSkill();
  async function isAskedAbout(...args: string[]) {
    const before = await cli.json('audit', 'head');
    expect(await answering('n\n').refusal(...args), args.join(' ')).toMatch(/had 2 calls[^]*Nothing was changed/);
    expect(await cli.json('audit', 'head')).toEqual(before);
  }
  await isAskedAbout('delete', 'greet');
  await isAskedAbout('edit', 'greet', '--disabled');
  await isAskedAbout('edit', 'greet', '--to-workspace', 'general');
  await isAskedAbout('edit', 'greet', ...OTHER_PARAMETER);

  await answering('n\n').ok('label', 'set', 'greet', 'live');
  await answering('n\n').ok('label', 'set', 'greet', 'beta');
  expect((await answering('n\n').ok('edit', 'greet', ...OTHER_PARAMETER)).stderr).not.toContain('break');
  for (const label of ['live', 'beta']) {
    await isAskedAbout('label', 'set', 'greet', label);
    await isAskedAbout('label', 'remove', 'greet', label);
  }
  await isAskedAbout('rollback', 'greet', '2');

  await cli.ok('review', 'request', 'greet');
  const { key } = await ok(server.operator.post(`/api/orgs/${org.id}/admin-keys`, { userId: 'second' }));
  const second = answering('n\n').with({ env: { SKILLOG_KEY: key } });
  expect(await second.refusal('review', 'approve', 'greet', '2')).toMatch(/input is gone[^]*had 2 calls/);

  await second.ok('review', 'approve', 'greet', '2', '--yes');
  await answering('y\n').ok('rollback', 'greet', '1');
  expect((await cli.ok('delete', 'greet')).stderr).toMatch(/had 2 calls[^]*Deleted/);
});

test('a skill that nobody called is deleted without a question, and a prune warns of one that was called', async () => {
  const { cli, answering, write, remove } = await withCalledSkill();
  await cli.ok('create', 'unused', '--template', 'Hi');
  expect((await answering('n\n').ok('delete', 'unused')).stderr).not.toContain('Go on?');
  const sync = ['sync', 'skills', '--scope', 'global', '--prune'];
  for (const slug of ['greet', 'other']) write(`skills/${slug}.md`, 'Hi');
  await cli.ok(...sync, '--adopt', 'greet');
  remove('skills/greet.md');
  expect((await cli.ok(...sync)).stderr).toMatch(/delete +\/greet.*\n +warning: \/greet had 2 calls/);
});

test.each([404, 503, 'silence'])('a delete goes on if usage is answered with %s', async (status) => {
  const { answering } = await withCalledSkill();
  const proxy = createServer((incoming, outgoing) => {
    const { method, headers, url } = incoming;
    if (url.endsWith('/usage')) return typeof status === 'number' && outgoing.writeHead(status).end();
    incoming.pipe(
      request(server.url + url, { method, headers }, (answer) =>
        answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
      ),
    );
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  const env = { SKILLOG_URL: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}` };
  expect((await answering('n\n').with({ env }).ok('delete', 'greet')).stderr).toMatch(/not available[^]*Deleted/);
});

test('a deprecation reaches whoever shows, runs or installs the skill, as text, until it is removed', async () => {
  const { cli } = await withCalledSkill();
  const commands = [
    ['show', 'greet'],
    ['run', '/greet a'],
    ['install', 'greet'],
    ['install'],
    ['update'],
    ['outdated'],
  ];
  const outputOf = async (args: string[]) => Object.values(await cli.ok(...args)).join('\n');
  await cli.ok('edit', 'greet', '--deprecated', 'Use /hello\u001b[2J');
  for (const args of commands) expect(await outputOf(args), args.join(' ')).toContain('Use /hello\\u001b[2J');
  expect((await cli.ok('list', 'greet')).stdout).toContain('2, deprecated');
  await cli.ok('edit', 'greet', '--no-deprecated');
  for (const args of commands) expect(await outputOf(args), args.join(' ')).not.toMatch(/deprecated/i);
});
