import { expect, test } from 'vitest';
import { parseSlash } from '#template';
import { latestOf, readSkillFile, resolveSlugConflicts } from './index.js';

/** Each file is a path below the folder that the user named, with its `name` after a `#`. */
function load(...files) {
  const items = files.map((file) => {
    const [path, name] = file.split('#');
    const segments = ['home', ...path.split('/')];
    const text = path.endsWith('.toml') ? 'prompt = "Text"' : `${name ? `---\nname: ${name}\n---\n` : ''}Text`;
    return { parsed: readSkillFile({ segments, depth: segments.length - 2, text })[0] };
  });
  return resolveSlugConflicts(items, new Set(['help'])).map(({ parsed }) => parsed);
}
const slugsOf = (...files) => load(...files).map(({ slug }) => slug);

test.each([
  ['.gemini/commands/git/fix_build.toml', '/git:fix_build'],
  ['.claude/commands/Kit.Plan.md', '/Kit.Plan'],
  ['.claude/commands/git/commit.md#git:commit', '/git:commit'],
  ['.claude/skills/tidy_v2/SKILL.md#Tidy Up', '/tidy_v2'],
  ['.github/prompts/kit.plan.prompt.md', '/kit.plan'],
  ['prompts/ask.formal.prompt', '/ask.formal'],
])('%s answers to %s', (file, call) => {
  expect(load(file)).toMatchObject([{ slug: parseSlash(call).slug, warnings: [] }]);
});

test.each([
  ['x/SKILL.md#Café Menü', 'cafe-menu'],
  ['skills/x/SKILL.md#other', 'other'],
  ['commands/git/commit.md#Commit it', 'commit'],
  ['.codex/prompts/audit.md', 'audit'],
  ['commands/a__b.md', 'a-b'],
  ['commands/kit/help.md', 'kit-help'],
  ['plugins/kit/commands/help.toml', 'kit-help'],
  ['PDF合并.md', 'pdf'],
])('%s becomes %s, with a warning', (file, slug) => {
  expect(load(file)).toMatchObject([{ slug, warnings: [{ code: 'slug_changed' }] }]);
});

test.each([
  [
    ['commands/test.md', 'commands/web/test.md'],
    ['test', 'web-test'],
  ],
  [
    ['commands/a/x/t.md', 'commands/b/x/t.md', 'commands/y/t.md'],
    ['a-x-t', 'b-x-t', 'y-t'],
  ],
  [
    ['p/a/commands/t.md', 'p/b/skills/t/SKILL.md', 'p/c/.claude/commands/t.md'],
    ['a-t', 'b-t', 'c-t'],
  ],
  [
    ['commands/a/t.md', 'commands/b/t.md', 'commands/a-t.md'],
    ['a-t', 'b-t', 'a-t'],
  ],
  [
    ['.claude/commands/a/t.md', '.cursor/commands/a/t.md'],
    ['t', 't'],
  ],
  [
    ['t.md', 'old/t.md', 'commands/help.md'],
    ['t', 't', 'help'],
  ],
])('%j get the slugs %j, in any order', (files, slugs) => {
  expect(slugsOf(...files)).toEqual(slugs);
  expect(slugsOf(...files.toReversed())).toEqual(slugs.toReversed());
});

test('names in other scripts get slugs of their own, and stay as names', () => {
  const names = ['要約', 'PDF合并', 'PDF拆分', 'Перевод', '他', '她'];
  const skills = load(...names.map((name) => `${name}.md`));
  expect(new Set(skills.map(({ slug }) => parseSlash(`/${slug}`).slug)).size).toBe(names.length);
  expect(skills.slice(0, 4).map(({ slug }) => slug)).toEqual(['yao-yue', 'pdf-he-bing', 'pdf-chai-fen', 'perevod']);
  expect(skills.map((skill) => latestOf(skill).content.name)).toEqual(names);
  expect(slugsOf('がく.md'.normalize('NFD'))).toEqual(slugsOf('がく.md'));
  expect(slugsOf('x/SKILL.md#翻訳', 'commands/skill.md')).toEqual(['x', 'skill']);
  expect(load('!.md')).toMatchObject([{ faults: [{ message: expect.stringContaining('rename the file') }] }]);
});
