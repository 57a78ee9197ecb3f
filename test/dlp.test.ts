import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { cliOf } from './support/cli.js';
import { ok } from './support/http.js';
import { createOrg, createSkill, draft } from './support/org.js';
import { faultPaths, refused } from './support/problem.js';
import { type RunningServer, SECRETS, startServer, tempDir } from './support/server.js';

const INVOKE = '/api/workspaces/general/invoke';
const token = () => `ghp_${randomBytes(18).toString('hex')}`;

let server: RunningServer;
beforeAll(async () => void (server = await startServer()));

const mask = (http, text: string, more = {}) => ok(http.post('/api/dlp/mask', { text, ...more }));
const unmask = (http, { text, sealed }, reason = 'Abuse report') =>
  http.post('/api/dlp/unmask', { text, sealed, reason });

function storedBytes({ cwd }: RunningServer) {
  const data = join(cwd, '.skillog');
  return readdirSync(data)
    .map((file) => readFileSync(join(data, file), 'latin1'))
    .join();
}

describe('masking a text', () => {
  it('gives findings in UTF-16 units of the input, and values only when asked', async () => {
    const { admin } = await createOrg(server.operator);
    const finding = { type: 'EMAIL', start: 3, end: 18, mask: '[EMAIL_1]' };
    expect(await mask(admin, '😀 ana@example.com')).toMatchObject({ text: '😀 [EMAIL_1]', findings: [finding] });
    expect((await mask(admin, '😀 ana@example.com')).findings).toEqual([finding]);
    expect((await mask(admin, '😀 ana@example.com', { reveal: true })).findings[0].value).toBe('ana@example.com');
    expect(await mask(admin, 'nothing')).toEqual({ text: 'nothing', findings: [], sealed: null, stale: false });
  });

  it('keeps one numbering across a conversation, and reveals only what each request holds', async () => {
    const { admin } = await createOrg(server.operator);
    await createSkill(admin, 'echo');
    const first = await mask(admin, 'ana@example.com');
    const quiet = await ok(admin.post(INVOKE, { message: 'type [EMAIL_9]', sealed: first.sealed, reveal: true }));
    const third = await ok(admin.post(INVOKE, { message: '/echo bo@example.org', sealed: quiet.sealed, reveal: true }));
    expect(quiet.masks).toEqual([]);
    expect(third.prompt).toBe('echo: [EMAIL_2]');
    expect(third.masks).toEqual([{ mask: '[EMAIL_2]', type: 'EMAIL', value: 'bo@example.org' }]);
    expect((await mask(admin, 'ana@example.com', { sealed: third.sealed })).text).toBe('[EMAIL_1]');

    const typed = await mask(admin, 'what is [EMAIL_1]?', { sealed: third.sealed, reveal: true });
    expect(JSON.stringify(typed)).not.toContain('ana@example.com');
  });

  it("does not continue another user's conversation", async () => {
    const { admin, addMember } = await createOrg(server.operator);
    const { sealed } = await mask(await addMember('ana'), 'ana@example.com');
    expect(await faultPaths(admin.post('/api/dlp/mask', { text: 'x', sealed }))).toEqual(['sealed']);
  });
});

describe('unmasking', () => {
  it('gives the text back exactly, and records why but not what', async () => {
    const { admin, addMember } = await createOrg(server.operator);
    const text = 'Ｗrite to zed@example.com\r\nor call +44 20 7946 0958, not [EMAIL_1]';
    const masked = await mask(await addMember('ana'), text);
    const answer = await unmask(admin, masked, 'Complaint 4711');
    expect(answer.body).toEqual({ text });
    expect(Number(answer.headers.get('skillog-seq'))).toBeGreaterThan(0);
    const stored = storedBytes(server);
    expect(stored).toContain('"sealedFor":"ana","masks":["[EMAIL_2]","[PHONE_1]"],"reason":"Complaint 4711"');
    for (const kept of ['zed@example.com', masked.sealed]) expect(stored).not.toContain(kept);
  });

  it("refuses another org's, an altered one, and a missing reason", async () => {
    const [{ admin }, other] = [await createOrg(server.operator), await createOrg(server.operator)];
    const masked = await mask(admin, 'ana@example.com');
    expect(await faultPaths(unmask(other.admin, masked))).toEqual(['sealed']);
    expect(await faultPaths(unmask(admin, { ...masked, sealed: masked.sealed.slice(0, -2) }))).toEqual(['sealed']);
    expect(await faultPaths(unmask(admin, masked, ' '))).toEqual(['reason']);
  });

  it('opens what an older key sealed, for as long as that key is listed', async () => {
    const newKey = randomBytes(32).toString('base64');
    const cwd = tempDir();
    const withKeys = (keys: string) => startServer({ cwd, env: { ...SECRETS, SKILLOG_SEAL_KEY: keys } });
    let running = await withKeys(SECRETS.SKILLOG_SEAL_KEY);
    const { admin } = await createOrg(running.operator);
    const old = await mask(admin, 'ana@example.com');

    await running.stop();
    running = await withKeys(`${newKey},${SECRETS.SKILLOG_SEAL_KEY}`);
    expect(await ok(unmask(admin.at(running.url), old))).toEqual({ text: 'ana@example.com' });
    const recent = await mask(admin.at(running.url), 'bo@example.org');

    await running.stop();
    running = await withKeys(newKey);
    expect(await ok(unmask(admin.at(running.url), recent))).toEqual({ text: 'bo@example.org' });
    await refused(unmask(admin.at(running.url), old), 400, 'invalid_request');
  });
});

describe('the policy', () => {
  it('holds for the very next call, and for its org alone', async () => {
    const [{ admin }, other] = [await createOrg(server.operator), await createOrg(server.operator)];
    await createSkill(admin, 'echo');
    const policy = {
      types: { CARD: 'block', IP: 'allow' },
      patterns: [{ type: 'TICKET', pattern: 'TCK-\\d{4}' }],
      terms: [{ type: 'PROJECT', terms: ['Blue Heron'] }],
    };
    const saved = await ok(admin.put('/api/dlp/policy', policy));
    expect(await ok(admin.get('/api/dlp/policy'))).toEqual(saved);

    const text = 'TCK-1234 blue heron 192.0.2.7 ana@example.com';
    expect((await ok(admin.invoke(`/echo ${text}`))).prompt).toBe('echo: [TICKET_1] [PROJECT_1] 192.0.2.7 [EMAIL_1]');
    expect((await mask(other.admin, text)).text).toBe('TCK-1234 blue heron [IP_1] [EMAIL_1]');
    for (const message of ['/echo 4111 1111 1111 1111', '4111 1111 1111 1111']) {
      expect(await refused(admin.invoke(message), 422, 'dlp_blocked')).toMatchObject({ types: ['CARD'] });
    }
    expect((await server.operator.get('/metrics')).text).not.toMatch(/TICKET|PROJECT/);

    await ok(admin.put('/api/dlp/policy', { enabled: false }));
    expect(await ok(admin.invoke(`/echo ${text}`))).toMatchObject({ prompt: `echo: ${text}`, sealed: null });
  });

  it('writes nothing when it does not change, and refuses what it could not run', async () => {
    const { admin } = await createOrg(server.operator);
    const put = async (policy) => (await admin.put('/api/dlp/policy', policy)).headers.get('skillog-seq');
    const seq = await put({ types: { IP: 'allow' } });
    expect(await put(await ok(admin.get('/api/dlp/policy')))).toBe(seq);
    for (const bad of [
      { types: { EMAL: 'mask' } },
      { regions: 'US' },
      { patterns: [{ type: 'X', pattern: '(a)\\1' }] },
    ]) {
      await refused(admin.put('/api/dlp/policy', bad), 400, 'invalid_request');
    }
  });
});

describe('a secret in a skill', () => {
  it.each(['template', 'description', 'name', 'note'])('is refused in the %s, on create and patch', async (field) => {
    const { admin } = await createOrg(server.operator);
    const { id } = await createSkill(admin, 'clean');
    const secret = token();
    const fields = { [field]: `Use\n${secret}`, enabled: false };
    for (const answer of [admin.post('/api/skills', draft('s', fields)), admin.patch(`/api/skills/${id}`, fields)]) {
      const problem = await refused(answer, 400, 'secret_in_template');
      expect(problem.errors).toMatchObject([{ path: field, line: 2 }]);
      expect(JSON.stringify(problem)).not.toContain(secret);
    }
    expect(storedBytes(server)).not.toContain(secret);
  });

  it('is saved when allowed, and then does not block other edits', async () => {
    const { admin } = await createOrg(server.operator);
    const template = `Use ${token()}`;
    const { id } = await createSkill(admin, 's', { template, allowSecrets: true });
    expect(await ok(admin.patch(`/api/skills/${id}`, { template, description: 'New' }))).toMatchObject({ version: 2 });
    await createSkill(admin, 'docs', { template: 'Set OPENAI_API_KEY=sk-xxxx' });
  });
});

it("leaves a parameter's value in no file, log, metric or error", async () => {
  const own = await startServer({ ownProcess: true });
  const { admin } = await createOrg(own.operator);
  const inputSchema = {
    type: 'object',
    properties: { input: { type: 'string' }, n: { type: 'integer' }, op: { enum: ['a'] }, code: { pattern: '^x$' } },
  };
  const { id } = await createSkill(admin, 'echo', { inputSchema });
  const value = `canary${randomBytes(6).toString('hex')}`;
  const text = `${value} ${value}@example.com`;

  const masked = await ok(admin.invoke(`/echo ${text}`));
  await ok(
    unmask(admin.with({ 'idempotency-key': 'k' }), { text: `${value} ${masked.prompt}`, sealed: masked.sealed }),
  );
  await ok(admin.post(`/api/skills/${id}/test`, { params: { input: text } }));
  await ok(admin.put('/api/dlp/policy', { types: { CARD: 'block' } }));
  const errors = await Promise.all([
    admin.invoke(`/echo n=${value} op=${value} code=${value}`),
    admin.invoke(`/echo input=${value} input=${value}`),
    admin.invoke(`/echo ${value} 4111111111111111`),
    admin.post(INVOKE, { message: `/echo ${text}`, budgetTokens: 1 }),
    admin.post(INVOKE, { skillCall: { slug: 'echo', params: { input: { nested: value } } } }),
    admin.post(INVOKE, { skillCall: { slug: 'gone', params: { input: value } } }),
    admin.post(INVOKE, { skillCall: { slug: 'echo', params: value } }),
    admin.post(INVOKE, { message: text, sealed: value }),
    admin.post(INVOKE, `{"message": "${value}" ${value}}`),
    admin.post(`/api/skills/${id}/test`, { params: { n: value } }),
  ]);
  expect(errors.map(({ status }) => status)).toEqual([400, 400, 422, 422, 400, 404, 400, 400, 400, 400]);

  const metrics = (await admin.get('/metrics')).text;
  const everything = [
    ...errors.map(({ text }) => text),
    metrics,
    storedBytes(own),
    own.output.stdout,
    own.output.stderr,
  ];
  expect(everything.join()).toContain('TextUnmasked');
  expect(everything.filter((each) => each.includes(value))).toEqual([]);
});

it('masks, unmasks and sets the policy from the command line', async () => {
  const { admin } = await createOrg(server.operator);
  const cwd = tempDir();
  const cli = cliOf({ cwd, env: { SKILLOG_URL: server.url, SKILLOG_KEY: admin.key } });
  writeFileSync(join(cwd, 'terms.txt'), '\ufeffBlue Heron\r\n\r\n  Red Kite \r\n');
  await cli.ok('policy', 'set', '--terms', 'project=terms.txt', '--allow', 'ip');
  await cli.ok('policy', 'set', '--block', 'CARD');
  expect((await cli.ok('policy')).stdout).toMatch(/CARD +block.*IP +allow.*PROJECT +mask +2 terms/s);

  const { text, sealed } = await cli.with({ input: 'Red Kite at 192.0.2.7' }).json('mask');
  expect(text).toBe('[PROJECT_1] at 192.0.2.7');
  expect((await cli.ok('unmask', text, '--sealed', sealed, '--reason', 'Test')).stdout).toBe('Red Kite at 192.0.2.7\n');
  expect(await cli.ok('unmask', '[PROJECT_1] [EMAIL_7]', '--sealed', sealed, '--reason', 'Test')).toMatchObject({
    stdout: 'Red Kite [EMAIL_7]\n',
    stderr: 'The sealed value does not hold [EMAIL_7].\n',
  });

  writeFileSync(join(cwd, 'policy.json'), (await cli.ok('policy', 'show', '--json')).stdout);
  expect((await cli.ok('policy', 'set', '--restore-in-urls', 'project,email')).stderr).toContain('PROJECT, EMAIL');
  expect(await cli.json('policy', 'set', '--remove', 'PROJECT')).toMatchObject({ terms: [], restoreInUrls: ['EMAIL'] });
  expect((await cli.json('policy', 'set', '--file', 'policy.json')).terms).toHaveLength(1);

  const create = ['create', 's', '--template', `Use ${token()}`];
  expect(await cli.refusal(...create)).toContain('--allow-secrets');
  await cli.ok(...create, '--allow-secrets');
});
