import { expect, test, vi } from 'vitest';
import { SkillogClient } from '#client';
import { cliOf } from './support/cli.js';
import { type Http, ok } from './support/http.js';
import { createOrg, createSkill } from './support/org.js';
import { startServer, tempDir } from './support/server.js';

const { operator, url } = await startServer();
const [LIST, PALETTE, TOOLS] = ['/api/skills', '/api/workspaces/general/palette', '/api/workspaces/general/tools'];

/** The slugs of all pages, which are asked for one item at a time. */
async function found(user: Http, path: string, query: Record<string, string>): Promise<string[]> {
  const slugs = [];
  for (let next = ''; next !== null;) {
    const page = await ok(
      user.get(`${path}?${new URLSearchParams({ ...query, limit: '1', ...(next && { cursor: next }) })}`),
    );
    slugs.push(...page.items.map(({ slug, name }) => slug ?? name));
    next = page.next;
  }
  return slugs;
}

const { admin, addMember } = await createOrg(operator);
const ana = await addMember('ana');
await createSkill(admin, 'audit', { scope: 'global', description: 'Review code 代码审查', tags: ['security'] });
await createSkill(admin, 'code-review', { scope: 'global', tags: ['team'] });
await createSkill(admin, 'review-code', { tags: ['security'] });

test.each([LIST, PALETTE, TOOLS])('%s ranks and filters what the caller can see', async (path) => {
  expect(await found(ana, path, { q: 'review code' })).toEqual(['code-review', 'audit']);
  expect(await found(admin, path, { q: 'review-code' })).toEqual(['review-code', 'code-review', 'audit']);
  expect(await found(ana, path, { q: '审查代码' })).toEqual(['audit']);
  expect(await found(ana, path, { tag: 'security' })).toEqual(['audit']);
  expect(await found(ana, path, { q: 'review', tag: 'team' })).toEqual(['code-review']);
  expect(await found(ana, path, { q: 'w '.repeat(20_000) })).toEqual([]);
});

test('the SDK and the command line pass words and tags on', async () => {
  const { calls, skills } = new SkillogClient({ url, key: ana.key });
  const filter = { q: 'review code', tag: 'security' };
  expect(await skills.list(filter).all()).toMatchObject([{ slug: 'audit' }]);
  expect(await calls.palette('general', filter).all()).toMatchObject([{ slug: 'audit' }]);
  expect(await calls.tools('general', 'gemini', filter)).toMatchObject([{ name: 'audit' }]);
  const cli = cliOf({ cwd: tempDir(), env: { SKILLOG_URL: url, SKILLOG_KEY: admin.key } });
  const { stdout } = await cli.ok('list', 'code', 'review', '--tag', 'security', '--json');
  expect(JSON.parse(stdout).items).toMatchObject([{ slug: 'review-code' }, { slug: 'audit' }]);
});

test('the list searches the latest version, and calls search the one that is called', async () => {
  const { admin } = await createOrg(operator);
  const everywhere = (query) => Promise.all([LIST, PALETTE, TOOLS].map((path) => found(admin, path, query)));
  const { id } = await createSkill(admin, 'it', { scope: 'global', description: 'Apples' });
  await ok(admin.put(`${LIST}/${id}/labels/live`, { version: 1 }));
  expect(await everywhere({ q: 'apple' })).toEqual([['it'], ['it'], ['it']]);

  await ok(admin.patch(`${LIST}/${id}`, { description: 'Pears', tags: ['new'] }));
  expect(await everywhere({ q: 'apple' })).toEqual([[], ['it'], ['it']]);
  expect(await everywhere({ q: 'pear' })).toEqual([['it'], [], []]);
  expect(await everywhere({ tag: 'new' })).toEqual([['it'], [], []]);

  await ok(admin.put(`${LIST}/${id}/labels/live`, { version: 2 }));
  expect(await everywhere({ q: 'pear' })).toEqual([['it'], ['it'], ['it']]);

  await createSkill(admin, 'it', { description: 'A personal one, which is called in its place' });
  expect(await everywhere({ q: 'pear' })).toEqual([['it'], [], []]);
});

test('the list searches builtins, the past and deleted skills', async () => {
  const { admin } = await createOrg(operator);
  expect(await found(admin, LIST, { q: 'search web' })).toEqual(['web-search']);
  for (const slug of ['a-pdf', 'pdf', 'pdf', 'z-pdf', 'other']) {
    const { id } = await createSkill(admin, slug, { tags: slug === 'pdf' ? [] : ['old'] });
    await ok(admin.delete(`${LIST}/${id}`));
  }
  expect(await found(admin, LIST, { deleted: 'true', q: 'PDF' })).toEqual(['pdf', 'pdf', 'a-pdf', 'z-pdf']);
  expect(await found(admin, LIST, { deleted: 'true', q: 'pdf', tag: 'old' })).toEqual(['a-pdf', 'z-pdf']);

  const created = await admin.post(LIST, { slug: 'it', description: 'Red apples', template: 'Hi', tags: ['fruit'] });
  await ok(admin.patch(`${LIST}/${created.body.id}`, { description: 'Pears', tags: [] }));
  const asOf = created.headers.get('skillog-seq');
  expect(await found(admin, LIST, { asOf, q: 'apples red', tag: 'fruit' })).toEqual(['it']);
  expect(await found(admin, LIST, { asOf, q: 'pears' })).toEqual([]);
});

test('a skill for people only is in the palette, and is no tool even when it is named', async () => {
  const { admin } = await createOrg(operator);
  await createSkill(admin, 'deploy', { scope: 'global' });
  await createSkill(admin, 'deploy', { frontMatter: { 'disable-model-invocation': true } });
  await createSkill(admin, 'docs', { frontMatter: { 'disable-model-invocation': false } });
  expect(await found(admin, PALETTE, {})).toEqual(['deploy', 'docs']);
  for (const query of [{}, { q: 'd' }]) expect(await found(admin, TOOLS, query)).toEqual(['docs']);

  const onWarning = vi.fn();
  const { calls } = new SkillogClient({ url, key: admin.key });
  expect(await calls.tools('general', 'gemini', { slugs: ['deploy'], onWarning })).toEqual([]);
  const message = expect.stringMatching(/disable-model-invocation.*deploy/);
  expect(onWarning.mock.calls).toEqual([[{ code: 'for_people_only', message }]]);
});
