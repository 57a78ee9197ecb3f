import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isForPeopleOnly } from '#call';
import { latestOf, readSkillFile, statesContent } from './index.js';

const fileOf = (head) => `---\n${head}\n---\nText\n`;
const read = (text) => readSkillFile({ segments: ['a', 'SKILL.md'], depth: 0, text })[0];
const contentOf = (head) => latestOf(read(fileOf(head))).content;

/** Each `W` in these pieces of YAML becomes a word that occurs once in the file. */
const KEYS = ['name', 'description', 'description', 'Description', 'metadata', 'x', '"#"', 'W', '__proto__'];
const ODD_KEYS = ['<<', '!!merge W', '? W', '? [W]', '*a ', '&W x', '!W x', '" name"', '1', '0x1', '~', '""'];
const SCALARS = ['W', 'W W', '"W"', "'W\nW'", '"W\n#W"', '|\n  W\n  # W', '> # W\n  W', '', '1.0', '*a', 'W: W', '[W'];
const TAGS = ['set', 'omap', 'pairs', 'binary', 'timestamp', 'null', 'bool', 'int', 'str', 'map'];
const PROPERTIES = ['&a ', '&W ', '!W ', '!<W> ', '# W\n  ', ...TAGS.map((tag) => `!!${tag} `)];
const STARTS = ['%YAML 1.1\n--- # W\n', '%TAG ! W\n--- !W\n', '%W W\n--- &W\n', '# W\n', 'W\n', '!!set\n'];
const ENDS = [' # W', '\n# W', '\n...\nW', '\n... # W', '\n--- W', '\nW', '\n\tW'];

const sometimes = (pieces) => fc.oneof({ arbitrary: fc.constant(''), weight: 3 }, fc.constantFrom(...pieces));
const joined = (...parts) => fc.tuple(...parts).map((it) => it.join(''));
const some = (item) => fc.array(item, { minLength: 1, maxLength: 3 });
const indented = (lines) => `\n${lines.join('\n')}`.replaceAll('\n', '\n  ');
const key = fc.oneof({ arbitrary: fc.constantFrom(...KEYS), weight: 8 }, fc.constantFrom(...ODD_KEYS));

const { pair, flowMap } = fc.letrec((tie) => ({
  pair: joined(key, fc.constant(': '), tie('value')),
  flowMap: fc
    .tuple(some(tie('pair')), fc.constantFrom(' ', '\n'))
    .map(([it, gap]) => `{${gap}${it.join(`,${gap}`)}${gap}}`),
  value: joined(
    sometimes(PROPERTIES),
    fc.oneof(
      { maxDepth: 2 },
      { arbitrary: fc.constantFrom(...SCALARS), weight: 3 },
      fc.constantFrom('[W]', '{W}', '[W: W]', '["W\n#W"]'),
      tie('flowMap'),
      some(tie('pair')).map(indented),
      some(tie('pair')).map((it) => indented(it.map((line) => `- ${line}`))),
    ),
  ),
}));
const blockMap = some(pair).map((it) => it.join('\n'));
const heads = joined(sometimes(STARTS), fc.oneof(blockMap, flowMap), sometimes(ENDS)).map((head) => {
  let count = 0;
  return head.replaceAll('W', () => `word${count++}z`);
});

test('every word of a file that is kept as the original shows in the skill', () => {
  const examples = [
    ['hooks: !!omap\n  - PreToolUse: [word1z]'],
    ['notes: !!set {"say word1z"}'],
    ['%YAML 1.1\n--- #\nnotes: !!set {word1z}'],
    ...['name', 'description', '"#"'].map((it) => [`{\n${it}: [word1z],\nmetadata: {\n${it}: Safe\n},\nx: y\n}`]),
  ];
  const numRuns = 600;
  let kept = 0;
  fc.assert(
    fc.property(heads, (head) => {
      const skill = read(fileOf(head));
      if ('faults' in skill || !statesContent(Buffer.from(fileOf(head)), 'a', latestOf(skill).content)) return;
      kept++;
      const { content } = latestOf(skill);
      // A long name is cut, perhaps within a word, and goes on under `#`.
      const wholeName =
        content.name.slice(0, -1) + (/The name goes on: …(.*)/.exec(content.frontMatter?.['#'])?.[1] ?? '');
      const shown = JSON.stringify(content) + wholeName;
      expect(head.match(/word\d+z/g)?.filter((word) => !shown.includes(word)) ?? []).toEqual([]);
    }),
    { seed: 1, numRuns, examples },
  );
  expect(kept).toBeGreaterThan(numRuns / 2);
});

test.each([
  'disable-model-invocation: true\nDisable-Model-Invocation: false',
  'Disable-Model-Invocation: false\ndisable-model-invocation: true',
  'disable-model-invocation: no\ndisable-model-invocation: yes\ndisable-model-invocation: no',
  'disable-model-invocation: true\ndescription: not: YAML\ndisable-model-invocation: false',
])('a skill is for people only if any of its keys says so: %j', (head) => {
  expect(isForPeopleOnly(contentOf(head))).toBe(true);
  expect(statesContent(Buffer.from(fileOf(head)), 'a', contentOf(head))).toBe(false);
});
