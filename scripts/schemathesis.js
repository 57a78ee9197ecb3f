// Runs Schemathesis against a throwaway server on loopback, as an org's admin and as the operator.
// After `npm run build` and `pip install schemathesis`: node scripts/schemathesis.js [flags of `schemathesis run`]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startSkillog } from 'skillog/testing';

const MINUTES_FOR_EACH = 10;

const CHECKS = [
  'not_a_server_error',
  'status_code_conformance',
  'content_type_conformance',
  'response_headers_conformance',
  'response_schema_conformance',
];

/** It would make the server call a generated URL. */
const SUBSCRIBE = '/api/orgs/{id}/subscriptions';

async function startLlmServer() {
  const reply = { choices: [{ index: 0, message: { role: 'assistant', content: 'Hi' } }], data: [] };
  const server = createServer((request, response) =>
    request.resume().on('end', () => response.setHeader('content-type', 'application/json').end(JSON.stringify(reply))),
  );
  await once(server.unref().listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}/v1`;
}

async function seed({ client, workspace }) {
  const inputSchema = { type: 'object', properties: { text: { type: 'string' } } };
  const draft = { description: 'Says it again', template: 'Repeat {{text}}', inputSchema, scope: 'global' };
  const skill = await client.skills.create({ ...draft, slug: 'repeat' });
  await client.skills.update(skill.id, { template: 'Say {{text}}' });
  await client.skills.update(skill.id, { template: 'Say {{text}} again' });
  const doomed = await client.skills.create({ ...draft, slug: 'doomed' });
  await client.members.set('ana', { role: 'member' });
  await client.members.set('leaver', { role: 'member' });
  await client.workspaces.setMember(workspace, 'ana', { role: 'editor' });
  const key = await client.keys.create({ userId: 'ana' });
  return { skill: skill.id, doomed: doomed.id, key: key.id };
}

/** Pins parameters to things that exist, and keeps deletes away from what the other routes need. */
const configOf = (parameters, exceptions = {}) =>
  [
    ['[parameters]', parameters],
    ...Object.entries(exceptions).map(([name, own]) => [
      `[[operations]]\ninclude-name = "${name}"\n[operations.parameters]`,
      own,
    ]),
  ]
    .flatMap(([head, values]) => [head, ...Object.entries(values).map(([name, value]) => `"${name}" = "${value}"`)])
    .join('\n');

/** Most generated headers are refused, and the request then gets no further. */
const withoutHeaders = (document) =>
  JSON.stringify(document, (key, value) =>
    key === 'parameters' && Array.isArray(value) ? value.filter((each) => each.in !== 'header') : value,
  );

async function run(url, document, key, config, routes) {
  const folder = mkdtempSync(join(tmpdir(), 'skillog-schemathesis-'));
  try {
    writeFileSync(join(folder, 'schemathesis.toml'), config);
    writeFileSync(join(folder, 'openapi.json'), document);
    const flags = [
      ['--url', url],
      ['--header', `Authorization: Bearer ${key}`],
      ['--checks', CHECKS.join()],
      ['--phases', 'coverage,fuzzing'],
      [
        '--max-examples',
        process.env.FUZZ_RUNS ?? '20',
        '--seed',
        '7400',
        '--request-timeout',
        '20',
        '--max-redirects',
        '0',
      ],
      ['--continue-on-failure', '--suppress-health-check', 'all'],
      routes,
      ['--exclude-name', `POST ${SUBSCRIBE}`],
      process.argv.slice(2),
    ];
    const options = { cwd: folder, stdio: 'inherit', timeout: MINUTES_FOR_EACH * 60_000 };
    const [code] = await once(spawn('schemathesis', ['run', 'openapi.json', ...flags.flat()], options), 'close');
    if (code !== 0) process.exitCode = 1;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const skillog = await startSkillog({ flags: { 'llm-url': await startLlmServer() } });
try {
  const { url, org, workspace } = skillog;
  const document = await (await fetch(`${url}/openapi.json`)).json();
  if (!document.paths[SUBSCRIBE]?.post)
    throw new Error(`POST ${SUBSCRIBE} has another name now, so it would not be left out.`);
  const { skill, doomed, key } = await seed(skillog);
  const config = configOf(
    { id: skill, ws: workspace, userId: 'ana', label: 'live', n: 1, wait: 0 },
    {
      'DELETE /api/skills/{id}': { id: doomed },
      'POST /api/skills/{id}/restore': { id: doomed },
      'DELETE /api/keys/{id}': { id: key },
      'DELETE /api/members/{userId}': { userId: 'leaver' },
    },
  );
  for (const text of [withoutHeaders(document), JSON.stringify(document)]) {
    await run(url, text, skillog.key, config, []);
    await run(url, text, skillog.operatorKey, configOf({ id: org }), ['--include-path-regex', '^/api/orgs']);
  }
} finally {
  await skillog.stop();
}
