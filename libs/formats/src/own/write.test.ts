import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { digestOf, faultsOf, latestOf, readSkillFile, writeSkillFile } from '../index.js';

const awkward = fc.constantFrom(
  ...[
    '\n',
    '\r\n',
    '\r',
    ' ',
    '\t',
    '---',
    '\n---\n',
    '```',
    '$ARGUMENTS',
    '{{a}}',
    '{{a-b}}',
    '{{input}}',
    '$a',
    '$1',
    '[0]',
    '\\',
    '"',
    ': ',
    '#',
  ],
  ...['\0', '\ud800', '\uFEFF', '\u2028', '\u0085', '😀'],
);
const text = fc.array(fc.oneof(awkward, awkward, fc.string({ unit: 'binary', maxLength: 3 }))).map((it) => it.join(''));
const object = fc.dictionary(text, fc.oneof(text, fc.integer(), fc.array(text)), { maxKeys: 3, noNullPrototype: true });
const names = fc.uniqueArray(fc.constantFrom('a', 'a-b', 'input', 'arg1', 'ARGUMENTS', '问', '1'), { maxLength: 4 });
const schema = names.map((it) => ({ properties: Object.fromEntries(it.map((name) => [name, {}])) }));
const key = fc.constantFrom('license', 'Metadata', 'arguments', 'argument-hint', '#', '<<', 'a b', '1', '---', '');
const value = fc.oneof(text, object, names, fc.constantFrom(null, true, 1.5, 1e21, 'no', '1.10', {}, { skillog: '1' }));
const fields = fc.record({
  slug: fc.constantFrom('review', '123', 'null', 'no', '1e3', '2024-01-01'),
  name: text,
  description: fc.oneof(
    text,
    text.map((it) => `${it}😀`.repeat(1100)),
  ),
  template: text,
  inputSchema: fc.oneof(object, schema),
  defaultParams: fc.oneof(object, fc.record({ a: text, input: text }, { noNullPrototype: true })),
  strict: fc.boolean(),
  enabled: fc.boolean(),
});
const frontMatter = fc.dictionary(key, value, { minKeys: 1, maxKeys: 4, noNullPrototype: true });
const skills = fc.tuple(fields, frontMatter).map(([skill, frontMatter]) => ({ ...skill, frontMatter, tags: ['x'] }));
const plain = {
  slug: 'a',
  name: 'a',
  description: 'A',
  template: 'Hi\n',
  inputSchema: {},
  defaultParams: {},
  strict: false,
  enabled: true,
};

const readBack = (file) =>
  readSkillFile({ segments: ['x', 'SKILL.md'], depth: 0, text: Buffer.from(file).toString() })[0];

test('any skill comes back whole, also from a checkout with CRLF', () => {
  fc.assert(
    fc.property(fc.oneof(fields, skills), fc.boolean(), (skill, crlf) => {
      const file = writeSkillFile(skill);
      const back = readBack(crlf ? `\uFEFF${file.replaceAll('\n', '\r\n')}` : file);
      expect({ slug: back.slug, ...latestOf(back).content, enabled: back.enabled }).toEqual(skill);
      expect(back.base).toBe(digestOf({ ...latestOf(back).content, enabled: back.enabled }));
    }),
    { numRuns: 300 },
  );
});

test('any file is a valid Agent Skill, even to a reader that splits at the first ---', () => {
  fc.assert(
    fc.property(fields, (skill) => {
      const { name, description, metadata, ...others } = parse(writeSkillFile(skill).split('---')[1], {
        version: '1.1',
      });
      expect(name).toBe(skill.slug);
      expect(['arguments', 'argument-hint']).toEqual(expect.arrayContaining(Object.keys(others)));
      expect(description.trim()).not.toBe('');
      expect([...description].length).toBeLessThanOrEqual(1024);
      expect(new Set(Object.values(metadata).map((value) => typeof value))).toEqual(new Set(['string']));
    }),
  );
});

test('an edit wins over the exact copies', () => {
  const file = writeSkillFile({ ...plain, description: '', template: 'one\r\ntwo\nthree' });
  const edited = file.replace('\nthree\n', '\nfour\n').replace('The /a skill', 'Counts');
  expect(latestOf(readBack(edited)).content).toMatchObject({ description: 'Counts', template: 'one\ntwo\nfour' });
});

test("faults have the file's lines", () => {
  const file = writeSkillFile({ ...plain, template: '\n\nHi\n{{input}}' });
  const [{ line }] = faultsOf('a', readBack(file).versions, false);
  expect(file.split('\n')[line - 1]).toBe('$ARGUMENTS');
  expect(readBack(file.replace('skillog-before', 'skillog-befor')).faults).toMatchObject([{ line: 8 }]);
  expect(readBack(file.replace('"2"', '"3"')).faults).toMatchObject([{ line: 5 }]);
  expect(readBack(file.replace('    {}', ' {')).faults).toMatchObject([
    { message: expect.stringContaining('not valid YAML') },
  ]);
});

test('an edit of an exported file keeps its parameters, defaults and other front matter', () => {
  const skill = {
    ...plain,
    template: 'Make {{text}} sound {{语气}}, for $5',
    inputSchema: { properties: { text: {}, 语气: {} }, required: ['text'] },
    defaultParams: { 语气: 'kind' },
    frontMatter: { license: 'MIT', metadata: { by: 'us' } },
  };
  const edited = writeSkillFile(skill).replace('Make', 'Let ${arg2} and {{text}} in').replace('MIT', 'ISC');
  const back = readBack(`${edited}- More\n`);
  expect(latestOf(back).content).toMatchObject({
    template: 'Let {{语气}} and \\{{text}} in {{text}} sound {{语气}}, for $5\n- More',
  });
  expect(latestOf(back).content.frontMatter).toEqual({ license: 'ISC', metadata: { by: 'us' } });
  expect(back.warnings).toMatchObject([{ code: 'inert_variable' }]);
  expect(readBack(writeSkillFile(skill).replace('arg2: "kind"', 'arg2: "rude"')).warnings).toHaveLength(1);
});

test("an edit of an exported file leaves a script's own $1 as text", () => {
  const skill = { ...plain, template: "{{a}} {{b}} `awk '{print $1}'`", inputSchema: { properties: { a: {}, b: {} } } };
  const edited = writeSkillFile(skill).replace('$a $b `', 'Use $0 and $b in `');
  expect(latestOf(readBack(edited)).content.template).toBe("Use {{a}} and {{b}} in `awk '{print $1}'`");
});

test('a file of the first format has placeholders, and its digest still holds', () => {
  const file = `---\nname: a\ndescription: "A"\nmetadata:\n  skillog: "1"\n  skillog-input-schema: |-\n    {}\n---\n\n{{a}} $1\n`;
  const { content } = latestOf(readBack(file));
  expect(content.template).toBe('{{a}} $1');
  expect(digestOf({ ...content, tags: [], files: [], enabled: true })).toBe('04ac0e64687b652a');
});
