import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { cliOf } from './support/cli.js';
import { losingFirstAnswer } from './support/lossy-proxy.js';
import { createOrg, createSkill } from './support/org.js';
import { BIN, OPERATOR_KEY, startServer, tempDir } from './support/server.js';

let server;
beforeAll(async () => void (server = await startServer()));

/** A new org, and the command as its admin runs it in an empty folder. */
async function inNewOrg(tier?) {
  const org = await createOrg(server.operator, tier);
  const cwd = tempDir();
  const cli = cliOf({ cwd, env: { SKILLOG_URL: server.url, SKILLOG_KEY: org.admin.key, TMPDIR: cwd } });
  const as = (key) => cli.with({ env: { SKILLOG_KEY: key.trim() } });
  return { ...org, cli, as, cwd, write: (name, content) => writeFileSync(join(cwd, name), content) };
}

describe('beside a first start', () => {
  test('commands need no settings, and say so when the server has gone', async () => {
    const laptop = await startServer({ env: {} });
    const cwd = join(laptop.cwd, 'below');
    mkdirSync(cwd);
    const cli = cliOf({ cwd });
    expect((await cli.ok('run', '/translate Ciao mondo')).stdout).toBe('Translate to English: Ciao mondo\n');
    await cli.ok('org', 'set-tier', 'default', 'enterprise');
    expect((await cli.ok('quota')).stdout).toBe('Custom skills: 0 of unlimited (enterprise tier)\n');
    await cli.ok('edit', 'translate', '--disabled');
    expect(await cli.json('run', '/translate Ciao')).toMatchObject({ kind: 'message' });

    await laptop.stop();
    expect(await cli.refusal('list')).toMatch(/Cannot reach.*credentials\.json.*skillog serve/s);
  });

  test('a missing or wrong key is explained', async () => {
    const { cli, as } = await inNewOrg();
    expect(await cli.with({ env: { SKILLOG_KEY: '' } }).refusal('list')).toMatch(/No key is set.*skillog serve/s);
    expect(await as('wrong').refusal('list')).toMatch(/skillog key create.*from SKILLOG_KEY/s);
  });
});

describe('create', () => {
  test('infers the parameters', async () => {
    const { cli } = await inNewOrg();
    const created = await cli.ok('create', 'greet', '--template', 'Say {{word}} to {{name}}', '--default', 'word=hi');
    expect(created).toMatchObject({ stdout: '', stderr: expect.stringContaining("skillog run '/greet NAME'") });
    expect(await cli.ok('run', '/greet', 'dear', 'ana@example.com')).toMatchObject({
      stdout: 'Say hi to dear [EMAIL_1]\n',
      stderr: 'Masked: [EMAIL_1]\n',
    });
  });

  test('takes a prompt file as it is, however it was saved', async () => {
    const { cli, write } = await inNewOrg();
    const prompt = '---\nname: città\n---\nUse ${{ token }}, \\{{a}} and {{input}} in C:\\';
    write('windows.md', `\uFEFF${prompt.replaceAll('\n', '\r\n')}\r\n`);
    const fromFile = await cli.json('create', 'a', '--plain', '--file', 'windows.md');
    const fromPipe = await cli.with({ input: prompt }).json('create', 'b', '--plain', '--file', '-');
    expect(fromFile).toMatchObject({ template: fromPipe.template, warnings: [] });
    expect((await cli.ok('run', '/a some text')).stdout).toBe(`${prompt}\n\nsome text\n`);
    expect((await cli.ok('run', '/a')).stdout).toBe(`${prompt}\n\n`);
  });

  test('says how a template with no placeholder can take text', async () => {
    const { cli, write } = await inNewOrg();
    write('review.md', 'Review this.\n');
    const { stderr } = await cli.ok('create', 'review', '--file', 'review.md');
    await cli.ok(.../skillog (edit .*)/.exec(stderr)[1].split(' '));
    expect((await cli.with({ input: 'a\nb\n' }).ok('run', '/review', '-')).stdout).toBe('Review this.\n\na\nb\n');
  });

  test('takes a schema from a file', async () => {
    const { cli, write } = await inNewOrg();
    const schema = {
      type: 'object',
      properties: { n: { type: 'integer' } },
      required: ['n'],
      additionalProperties: false,
    };
    write('schema.json', `\uFEFF${JSON.stringify(schema)}`);
    const flags = ['--schema', 'schema.json', '--default', 'n=3', '--strict', '--workspace', 'general', '--disabled'];
    expect(await cli.json('create', 'count', '--template', '{{n}}', ...flags)).toMatchObject({
      inputSchema: schema,
      defaultParams: { n: 3 },
      strict: true,
      enabled: false,
      workspaceId: 'general',
    });
  });

  test.each([
    ['UTF-16 without a byte-order mark', Buffer.from('hi', 'utf16le'), 'not UTF-8'],
    ['Latin-1', Buffer.from('città', 'latin1'), 'not UTF-8'],
    ['too much', 'x'.repeat(2 * 2 ** 20 + 1), 'limit of 2 MiB'],
  ])('refuses %s', async (_what, input, message) => {
    const { cli } = await inNewOrg();
    expect(await cli.with({ input }).refusal('create', 'bad', '--file', '-')).toContain(message);
  });

  test('gives each fault a line, and the problem as JSON', async () => {
    const { cli } = await inNewOrg();
    const result = await cli.run('create', 'bad', '--template', '{{a}}\n{{b}}', '--schema', '{}', '--json');
    expect(result.code).toBe(1);
    expect(JSON.parse(result.stdout).code).toBe('undeclared_placeholder');
    expect(result.stderr).toMatch(/^ {2}template, line 1: .*\n {2}template, line 2: /m);
  });

  test('at the quota, offers a command that makes room', async () => {
    const { cli, admin } = await inNewOrg('community');
    for (const slug of ['a', 'b', 'c']) await createSkill(admin, slug);
    const refusal = await cli.refusal('create', 'd', '--template', '{{input}}');
    expect(refusal).toContain('skillog org set-tier');
    await cli.ok('delete', /^ {2}skillog delete (\S+)/m.exec(refusal)[1]);
    expect(await cli.json('quota')).toMatchObject({ current: 2 });
  });
});

describe('edit', () => {
  const editorThat = (script) => ({ env: { EDITOR: `sh -c '${script}' editor` }, ownProcess: true });

  test('changes only what is given, and the inferred schema follows', async () => {
    const { cli } = await inNewOrg();
    await cli.ok('create', 'greet', '--template', 'Hi {{name}}', '--description', 'Greets');
    await cli.ok('edit', 'greet', '--template', 'Hi {{who}} in {{language}}', '--default', 'language=Czech');
    expect(await cli.json('edit', '/Greet', '--to-workspace', 'general')).toMatchObject({
      description: 'Greets',
      scope: 'workspace',
    });
    expect(await cli.json('edit', 'greet', '--to-scope', 'global')).toMatchObject({ workspaceId: null, version: 4 });
    expect((await cli.ok('run', '/greet you')).stdout).toBe('Hi you in Czech\n');

    const input = (await cli.ok('show', 'greet', '--template')).stdout;
    expect((await cli.with({ input }).ok('edit', 'greet', '--file', '-')).stderr).toContain('unchanged');
  });

  test('with no flag, uses the editor', async () => {
    const { cli } = await inNewOrg();
    await cli.ok('create', 'greet', '--template', 'Hi {{name}}');
    expect(await cli.with({ ownProcess: true }).refusal('edit', 'greet')).toContain('set EDITOR');
    expect(await cli.with(editorThat('true')).json('edit', 'greet')).toMatchObject({ version: 1 });
    expect(await cli.with(editorThat('echo "Bye {{who}}" > "$1"')).json('edit', 'greet')).toMatchObject({
      template: 'Bye {{who}}',
      inputSchema: { required: ['who'] },
    });
  });

  test('loses neither text when someone else saves meanwhile', async () => {
    const { cli } = await inNewOrg();
    await cli.ok('create', 'greet', '--template', 'First');
    const racing = editorThat(`echo Mine > "$1"; "${process.execPath}" "${BIN}" edit greet --template Theirs`);
    const refusal = await cli.with(racing).refusal('edit', 'greet');
    expect(readFileSync(/kept in (.*)/.exec(refusal)[1], 'utf8')).toBe('Mine\n');
    expect(await cli.json('show', 'greet')).toMatchObject({ template: 'Theirs' });
  });
});

describe('naming a skill', () => {
  test('an ambiguous slug is never guessed', async () => {
    const { cli, admin } = await inNewOrg();
    const personal = await createSkill(admin, 'twin');
    await createSkill(admin, 'twin', { scope: 'global' });
    expect(await cli.refusal('delete', 'twin')).toMatch(new RegExp(`--scope.*${personal.id}`, 's'));
    await cli.ok('delete', 'twin', '--scope', 'global');
    expect(await cli.json('show', 'twin')).toMatchObject({ id: personal.id });
    expect(await cli.json('show', 'builtin-web-search')).toMatchObject({ origin: 'builtin' });
    expect(await cli.refusal('show', 'absent')).toContain('skillog list');
  });

  test("an admin needs the id of someone else's personal skill", async () => {
    const { cli, addMember } = await inNewOrg();
    const { id } = await createSkill(await addMember('author'), 'diary');
    expect(await cli.refusal('delete', 'diary')).toContain(id);
    expect(await cli.json('delete', id)).toEqual({ id, slug: 'diary' });
  });
});

describe('run', () => {
  test('prints the envelope, reads a piped message, and says when nothing was called', async () => {
    const { cli, admin } = await inNewOrg();
    await createSkill(admin, 'echo');
    const { context } = (await admin.invoke('/echo hi')).body;
    expect((await cli.with({ input: '/echo hi\r\n' }).ok('run', '--context')).stdout).toBe(`${context.content}\n`);
    expect(await cli.ok('run', '/ecko ana@example.com')).toMatchObject({
      stdout: '/ecko [EMAIL_1]\n',
      stderr: expect.stringContaining('Not a skill call'),
    });
    expect(await cli.refusal('run', '/echo', 'input=two words')).toContain('single quotes');
  });

  test('picks the only workspace, and asks among several', async () => {
    const { cli, as, admin, addMember } = await inNewOrg();
    for (const id of ['a', 'b']) await cli.ok('workspace', 'create', id);
    await createSkill(admin, 'echo', { scope: 'workspace', workspaceId: 'a' });
    const inOne = as((await addMember('one', { a: 'viewer' })).key);
    const inTwo = as((await addMember('two', { a: 'viewer', b: 'viewer' })).key);
    expect((await inOne.ok('run', '/echo hi')).stdout).toBe('echo: hi\n');
    expect(await inTwo.refusal('run', '/echo hi')).toContain('--workspace');
    expect((await inTwo.ok('run', '/echo hi', '--workspace', 'a')).stdout).toBe('echo: hi\n');
  });
});

describe('administration', () => {
  test('an org gets members, workspaces and keys', async () => {
    const { cli, as } = await inNewOrg();
    const operator = cli.with({ env: { SKILLOG_OPERATOR_KEY: OPERATOR_KEY } });
    await operator.ok('org', 'create', 'acme', '--admin', 'root');
    expect((await operator.ok('org', 'list')).stdout).toMatch(/^acme +community/m);
    const admin = as((await operator.ok('org', 'admin-key', 'acme', 'root')).stdout);
    expect(await admin.refusal('run', '/x')).toContain('skillog workspace create');

    await admin.ok('workspace', 'create', 'support', '--name', 'Help desk');
    await admin.ok('member', 'add', 'zoë');
    await admin.ok('workspace', 'add-member', 'support', 'zoë');
    expect((await admin.ok('workspace', 'members', 'support')).stdout).toBe('USER  ROLE\nzoë   viewer\n');
    const issued = await admin.json('key', 'create', 'zoë', '--read-only');
    const reader = as(issued.key);
    expect((await reader.ok('workspace', 'list')).stdout).toMatch(/^support +viewer +Help desk$/m);
    expect(await reader.refusal('create', 'x', '--template', 'x')).toContain('read-only');

    await admin.ok('workspace', 'remove-member', 'support', 'zoë');
    expect(await reader.json('workspace', 'list')).toEqual({ items: [] });
    await admin.ok('key', 'revoke', issued.id);
    expect((await admin.ok('key', 'list')).stdout).not.toContain(issued.id);
    await admin.ok('member', 'remove', 'zoë');
    expect(await admin.json('member', 'list')).toEqual({ items: [{ userId: 'root', role: 'admin' }] });
  });

  test('adding someone again does not demote them', async () => {
    const { cli } = await inNewOrg();
    await cli.ok('member', 'set', 'second', '--role', 'admin');
    await cli.ok('workspace', 'add-member', 'general', 'second', '--role', 'owner');
    expect(await cli.json('member', 'add', 'second')).toMatchObject({ role: 'admin' });
    expect(await cli.json('workspace', 'add-member', 'general', 'second')).toMatchObject({ role: 'owner' });
  });

  test('a service key calls for a guest', async () => {
    const { cli, as, admin } = await inNewOrg();
    await createSkill(admin, 'echo', { scope: 'global' });
    const service = as((await cli.ok('key', 'create', '--service', '--name', 'chat', '--guests', 'general')).stdout);
    expect((await service.ok('run', '/echo hi', '--on-behalf-of', '访客')).stdout).toBe('echo: hi\n');
    expect(await service.refusal('run', '/echo hi')).toContain('--on-behalf-of');
  });

  test('a key whose answer was lost is a failure that names the key to revoke', async () => {
    const { cli } = await inNewOrg();
    const lossy = cli.with({ env: { SKILLOG_URL: await losingFirstAnswer(server.url) } });
    const [, id] = /skillog key revoke ([^`]+)/.exec(await lossy.refusal('key', 'create', '--name', 'lost'));
    expect((await cli.json('key', 'list')).items.filter(({ name }) => name === 'lost')).toMatchObject([{ id }]);
  });
});

describe('every command', () => {
  test.each([false, true])('has help, a version and exit codes (own process: %s)', async (ownProcess) => {
    const cli = cliOf({ cwd: tempDir(), ownProcess });
    expect(await cli.refusal('list', '--unknown')).toMatch(/unknown option.*See `skillog list --help`/s);
    expect((await cli.ok('org', 'set-tier', '--help')).stdout).toMatch(/Examples?:\n {2}skillog org set-tier/);
    const { version } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
    expect((await cli.ok('--version')).stdout).toBe(`${version}\n`);
  });

  test("keeps users' text from driving the terminal, and pipes a prompt unchanged", async () => {
    const { cli, admin } = await inNewOrg();
    await createSkill(admin, 'odd', { description: 'a\u001b[2J\u202eb', template: '\u001b[1m{{input}}' });
    expect((await cli.ok('list', 'odd')).stdout).toContain('a\\u001b[2J\\u202eb');
    expect((await cli.ok('list', '--json')).stdout).not.toContain('\u202e');
    expect(await cli.refusal('list', '--scope', '\u001b[2J')).not.toContain('\u001b');
    expect((await cli.ok('run', '/odd x')).stdout).toBe('\u001b[1mx\n');
  });

  test('is quiet when its reader has gone', async () => {
    const { cli } = await inNewOrg();
    const child = cli.start('list');
    child.stdout.destroy();
    expect(await Promise.all([text(child.stderr), once(child, 'close')])).toEqual(['', [0, null]]);
  });

  // The server's own window is a minute long, so a gate with a shorter one stands in front of it.
  test('waits out a rate limit', async () => {
    const { cli, admin } = await inNewOrg();
    let requests = 0;
    const gate = createServer(async (request, response) => {
      if (requests++ > 0) return response.end((await admin.get(request.url)).text);
      const problem = { status: 429, code: 'rate_limited', detail: 'Too many.' };
      response.writeHead(429, { 'Retry-After': 1 }).end(JSON.stringify(problem));
    });
    await once(gate.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void gate.close());
    expect(
      await cli.with({ env: { SKILLOG_URL: `http://127.0.0.1:${gate.address().port}` } }).ok('quota'),
    ).toMatchObject({
      stdout: 'Custom skills: 0 of unlimited (enterprise tier)\n',
      stderr: 'Trying again in 1.0 s: Too many.\n',
    });
  });
});
