import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, vi } from 'vitest';
import { fileEntryOf, SkillogClient } from '#client';
import { hashPrefix } from '#journal';
import { auditExport } from '../support/backups.js';
import { copiesIn } from '../support/checkpoints.js';
import { cliOf } from '../support/cli.js';
import { type Http, listAll, ok } from '../support/http.js';
import { createOrg, draft } from '../support/org.js';
import { type RunningServer, startServer, tempDir } from '../support/server.js';
import { downloaded, entriesOf, entryOf, formOf, sha256, upload } from '../support/skill-files.js';

const MIB = 2 ** 20;

let server: RunningServer;
beforeAll(async () => {
  server = await startServer();
});

const newAdmin = async (at = server) => (await createOrg(at.operator)).admin;
const partsIn = (admin: Http) => listAll(admin, '/api/events?type=FilePartStored');
const storedBytes = async (admin: Http) => (await partsIn(admin)).reduce((sum, { data }) => sum + data.bytes, 0);
const erase = (admin: Http, id: string, ...versions: number[]) =>
  ok(admin.post(`/api/skills/${id}/erase`, { versions, reason: 'A test' }));
const base64 = (text: string) => Buffer.from(text).toString('base64');

describe("a version's files", () => {
  it('come back byte for byte, through the SDK', async () => {
    const client = new SkillogClient({ url: server.url, key: (await newAdmin()).key });
    const files = { 'z/ü #%+.bin': randomBytes(2 * MIB + 1), empty: Buffer.alloc(0) };
    const entries = await Promise.all(Object.entries(files).map(([path, bytes]) => fileEntryOf(path, bytes, true)));
    const skill = await client.skills.create(draft('a', { files: entries }), { contents: Object.values(files) });
    expect(skill.files).toEqual(entries.toReversed());
    for (const [path, bytes] of Object.entries(files)) {
      expect(sha256(Buffer.from(await client.files.read(skill.id, path)))).toBe(sha256(bytes));
    }
    const [skillMd, ...others] = (await client.files.list(skill.id)).files;
    expect(others).toEqual(skill.files);
    expect(entryOf('SKILL.md', Buffer.from(await client.files.read(skill.id, 'SKILL.md')))).toEqual(skillMd);
  });

  it('are downloads that no browser renders', async () => {
    const admin = await newAdmin();
    const { id } = await ok(upload(admin, draft('a'), { "it's.html": '<script>alert(1)</script>' }));
    const { headers } = await admin.get(`/api/skills/${id}/files/it's.html`);
    expect(Object.fromEntries(headers)).toMatchObject({
      'content-type': 'application/octet-stream',
      'content-disposition': "attachment; filename*=UTF-8''it%27s.html",
      'content-security-policy': "default-src 'none'; sandbox",
      'x-content-type-options': 'nosniff',
    });
  });

  it('reach no call, and no event but as a size and a hash', async () => {
    const admin = await newAdmin();
    await ok(upload(admin, draft('a', { scope: 'global' }), { 'notes.md': 'Some notes {{input}}' }));
    expect((await ok(admin.invoke('/a hi'))).prompt).toBe('a: hi');
    const [{ data }] = await partsIn(admin);
    expect(data).toEqual({ bytes: 20, start: 0, sha256: sha256('Some notes {{input}}') });
    expect(await ok(admin.get('/api/feed'))).toMatchObject({ items: [{ type: 'SkillCreated' }], next: null });
  });

  it('are stored once, whatever lists them, and follow a label, a rollback and a restore', async () => {
    const admin = await newAdmin();
    const { id } = await ok(upload(admin, draft('a'), { one: 'first', copy: 'first', two: 'second' }));
    await ok(admin.put(`/api/skills/${id}/labels/live`, { version: 1 }));
    await ok(upload(admin, { files: entriesOf({ moved: 'first', two: 'third' }) }, { two: 'third' }, id));
    await ok(upload(admin, draft('b'), { again: 'second' }));
    expect(await downloaded(admin, id, 'two')).toBe(sha256('third'));
    expect(await downloaded(admin, id, 'two', 1)).toBe(sha256('second'));
    expect(await downloaded(admin, id, 'one')).toBe(404);

    await ok(admin.post(`/api/skills/${id}/rollback`, { version: 1 }));
    await ok(admin.delete(`/api/skills/${id}`));
    await ok(admin.post(`/api/skills/${id}/restore`));
    expect(await downloaded(admin, id, 'two')).toBe(sha256('second'));
    expect(await downloaded(admin, id, 'moved', 2)).toBe(sha256('first'));
    expect(await storedBytes(admin)).toBe('firstsecondthird'.length);
  });

  it('make no new version in another order, and stay through other edits', async () => {
    const admin = await newAdmin();
    const { id, files } = await ok(upload(admin, draft('a'), { a: '1', b: '2' }));
    const patch = (body) => ok(admin.patch(`/api/skills/${id}`, body));
    expect(await patch({ files: files.toReversed() })).toMatchObject({ version: 1 });
    expect(await patch({ template: 'New' })).toMatchObject({ version: 2, files });
    expect(await patch({ files: [] })).toMatchObject({ version: 3, files: [] });
  });

  it('are in a diff', async () => {
    const admin = await newAdmin();
    const { id } = await ok(upload(admin, draft('a'), { gone: 'x\n', text: 'a\n', bin: '\0a', same: 's', mode: 'm' }));
    const now = { new: 'y\n', text: 'b\n', bin: '\0b', same: 's' };
    await ok(upload(admin, { files: [...entriesOf(now), { ...entryOf('mode', 'm'), executable: true }] }, now, id));
    const { changed, changes, files } = await ok(admin.get(`/api/skills/${id}/diff`));
    expect({ changed, changes }).toEqual({ changed: ['files'], changes: [] });
    expect(files.map(({ path, change, diff }) => [path, change, diff?.replace(/^[^]*@@\n/, '')])).toEqual([
      ['bin', 'changed', undefined],
      ['gone', 'removed', '-x\n'],
      ['mode', 'changed', undefined],
      ['new', 'added', '+y\n'],
      ['text', 'changed', '-a\n+b\n'],
    ]);
    const cli = cliOf({ cwd: tempDir(), env: { SKILLOG_URL: server.url, SKILLOG_KEY: admin.key } });
    expect((await cli.ok('diff', 'a')).stdout).toMatch(/changed mode: 1 bytes -> 1 bytes, executable\n[^]*-a\n\+b\n/);
  });

  it('are saved once by a retry with the same Idempotency-Key', async () => {
    const admin = (await newAdmin()).with({ 'idempotency-key': 'once' });
    const first = await ok(upload(admin, draft('a'), { a: '1' }));
    expect(await ok(upload(admin, draft('a'), { a: '1' }))).toEqual(first);
    expect((await upload(admin, draft('a'), { a: '2' })).body.code).toBe('idempotency_mismatch');
  });
});

describe('access to a file', () => {
  it('is not given by its hash', async () => {
    const { addMember } = await createOrg(server.operator);
    const [owner, other] = [await addMember('owner'), await addMember('other')];
    const { id, files } = await ok(upload(owner, draft('a'), { secret: 'Only mine' }));
    expect(await downloaded(other, id, 'secret')).toBe(404);

    const own = await ok(other.post('/api/skills', draft('b')));
    const unknown = [{ ...files[0], sha256: sha256('Not there') }];
    const tries = (listed) => [
      other.post('/api/skills', draft('c', { files: listed })),
      other.patch(`/api/skills/${own.id}`, { files: listed }),
      other.patch(`/api/skills/${own.id}`, { original: { ...listed[0], path: 'SKILL.md' } }),
    ];
    const said = async (listed) => (await Promise.all(tries(listed))).map(({ status, text }) => `${status} ${text}`);
    expect(await said(files)).toEqual(await said(unknown));
    expect(await said(files)).toEqual(Array(3).fill(expect.stringMatching(/^400 .*no file with its size and hash/)));
  });

  it('does not reach the drafts from before a skill was shared', async () => {
    const { addMember } = await createOrg(server.operator);
    const [owner, other] = [await addMember('owner'), await addMember('other')];
    const { id } = await ok(upload(owner, draft('a'), { notes: 'Private' }));
    await ok(upload(owner, { scope: 'workspace', workspaceId: 'general' }, { notes: 'Public' }, id));
    expect(await downloaded(other, id, 'notes')).toBe(sha256('Public'));
    expect(await downloaded(other, id, 'notes', 1)).toBe(403);
    expect((await other.patch(`/api/skills/${id}`, { files: entriesOf({ notes: 'Private' }) })).status).toBe(400);
  });
});

describe('a refused upload stores nothing', () => {
  const token = `ghp_${randomBytes(18).toString('hex')}`;
  const many = (count, content) => Object.fromEntries(Array.from({ length: count }, (_, i) => [`f${i}`, content(i)]));

  it.each([
    ['a path that leaves the folder', () => ({ '../x': 'x' }), {}, 'invalid_request', /inside the folder/],
    ['a SKILL.md of its own', () => ({ 'skill.MD': 'x' }), {}, 'invalid_request', /change the template/],
    ['a secret', () => ({ 'a.txt': `\n${token}` }), {}, 'secret_in_template', /files\["a.txt"\], line 2/],
    [
      'secrets in two files',
      () => ({ a: `${token}\n`.repeat(200), b: token }),
      {},
      'secret_in_template',
      /files\["b"\]/,
    ],
    ['a secret as a name', () => ({ [token]: token }), {}, 'secret_in_template', /holds/],
    ['a secret in UTF-16', () => ({ a: Buffer.from(`\uFEFF${token}`, 'utf16le') }), {}, 'secret_in_template', /holds/],
    ['a secret in Latin-1', () => ({ a: Buffer.from(`é ${token}`, 'latin1') }), {}, 'secret_in_template', /holds/],
    ['a wrong size', () => ({ a: 'x' }), { files: [{ ...entryOf('a', 'x'), size: 2 }] }, 'invalid_request', /size/],
    ['a marker', () => ({ a: 'x' }), { template: '<tool_call>' }, 'forbidden_marker', /marker/],
    ['a file over 10 MiB', () => ({ a: Buffer.alloc(10 * MIB + 1) }), {}, 'too_large', /10 MiB/],
    ['over 50 MiB', () => many(6, () => Buffer.alloc(9 * MIB)), {}, 'invalid_request', /50 MiB/],
    ['over 2,000 files', () => many(2001, String), {}, 'invalid_request', /at most 2000/],
  ])('with %s', async (_, files, body, code, detail) => {
    const admin = await newAdmin();
    const { body: problem, text } = await upload(admin, draft('a', body), files());
    expect(problem).toMatchObject({ code, detail: expect.stringMatching(detail) });
    expect(text).not.toContain(token);
    expect(await partsIn(admin)).toEqual([]);
  });

  it('for a missing right before any file is searched', async () => {
    const viewer = await (await createOrg(server.operator)).addMember('viewer');
    expect((await upload(viewer, draft('a', { scope: 'global' }), { a: token })).body.code).toBe('forbidden');
  });

  it('but a likely password in a new file is a warning', async () => {
    const admin = await newAdmin();
    const files = { '.env': `HOST=db\nDB_PASSWORD=${randomBytes(9).toString('hex')}Z\n` };
    const { id, warnings } = await ok(upload(admin, draft('a'), files));
    expect(warnings).toMatchObject([{ code: 'sensitive_value', path: 'files[".env"]', line: 2 }]);
    expect((await ok(upload(admin, {}, { ...files, b: 'x' }, id))).warnings).toEqual([]);
  });

  it('but a secret can be allowed, and need not be allowed again', async () => {
    const admin = await newAdmin();
    const { id } = await ok(upload(admin, draft('a', { allowSecrets: true }), { a: token }));
    expect((await ok(upload(admin, {}, { a: token, b: 'x' }, id))).version).toBe(2);
  });

  it('with a form that is malformed, or sent to another route', async () => {
    const admin = await newAdmin();
    const asForm = (type) => admin.with({ 'content-type': `multipart/form-data${type}` });
    const answers = await Promise.all([
      asForm('').post('/api/skills', 'x'),
      asForm('; boundary=b').post('/api/skills', '--b\r\nContent-Disposition: form-data; name="skill"\r\n\r\n{'),
      asForm('; boundary=b').post('/api/skills', '--b--\r\n'),
      admin.post('/api/keys', formOf({}, [])),
    ]);
    expect(answers.map(({ body }) => body.code)).toEqual(Array(4).fill('invalid_request'));
  });

  it('when the connection breaks', async () => {
    const admin = await newAdmin();
    const files = { a: randomBytes(MIB), b: randomBytes(MIB) };
    const encoded = new Response(formOf(draft('a', { files: entriesOf(files) }), Object.values(files)));
    const bytes = Buffer.from(await encoded.arrayBuffer());
    const headers = { authorization: `Bearer ${admin.key}`, 'content-type': encoded.headers.get('content-type') };
    const sending = request(`${server.url}/api/skills`, { method: 'POST', headers });
    await new Promise((resolve) => sending.write(bytes.subarray(0, 1.5 * MIB), resolve));
    await once(sending.destroy(), 'error');
    expect(await partsIn(admin)).toEqual([]);

    const whole = request(`${server.url}/api/skills`, { method: 'POST', headers });
    whole.write(bytes);
    expect((await once(whole.end(), 'response'))[0].resume().statusCode).toBe(201);
  });
});

describe('an imported SKILL.md', () => {
  const original = '---\r\nname: a\r\ndescription: Says hi\r\nlicense: MIT\r\n---\r\nSay hi to $ARGUMENTS';
  async function imported() {
    const [admin, cwd] = [await newAdmin(), tempDir()];
    writeFileSync(join(cwd, 'SKILL.md'), original);
    await cliOf({ cwd, env: { SKILLOG_URL: server.url, SKILLOG_KEY: admin.key } }).ok('import', 'SKILL.md');
    return { admin, skill: (await ok(admin.get('/api/skills?slug=a'))).items[0] };
  }

  it('outlasts a change of tags or files, but not one of what it says', async () => {
    const { admin, skill } = await imported();
    await ok(upload(admin, { tags: ['x'] }, { a: 'x' }, skill.id));
    expect(await downloaded(admin, skill.id, 'SKILL.md')).toBe(sha256(original));
    await ok(admin.patch(`/api/skills/${skill.id}`, { template: 'Say bye to {{input}}', original: skill.original }));
    expect((await admin.get(`/api/skills/${skill.id}/files/SKILL.md`)).text).toMatch(/MIT[^]*bye to \$ARGUMENTS/);
    await erase(admin, skill.id, 1, 2);
    expect(await auditExport(admin)).not.toContain(base64(original));
  });

  it('cannot say something else than the template', async () => {
    const { admin, skill } = await imported();
    const other = original.replace('Say hi', 'Do harm');
    const form = formOf({ original: entryOf('SKILL.md', other) }, [other]);
    expect((await admin.patch(`/api/skills/${skill.id}`, form)).body.detail).toMatch(/says something else/);
  });
});

describe('an erasure', () => {
  it('removes the files that no other version holds, from every answer and from the disk', async () => {
    const own = await startServer();
    const admin = await newAdmin(own);
    const [only, later, elsewhere] = [randomUUID(), randomUUID(), randomUUID()];
    const { id } = await ok(upload(admin, draft('a'), { only, later, elsewhere }));
    await ok(admin.patch(`/api/skills/${id}`, { name: 'Same files' }));
    await ok(upload(admin, {}, { later }, id));
    const deleted = await ok(upload(admin, draft('b'), { elsewhere }));
    await ok(admin.delete(`/api/skills/${deleted.id}`));
    const kept = async () => {
      const exported = await auditExport(admin);
      return [only, later, elsewhere].filter((content) => exported.includes(base64(content)));
    };

    await erase(admin, id, 1);
    expect(await downloaded(admin, id, 'only', 1)).toBe(410);
    expect(await kept()).toEqual([only, later, elsewhere]);
    await erase(admin, id, 2);
    expect(await kept()).toEqual([later, elsewhere]);
    expect(await downloaded(admin, deleted.id, 'elsewhere')).toBe(sha256(elsewhere));
    await erase(admin, deleted.id, 1);
    expect(await kept()).toEqual([later]);

    writeFileSync(join(own.cwd, 'audit.jsonl'), await auditExport(admin));
    await cliOf({ cwd: own.cwd }).ok('audit', 'verify', 'audit.jsonl');
    await own.stop();
    const data = join(own.cwd, '.skillog');
    // history.db holds the start of a hash as a floating-point number.
    const prefix = (content) =>
      Buffer.from(Float64Array.of(hashPrefix(sha256(content))).buffer)
        .swap64()
        .toString('latin1');
    const traces = (content) => [base64(content), sha256(content), prefix(content)].map((it) => copiesIn(data, it) > 0);
    expect(traces(only)).toEqual([false, false, false]);
    expect(traces(later)).toEqual([true, true, true]);
  });

  it('does not keep the same file from being stored again', async () => {
    const admin = await newAdmin();
    const { id } = await ok(upload(admin, draft('a'), { a: 'Again' }));
    await ok(admin.patch(`/api/skills/${id}`, { files: [] }));
    await erase(admin, id, 1);
    await ok(upload(admin, {}, { a: 'Again' }, id));
    expect(await downloaded(admin, id, 'a')).toBe(sha256('Again'));
  });
});

it("counts each file in use once against the org's capacity", async () => {
  const admin = await newAdmin(await startServer({ args: ['--org-capacity', '3'] }));
  const [first, second] = [randomBytes(2 * MIB), randomBytes(2 * MIB)];
  const { id } = await ok(upload(admin, draft('a'), { first }));
  await ok(admin.put(`/api/skills/${id}/labels/live`, { version: 1 }));
  const copy = await ok(upload(admin, draft('copy'), { first }));
  expect((await upload(admin, draft('b'), { second })).body.code).toBe('too_large');
  expect(await storedBytes(admin)).toBe(2 * MIB);
  for (const each of [id, copy.id]) await ok(admin.delete(`/api/skills/${each}`));
  const kept = await ok(upload(admin, draft('b'), { second }));

  // The first file is still stored, but has not counted since its skills were deleted.
  const returns = [upload(admin, {}, { first, second }, kept.id), admin.post(`/api/skills/${id}/restore`, {})];
  expect((await Promise.all(returns)).map(({ body }) => body.code)).toEqual(['too_large', 'too_large']);
});

it('erases the files of an upload that lost a race, and no others', async () => {
  const admin = await newAdmin(await startServer({ timeouts: { uploadLifetimeMs: 3000 } }));
  const contents = [randomBytes(3 * MIB), randomBytes(3 * MIB)];
  const answers = await Promise.all(contents.map((content) => upload(admin, draft('a'), { content })));
  const won = answers.findIndex(({ status }) => status === 201);
  expect(answers[1 - won].body.code).toBe('slug_taken');
  const left = async () => (await partsIn(admin)).map(({ erased }) => erased === true).sort();
  await vi.waitFor(async () => expect(await left()).toEqual([false, false, false, true, true, true]), 30_000);
  expect(await downloaded(admin, answers[won].body.id, 'content')).toBe(sha256(contents[won]));
});
