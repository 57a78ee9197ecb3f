import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { digestOf, faultsOf, latestOf, readSkillFile, writeSkillFile } from '../index.js';

const awkward = fc.constantFrom(
  ...['\n', '\r\n', '\r', ' ', '\t', '---', '\n---\n', '```', '$ARGUMENTS', '{{a}}', '\\', '"', ': ', '#'],
  ...['\0', '\ud800', '\uFEFF', '\u2028', '\u0085', '😀'],
);
const text = fc.array(fc.oneof(awkward, awkward, fc.string({ unit: 'binary', maxLength: 3 }))).map((it) => it.join(''));
const object = fc.dictionary(text, fc.oneof(text, fc.integer(), fc.array(text)), { maxKeys: 3, noNullPrototype: true });
const skills = fc.record({
  slug: fc.constantFrom('review', '123', 'null', 'no', '1e3', '2024-01-01'),
  name: text,
  description: fc.oneof(
    text,
    text.map((it) => `${it}😀`.repeat(1100)),
  ),
  template: text,
  inputSchema: object,
  defaultParams: object,
  strict: fc.boolean(),
  enabled: fc.boolean(),
});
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
    fc.property(skills, fc.boolean(), (skill, crlf) => {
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
    fc.property(skills, (skill) => {
      const { name, description, metadata, ...others } = parse(writeSkillFile(skill).split('---')[1], {
        version: '1.1',
      });
      expect([name, others]).toEqual([skill.slug, {}]);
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
  const file = writeSkillFile({ ...plain, template: '\n\nHi\n{{who}}' });
  const [{ line }] = faultsOf('a', readBack(file).versions, false);
  expect(file.split('\n')[line - 1]).toBe('{{who}}');
  expect(readBack(file.replace('skillog-before', 'skillog-befor')).faults).toMatchObject([{ line: 8 }]);
  expect(readBack(file.replace('"1"', '"2"')).faults).toMatchObject([{ line: 5 }]);
  expect(readBack(file.replace('    {}', ' {')).faults).toMatchObject([
    { message: expect.stringContaining('not valid YAML') },
  ]);
});
