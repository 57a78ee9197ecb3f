import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkoutOf } from './support/checkout.js';
import { type Http, listAll, ok } from './support/http.js';
import { createOrg, createSkill } from './support/org.js';
import { startServer } from './support/server.js';

const { operator } = await startServer({ args: ['--rate-limit', '0'] });

const GENERAL = { scope: 'workspace', workspaceId: 'general' };
const HERE = ['--workspace', 'general'];
const SYNC = ['sync', 'skills', '--source', 'repo'];

const userOf = (http: Http) => ({ http, ...checkoutOf(http) });

/** An org whose workspace `general` publishes and has /greet, and the command as each of its members runs it. */
async function team(approvals = 1) {
  const org = await createOrg(operator);
  const admin = userOf(org.admin);
  const writer = userOf(await org.addMember('writer'));
  const approver = userOf(await org.addMember('approver'));
  const viewer = userOf(await org.addMember('viewer', { general: 'viewer' }));
  const greet = await createSkill(writer.http, 'greet', GENERAL);
  await admin.cli.ok('workspace', 'set', 'general', '--publishes');
  await admin.cli.ok('review-rule', 'set', String(approvals), ...HERE);
  const called = async (slug: string) => (await ok(viewer.http.invoke(`/${slug} x`))).prompt;
  const reviews = async () => (await listAll(org.admin, '/api/reviews')).map((it) => `${it.version} ${it.state}`);
  async function approveAll() {
    for (const { id } of await listAll(approver.http, '/api/reviews?state=open'))
      await approver.cli.ok('review', 'approve', id);
  }
  return { org, admin, writer, approver, viewer, greet, called, reviews, approveAll };
}

const skillMd = (slug: string, text: string, frontMatter = '') =>
  `---\nname: ${slug}\ndescription: The skill\n${frontMatter}---\n${text} $ARGUMENTS\n`;

describe('review', () => {
  test('a draft is called once enough others have approved it, and each command says how it stands', async () => {
    const { admin, writer, approver, viewer, called } = await team(2);
    const edited = await writer.cli.ok('edit', 'greet', '--template', 'New {{input}}');
    expect(edited.stderr).toContain('skillog review request greet --workspace general 2');
    expect(edited.stderr).not.toContain('label set');
    expect((await writer.cli.ok('history', 'greet')).stdout).toMatch(/^1 +live .*\n2 +\(draft\)/m);
    const { id } = await writer.cli.json('review', 'request', 'greet', ...HERE, '2', '--note', 'Why\u001b[2J');

    expect((await approver.cli.ok('review', 'list')).stdout).toMatch(
      /greet +workspace general +2 +open, you can approve +0 of 2 +writer +Why\\u001b/,
    );
    expect((await writer.cli.ok('list', 'greet')).stdout).toContain('2, live=1, 2 in review');
    expect((await writer.cli.ok('history', 'greet')).stdout).toMatch(/^2 +\(in review\)/m);
    expect((await writer.cli.ok('show', 'greet')).stdout).toMatch(
      /Live +version 1\nDraft +version 2\nOpen review +of version 2/,
    );
    expect((await writer.cli.ok('review', 'show', id)).stdout).toMatch(/Can you approve +no\. You asked/);
    expect(await writer.cli.refusal('review', 'approve', id)).toContain('someone else must approve');
    expect((await viewer.cli.ok('show', 'greet')).stdout).not.toContain('New');
    expect((await viewer.cli.ok('review', 'list')).stderr).toContain('No reviews are open');
    expect(await viewer.cli.refusal('review', 'show', id)).toContain('no review or skill');

    expect((await approver.cli.ok('review', 'approve', 'greet', '2')).stderr).toContain('waits for 1 more approval.');
    expect(await called('greet')).toBe('greet: x');
    expect((await admin.cli.ok('review', 'approve', id, '--note', 'Fine')).stderr).toContain('is approved, and live');
    expect(await called('greet')).toBe('New x');
    expect((await writer.cli.ok('review', 'show', 'greet')).stdout).toMatch(/Approved by +root at .*: Fine/);
  });

  test('a slug approves only the version that is named, since the review may have been replaced', async () => {
    const { writer, approver, reviews } = await team();
    for (const word of ['Read', 'Unread']) {
      await writer.cli.ok('edit', 'greet', '--template', `${word} {{input}}`);
      await writer.cli.ok('review', 'request', 'greet');
    }
    for (const version of [[], ['2']])
      expect(await approver.cli.refusal('review', 'approve', 'greet', ...version)).toContain('is of version 3');
    await approver.cli.ok('review', 'reject', 'greet', '--note', 'No');
    expect((await writer.cli.ok('review', 'show', 'greet')).stdout).toMatch(/Ended by +approver at .*: No/);
    await writer.cli.ok('review', 'request', 'greet', '2');
    await writer.cli.ok('review', 'withdraw', 'greet');
    expect(await reviews()).toEqual(['2 withdrawn', '3 rejected', '2 replaced']);
    expect((await writer.cli.json('review', 'list', '--all', '--skill', 'greet')).items).toHaveLength(3);
  });

  test('show has the diff against live, the files, what is new among scripts and grants, and what breaks', async () => {
    const { admin, writer, approver, approveAll } = await team();
    writer.write('skills/pdf/SKILL.md', skillMd('pdf', 'One'));
    for (const name of ['kept', 'edited']) writer.write(`skills/pdf/${name}.sh`, 'echo one\n');
    await writer.cli.ok(...SYNC, ...HERE, '--publish');
    const first = await approver.cli.json('review', 'show', 'pdf');
    expect(first).toMatchObject({
      diff: { from: 0, breaking: false },
      capabilities: [{ isNew: true }, { isNew: true }],
    });
    await approveAll();

    writer.write('skills/pdf/SKILL.md', skillMd('pdf', 'Two', 'allowed-tools: Bash\n'));
    writer.write('skills/pdf/edited.sh', 'echo two\n');
    await writer.cli.ok(...SYNC, ...HERE);
    await writer.cli.ok(
      'edit',
      'pdf',
      '--template',
      'Two {{text}}',
      '--schema',
      JSON.stringify({ type: 'object', properties: { text: { type: 'string' } } }),
    );
    const { id } = await writer.cli.json('review', 'request', 'pdf');
    const { stdout } = await approver.cli.ok('review', 'show', 'pdf');
    expect(stdout).toMatch(/Breaks callers +it can\n +The parameter input is gone/);
    expect(stdout).toMatch(
      /New or changed .*\n +tools +allowed-tools: "Bash"\n +script +edited.sh\n\nUnchanged .*\n +script +kept.sh/,
    );
    expect(stdout).toMatch(/^-One .*\n(.*\n)?\+Two /m);
    expect(stdout).toMatch(/changed edited.sh[^]*\+echo two/);

    await writer.cli.ok('delete', 'pdf');
    expect((await admin.cli.ok('review', 'show', id)).stdout).toContain('withdrawn');
  });

  test('a rule is listed and lifted, and needs one place and a number in range', async () => {
    const { admin, writer } = await team(2);
    expect((await writer.cli.ok('review-rule', 'list')).stdout).toMatch(/global +0\nworkspace general +2/);
    expect(await admin.cli.refusal('review-rule', 'set', '1')).toContain('--scope global or --workspace');
    expect(await admin.cli.refusal('review-rule', 'set', '1', '--scope', 'global', ...HERE)).toContain('either');
    expect(await admin.cli.refusal('review-rule', 'set', '6', ...HERE)).toContain('from 0 to 5');
    expect(await writer.cli.refusal('review-rule', 'set', '0', ...HERE)).toContain('Only an org admin');
    expect((await admin.cli.ok('review-rule', 'set', '0', ...HERE)).stderr).toContain('is lifted');
  });

  test('a version that only changes a setting is no draft', async () => {
    const { writer } = await team();
    expect((await writer.cli.ok('edit', 'greet', '--deprecated', 'Old')).stderr).not.toContain('review');
    for (const command of ['show', 'history'])
      expect((await writer.cli.ok(command, 'greet')).stdout).not.toMatch(/draft/i);
  });
});

describe('sync under a rule', () => {
  test('--publish opens each review once, and does not ask again after a rejection', async () => {
    const { writer, approver, admin, called, reviews, approveAll } = await team(2);
    const sync = (...flags: string[]) => writer.results(...SYNC, ...HERE, ...flags);
    writer.write('skills/a.md', 'One $ARGUMENTS');
    expect(await sync('--publish', '--check')).toMatchObject({ code: 1, items: [{ review: { state: 'planned' } }] });
    expect(await sync()).toMatchObject({ code: 0, items: [{ review: { state: 'needed', version: 1 } }] });
    expect(await reviews()).toEqual([]);
    expect(await sync('--publish')).toMatchObject({
      code: 0,
      items: [{ status: 'updated', review: { state: 'open' } }],
    });
    await approveAll();

    await writer.cli.ok('edit', 'a', '--deprecated', 'Only a setting');
    const waiting = { items: [{ status: 'unchanged', review: { state: 'open', version: 1 } }] };
    expect(await sync('--publish')).toMatchObject({ code: 0, ...waiting });
    expect(await sync('--publish', '--check')).toMatchObject({ code: 1, ...waiting });
    await admin.cli.ok('review', 'approve', 'a', '1');
    expect(await called('a')).toBe('One x');
    expect((await sync('--publish', '--check')).code).toBe(0);

    writer.write('skills/a.md', 'Two $ARGUMENTS');
    expect((await writer.cli.ok(...SYNC, ...HERE, '--publish')).stderr).toContain('/a: version 3 waits for approval');
    await approver.cli.ok('review', 'reject', 'a');
    expect((await writer.cli.ok(...SYNC, ...HERE, '--publish')).stderr).toContain('version 3 was rejected');
    for (const word of ['Three', 'Two']) {
      writer.write('skills/a.md', `${word} $ARGUMENTS`);
      await writer.cli.ok(...SYNC, ...HERE, '--publish');
    }
    expect(await reviews()).toEqual(['4 withdrawn', '3 rejected', '1 approved']);
    expect((await sync('--publish')).items).toMatchObject([{ status: 'unchanged', review: { state: 'rejected' } }]);
    expect(await called('a')).toBe('One x');
  });

  test('--publish withdraws its own review once the file is back at the live content', async () => {
    const { writer, reviews, approveAll } = await team();
    for (const word of ['One', 'Regretted', 'One']) {
      writer.write('skills/a.md', `${word} $ARGUMENTS`);
      await writer.cli.ok(...SYNC, ...HERE, '--publish');
      if (word === 'One') await approveAll();
    }
    expect(await reviews()).toEqual(['2 withdrawn', '1 approved']);
    await writer.cli.ok(...SYNC, ...HERE, '--publish', '--check');
  });

  test.each(['writer', 'approver'])(
    "a pipeline that acts as the writer withdraws only that user's review: %s",
    async (asker) => {
      const members = await team();
      const { org, writer, reviews, approveAll } = members;
      const pipeline = userOf(await org.keyFor({ service: true, name: 'ci' }));
      const publish = [...SYNC, ...HERE, '--publish', '--on-behalf-of', 'writer'];
      for (const user of [writer, pipeline]) user.write('skills/a.md', 'One $ARGUMENTS');
      await writer.cli.ok(...SYNC, ...HERE, '--publish');
      await approveAll();
      writer.write('skills/a.md', 'Regretted $ARGUMENTS');
      await writer.cli.ok(...SYNC, ...HERE);
      const { id } = await members[asker].cli.json('review', 'request', 'a');

      for (const status of ['updated', 'unchanged']) {
        const { code, items } = await pipeline.results(...publish, '--overwrite');
        expect({ code, ...items[0] }).toMatchObject({ code: 0, status });
        expect(JSON.stringify(items).includes(`skillog review reject ${id}`)).toBe(asker === 'approver');
      }
      expect(await reviews()).toEqual([asker === 'writer' ? '2 withdrawn' : '2 open', '1 approved']);
    },
  );

  test('names the place and version in its hint, and says that --publish opens the review', async () => {
    const { writer } = await team();
    await writer.cli.ok('create', 'a', '--template', 'Personal');
    writer.write('skills/a.md', 'One $ARGUMENTS');
    const { stderr } = await writer.cli.ok(...SYNC, ...HERE);
    expect(stderr.match(/skillog review request.*/g)).toEqual(['skillog review request a --workspace general 1']);
    expect((await writer.cli.ok(...SYNC, ...HERE, '--publish')).stderr).toContain('--publish opens one for version 1');
  });

  test("a publishing team's service key syncs global skills, which no other team can change", async () => {
    const { org, admin, writer, called, reviews, approveAll } = await team();
    const pipeline = userOf(await org.keyFor({ service: true, name: 'ci' }));
    const sync = [...SYNC, '--maintainer', 'general', '--publish', '--prune', '--on-behalf-of', 'writer'];
    // The admin issued the service key, and so counts as a writer. Approvers need a key from someone else.
    await admin.cli.ok('member', 'add', 'approver', '--role', 'admin');
    const { key } = await ok(operator.post(`/api/orgs/${org.id}/admin-keys`, { userId: 'approver' }));
    for (const slug of ['a', 'b']) pipeline.write(`skills/${slug}.md`, 'One $ARGUMENTS');
    for (const status of ['created', 'unchanged'])
      expect((await pipeline.results(...sync)).items).toMatchObject(
        Array(2).fill({ status, review: { state: 'open' } }),
      );
    await expect(approveAll()).rejects.toThrow('Your key comes from root');
    await userOf(org.admin.as(key)).cli.ok('review', 'approve', 'a', '1');
    expect(await called('a')).toBe('One x');
    expect((await writer.cli.ok('show', 'a')).stdout).toContain('global, maintained by general');

    await admin.cli.ok('workspace', 'create', 'sales', '--publishes');
    expect((await admin.cli.ok('workspace', 'list')).stdout).toMatch(/PUBLISHES\ngeneral .* yes\nsales .* yes/);
    const rival = userOf(await org.addMember('rival', { sales: 'editor' }));
    for (const slug of ['a', 'b', 'c']) rival.write(`skills/${slug}.md`, 'Ours $ARGUMENTS');
    const reasons = async (...flags: string[]) =>
      (await rival.results('sync', 'skills', ...flags)).items.map((it) => it.reason);
    expect(await reasons('--maintainer', 'sales')).toEqual([
      expect.stringContaining('is maintained by general'),
      expect.stringContaining("another team's that is not approved yet"),
      null,
    ]);
    expect(await reasons('--scope', 'global')).toEqual([
      expect.stringContaining('Only the editors of the workspace general'),
      expect.stringContaining('give --maintainer'),
      null,
    ]);
    pipeline.remove('skills/b.md');
    expect((await pipeline.results(...sync)).statuses).toEqual(['b deleted', 'a unchanged']);
    expect(await reviews()).toEqual(['1 withdrawn', '1 approved']);
  });
});

describe('a file that can break callers', () => {
  const prompt = (parameter: string, text = 'About') =>
    `---\ninput:\n  schema:\n    ${parameter}: string\n---\n${text} {{${parameter}}}`;

  /** A synced /a whose parameter is `topic`. `warned` gives the warnings of a run that concern callers. */
  async function synced(approvals: number) {
    const members = await team(approvals);
    const { writer, approveAll } = members;
    writer.write('skills/a.prompt', prompt('topic'));
    await writer.cli.ok(...SYNC, ...HERE, '--publish');
    await approveAll();
    async function warned(...command: string[]) {
      const { items } = await writer.results(...command, ...HERE);
      expect(items).toMatchObject([{ status: 'updated' }]);
      const warnings = items[0].warnings.filter(({ code }) => ['breaking', 'in_use'].includes(code));
      return warnings.map(({ message }) => message).join('\n');
    }
    return { ...members, warned };
  }

  test.each([0, 1])('is saved with its reasons and the usage, under a rule of %i', async (approvals) => {
    const { writer, called, warned } = await synced(approvals);
    await called('a');
    await expect.poll(async () => (await writer.cli.json('usage', 'a')).calls, { timeout: 20_000 }).toBe(1);
    writer.write('skills/a.prompt', prompt('topic', 'On'));
    expect(await warned(...SYNC)).toBe('');

    writer.write('skills/a.prompt', prompt('subject'));
    for (const command of [['import', 'skills', '--dry-run'], [...SYNC, '--check'], SYNC]) {
      const warnings = await warned(...command);
      expect(warnings).toMatch(/The parameter topic is gone[^]*\/a had 1 call/);
      expect(warnings.includes('Once it is approved')).toBe(approvals > 0);
    }
  });

  test('is warned of when live moves to it, and not while it is a draft', async () => {
    const { writer, warned } = await synced(0);
    await writer.cli.ok('label', 'set', 'a', 'live');
    writer.write('skills/a.prompt', prompt('subject'));
    expect(await warned(...SYNC)).toBe('');
    expect(await warned(...SYNC, '--publish')).toContain('The parameter topic is gone');
  });

  test('is warned of if it moves another label, or disables the skill', async () => {
    const { writer } = await team(0);
    const entry = (version: number, text: string, labels: string[]) => ({
      name: 'a',
      type: 'text',
      version,
      prompt: text,
      labels,
    });
    writer.write('skills/langfuse.json', [entry(1, '{{topic}}', ['production', 'beta'])]);
    await writer.cli.ok(...SYNC, ...HERE);
    writer.write('skills/langfuse.json', [entry(1, '{{topic}}', ['production']), entry(2, '{{subject}}', ['beta'])]);
    expect((await writer.cli.ok(...SYNC, ...HERE)).stderr.match(/callers of \S+/g)).toEqual(['callers of /a@beta:']);

    await writer.cli.ok('edit', 'greet', '--disabled');
    await writer.cli.ok('export', 'out', '--slug', 'greet');
    await writer.cli.ok('edit', 'greet', '--enabled');
    expect((await writer.cli.ok('import', 'out', ...HERE, '--overwrite')).stderr).toContain('It will be disabled');
  });
});

describe('other commands under a rule', () => {
  test("a Langfuse file's labels wait for the approval, and its production version is the one reviewed", async () => {
    const { writer, viewer, called, approveAll } = await team();
    const entry = (version: number, labels: string[]) => ({
      name: 'a',
      type: 'text',
      version,
      prompt: `V${version} {{input}}`,
      labels,
    });
    for (const user of [writer, viewer])
      user.write('skills/langfuse.json', [entry(1, ['production']), entry(2, ['staging'])]);
    expect((await viewer.results('import', 'skills', ...HERE)).items).toMatchObject([
      { reason: expect.stringContaining('A viewer') },
    ]);
    for (const status of ['created', 'unchanged']) {
      const { code, items } = await writer.results('import', 'skills', ...HERE);
      expect({ code, ...items[0] }).toMatchObject({ code: 0, status, review: { state: 'needed', version: 1 } });
      expect(items[0].warnings).toContainEqual(expect.objectContaining({ code: 'labels_held' }));
    }
    await writer.cli.ok(...SYNC, ...HERE, '--publish');
    await approveAll();
    expect(await called('a')).toBe('V1 x');
    expect((await writer.cli.ok(...SYNC, ...HERE)).stderr).toMatch(/after its approval: staging$/m);
    expect((await writer.cli.json('show', 'a')).labels).toEqual({ live: 1, production: 1 });
  });

  test.each(['writer', 'viewer'])('export and install give a %s no draft', async (role) => {
    const members = await team();
    const { cli, read, cwd } = members[role];
    await members.writer.cli.ok('edit', 'greet', '--template', 'Draft {{input}}');
    const created = await members.writer.cli.ok('create', 'fresh', '--template', 'Draft {{input}}', ...HERE);
    expect(created.stderr).toMatch(/Once it is approved[^]*review request fresh/);

    const exported = await cli.ok('export', 'out', ...HERE);
    expect(exported.stderr.includes('no approved version')).toBe(role === 'writer');
    await cli.refusal('export', 'out', '--slug', 'fresh');
    await cli.ok('install', '--all', '--dir', 'installed');
    await cli.ok('update', '--dir', 'installed');
    expect(await cli.refusal('install', 'fresh')).toContain(role === 'writer' ? 'no approved version' : 'no skill');
    for (const dir of ['out', 'installed']) {
      expect(read(`${dir}/greet/SKILL.md`)).not.toContain('Draft');
      expect(existsSync(join(cwd, dir, 'fresh'))).toBe(false);
    }
    await cli.ok('export', 'latest', '--latest');
    expect(read('latest/greet/SKILL.md').includes('Draft')).toBe(role === 'writer');
  });

  test.each(['writer', 'viewer', 'admin'])('a pin from before the rule installs no draft for the %s', async (role) => {
    const members = await team(0);
    const { admin, writer, greet } = members;
    const { cli, read, remove, cwd } = members[role];
    const install = async () => {
      const { code, stdout } = await cli.run('install', '--json');
      return { code, ...JSON.parse(stdout).items[0] };
    };
    const folderAt = (version: number) => ok(writer.http.get(`/api/skills/${greet.id}/files?version=${version}`));
    await cli.ok('install', 'greet', '--dir', 'installed');
    await writer.cli.ok('edit', 'greet', '--template', 'Approved {{input}}');
    expect(await folderAt(1)).not.toHaveProperty('approved');
    await admin.cli.ok('review-rule', 'set', '1', ...HERE);
    expect([await folderAt(1), await folderAt(2)]).toMatchObject([{ approved: false }, { approved: true }]);

    expect(await install()).toMatchObject({ code: 0, status: 'unapproved' });
    expect(read('installed/greet/SKILL.md')).toContain('greet: ');
    remove('installed');
    expect(await install()).toMatchObject({ code: 1, status: 'unapproved' });
    expect(await cli.refusal('install')).toContain('skillog update');
    expect(existsSync(join(cwd, 'installed/greet'))).toBe(false);
    await cli.ok('update');
    expect(read('installed/greet/SKILL.md')).toContain('Approved');
  });

  test('export to the synced folder keeps the draft that it holds, and brings in no other', async () => {
    const { writer, approveAll } = await team();
    const exportHere = () => writer.cli.ok('export', 'skills', '--source', 'repo', '--slug', 'a');
    writer.write('skills/a/SKILL.md', skillMd('a', 'One'));
    await writer.cli.ok(...SYNC, ...HERE, '--publish');
    await approveAll();
    writer.write('skills/a/SKILL.md', skillMd('a', 'Two'));
    await writer.cli.ok(...SYNC, ...HERE, '--publish');
    await exportHere();
    expect(writer.read('skills/a/SKILL.md')).toContain('Two');
    await approveAll();
    await writer.cli.ok('edit', 'a', '--description', 'Unreviewed');
    expect((await exportHere()).stderr).toContain('--latest');
    expect(writer.read('skills/a/SKILL.md')).not.toContain('Unreviewed');
  });

  test('a move to a stricter rule is warned of, and a pin does not install what then lacks approval', async () => {
    const { admin, writer, called } = await team();
    await writer.cli.ok('install', 'greet');
    await admin.cli.ok('review-rule', 'set', '2', '--scope', 'global');
    const { stderr } = await writer.cli.ok('edit', 'greet', '--maintainer', 'general');
    expect(stderr).toMatch(/stricter review rule[^]*maintained by general[^]*cannot be called until/);
    expect(await called('greet')).toBeUndefined();
    expect((await writer.cli.ok('list', 'greet')).stdout).toMatch(/global by general .* 2, draft only/);
    writer.remove('.claude');
    expect(await writer.cli.refusal('install')).toContain('has no approved version');
    expect((await admin.cli.json('edit', 'greet', '--no-maintainer')).maintainer).toBeUndefined();
    expect(await admin.cli.refusal('create', 'b', '--template', 'B', '--maintainer', 'general', ...HERE)).toContain(
      'Only a global skill',
    );
  });
});

describe('audit replay', () => {
  /** Each skill's entry of `served`, and the printed text, from an export that an auditor made. */
  async function replayed({ org, admin }: Awaited<ReturnType<typeof team>>, ...flags: string[]) {
    await admin.cli.ok('member', 'add', 'audit', '--role', 'auditor');
    const auditor = userOf(await org.keyFor({ userId: 'audit' })).cli;
    const offline = auditor.with({ input: (await auditor.ok('audit', 'export')).stdout, env: { SKILLOG_KEY: '' } });
    const { served } = await offline.json('audit', 'replay', '-', ...flags);
    const { stdout } = await offline.ok('audit', 'replay', '-', ...flags);
    return { stdout, ...Object.fromEntries(served.map((it) => [it.slug, it])) };
  }

  test('says who approved what was live, through rollbacks, retyping, erasure and a stricter rule', async () => {
    const members = await team();
    const { admin, writer, approveAll } = members;
    const edit = (word: string) => writer.cli.ok('edit', 'greet', '--template', `${word} {{input}}`);
    const now = async () => String((await admin.cli.json('audit', 'head')).seq);
    const atRule = await now();
    await edit('Two');
    await writer.cli.ok('review', 'request', 'greet');
    await approveAll();
    await writer.cli.ok('rollback', 'greet', '1');
    const atRollback = await now();
    await edit('Two');
    await writer.cli.ok('label', 'set', 'greet', 'live');
    await writer.cli.ok('create', 'fresh', '--template', 'Draft', ...HERE);

    const byRule = { review: null, rule: { version: 1, approvals: 1, setBy: 'root' } };
    const review = { version: 2, requestedBy: 'writer', writers: ['writer'], approvers: [{ userId: 'approver' }] };
    const atEnd = await replayed(members);
    expect(atEnd).toMatchObject({
      greet: { version: 4, callable: true, review, rule: null },
      fresh: { version: null, callable: false },
    });
    expect(atEnd.stdout).toMatch(/ 4 +Approved as version 2 by approver at \S+; asked by writer, written by writer\./);
    expect(atEnd.stdout).toMatch(/fresh .* none +Could not be called/);

    await admin.cli.ok('erase', 'greet', '1', '3', '--reason', 'Asked for');
    expect((await replayed(members, '--at', atRule)).greet).toMatchObject({ version: 1, ...byRule });
    expect((await replayed(members, '--at', atRollback)).greet).toMatchObject({ version: 3, ...byRule });

    await admin.cli.ok('review-rule', 'set', '2', ...HERE);
    await writer.cli.ok('edit', 'greet', '--disabled');
    expect((await replayed(members)).greet).toMatchObject({
      callable: false,
      review,
      rule: { version: 4, approvals: 2 },
    });
  });

  test('gives no approval to content that became live while the rule was lifted', async () => {
    const members = await team();
    await members.admin.cli.ok('review-rule', 'set', '0', ...HERE);
    await members.writer.cli.ok('edit', 'greet', '--template', 'Unreviewed {{input}}');
    await members.writer.cli.ok('label', 'set', 'greet', 'live');
    expect((await replayed(members)).greet).toMatchObject({ version: 2, approvalsNeeded: 0, review: null, rule: null });
  });
});
