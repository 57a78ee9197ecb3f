import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { SkillogClient } from '#client';
import { hashLine, Verifier } from '#journal';
import { cliOf } from './support/cli.js';
import { listAll, ok } from './support/http.js';
import { createOrg, createSkill } from './support/org.js';
import { startServer, tempDir } from './support/server.js';

const cwd = tempDir();
const offline = cliOf({ cwd });
let server, admin, online, before, after, oldHead, head;

const verifying = (lines: string[]) => offline.with({ input: `${lines.join('\n')}\n` });
const linesOf = (text: string) => text.split('\n').slice(0, -1);

beforeAll(async () => {
  server = await startServer();
  ({ admin } = await createOrg(server.operator));
  online = offline.with({ env: { SKILLOG_URL: server.url, SKILLOG_KEY: admin.key } });
  const { id } = await createSkill(admin, 'greet', { template: 'Regrettable: {{input}}' });
  await ok(admin.patch(`/api/skills/${id}`, { template: 'Grüße\u2028😀 {{input}}' }));
  await ok(admin.put(`/api/skills/${id}/labels/live`, { version: 2 }));
  await ok(admin.patch(`/api/skills/${id}`, { template: 'Third: {{input}}' }));
  await ok(admin.post(`/api/skills/${id}/rollback`, { version: 2 }));
  oldHead = await ok(admin.get('/api/audit/head'));
  before = (await admin.get('/api/audit/export')).text;
  await ok(admin.post(`/api/skills/${id}/erase`, { versions: [1], reason: 'Asked for' }));
  head = await ok(admin.get('/api/audit/head'));
  after = (await admin.get('/api/audit/export')).text;
  writeFileSync(join(cwd, 'audit.jsonl'), after);
});

test('export and head print what the server has', async () => {
  expect((await online.ok('audit', 'export')).stdout).toBe(after);
  expect((await online.ok('audit', 'head')).stdout).toBe(`${head.hash}\n`);
  expect(await online.json('audit', 'head')).toEqual(head);
});

test('an export after an erasure verifies against a head from before', async () => {
  expect(before).toContain('Regrettable');
  expect(after).not.toContain('Regrettable');
  const args = ['audit', 'verify', 'audit.jsonl', '--head', oldHead.hash.toUpperCase()];
  expect((await offline.ok(...args)).stdout).toContain(`up to commit ${oldHead.n}. Unproved: 1 commit after it.`);
  expect(await offline.json(...args)).toMatchObject({ ok: true, commits: head.n, events: head.seq, erased: 1 });
  expect((await offline.ok('audit', 'verify', 'audit.jsonl')).stdout).toContain('The end is unproved');
});

test.each(['verify', 'replay'])('%s fails on tampering, and says where', async (command) => {
  const lines = linesOf(after.replace('"SkillCreated"', '"SkillMinted"'));
  const line = lines.findIndex((text) => text.includes('SkillMinted')) + 1;
  const { n } = JSON.parse(lines[line - 1]);
  const { code, stdout, stderr } = await verifying(lines).run('audit', command, '-', '--json');
  expect(code).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ ok: false, kind: 'altered', n, line, certain: true });
  expect(stderr).toContain(`Commit ${n} (line ${line}) was altered`);
});

test('replay shows erased text as erased, also from an export that ran beside the erasure', async () => {
  const created = linesOf(after).find((line) => line.includes('SkillCreated'));
  const at = String(JSON.parse(created).events[0].seq);
  const items = (await listAll(admin, `/api/skills?asOf=${at}`)).filter(({ origin }) => origin !== 'builtin');
  expect(items).toMatchObject([{ slug: 'greet', erased: true }]);
  expect(await offline.json('audit', 'replay', 'audit.jsonl', '--at', at)).toEqual({ items });
  const raced = verifying([...linesOf(before), linesOf(after).at(-1)]);
  expect(await raced.json('audit', 'replay', '-', '--at', at)).toEqual({ items });
  expect((await offline.ok('audit', 'replay', 'audit.jsonl')).stdout).toMatch(/greet +personal root +4 +live=4/);
});

test('an event of an unknown type verifies, and stops a replay that reaches it', async () => {
  const newer = verifying(linesOf(before.replace(/"LabelSet"(?!.*"LabelSet")/s, '"LabelPinned"')));
  await newer.ok('audit', 'verify', '-');
  expect(await newer.refusal('audit', 'replay', '-')).toMatch(new RegExp(`LabelPinned.*--at ${oldHead.seq - 1}`, 's'));
  await newer.ok('audit', 'replay', '-', '--at', String(oldHead.seq - 1));
});

test('bad input is named', async () => {
  expect(await offline.refusal('audit', 'verify', 'absent.jsonl')).toContain('Cannot read absent.jsonl');
  expect(await offline.refusal('audit', 'verify', '-')).toContain('it is empty');
  expect(await offline.refusal('audit', 'verify', '-', '--head', '')).toContain('64 hexadecimal digits');
});

test('an export that a proxy ends early, at the end of a record, is a failure', async () => {
  const proxy = createServer(({ url }, response) => {
    if (url.endsWith('head')) response.end(JSON.stringify(head));
    else response.writeHead(200, { 'Content-Type': 'application/jsonl' }).end(before);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  const cli = online.with({ env: { SKILLOG_URL: `http://127.0.0.1:${proxy.address().port}` } });
  expect(await cli.refusal('audit', 'export')).toContain('The download is incomplete');
});

test('a download from a server that dies throws', async () => {
  const doomed = await startServer({ ownProcess: true });
  const { admin } = await createOrg(doomed.operator);
  const { id } = await createSkill(admin, 'long', { template: `${'Some words. '.repeat(5000)}{{input}}` });
  for (let i = 0; i < 200; i++) await ok(admin.patch(`/api/skills/${id}`, { description: `Take ${i}` }));
  const download = async () => {
    for await (const chunk of new SkillogClient({ url: doomed.url, key: admin.key }).audit.export()) {
      if (chunk.length > 0) await doomed.stop('SIGKILL');
    }
  };
  await expect(download()).rejects.toMatchObject({ code: 'lost' });
});

describe('the example script in Python', () => {
  const script = fileURLToPath(new URL('../examples/verify-audit.py', import.meta.url));

  test('agrees with verify on good and tampered files', ({ skip }) => {
    // `python3` may be a version manager's script, which takes far longer to start than Python.
    const found = spawnSync('python3', ['-c', 'import sys; print(sys.executable)'], { encoding: 'utf8' });
    skip(found.status !== 0, 'python3 is not installed');
    const lines = linesOf(after);
    const good = [lines, [`\ufeff${lines.join('\r\n\r\n')}`], [...linesOf(before), lines.at(-1)]];
    const tampered = lines.flatMap((line, i) => [
      lines.with(i, line.replace(/.":/, '_":')),
      lines.with(i, `${line} `),
      lines.toSpliced(i, 1),
      lines.toSpliced(i, 0, line),
      lines.with(i, lines.at(i - 1)).with(i - 1, line),
    ]);
    const cases = [
      ...good.flatMap((file) => [head.hash, oldHead.hash, undefined].map((hash) => ({ file, hash, intact: true }))),
      ...tampered.map((file) => ({ file, hash: head.hash, intact: false })),
      { file: lines, hash: hashLine('another'), intact: false },
      { file: lines.slice(0, -1), hash: undefined, intact: false },
    ];

    for (const { file, hash, intact } of cases) {
      const bytes = Buffer.from(`${file.join('\n')}\n`);
      writeFileSync(join(cwd, 'case.jsonl'), bytes);
      const python = spawnSync(found.stdout.trim(), ['-IS', script, 'case.jsonl', ...(hash ? [hash] : [])], { cwd });
      const verifier = new Verifier(hash);
      verifier.push(bytes);
      const { ok, commits, events, proved } = verifier.end();
      expect([ok, python.status]).toEqual([intact, intact ? 0 : 1]);
      if (ok)
        expect(`${python.stdout}`).toBe(`OK: ${commits} commits, ${events} events, proved up to commit ${proved}\n`);
      else expect(`${python.stderr}`).toMatch(/^FAILED: /);
    }
  });
});
