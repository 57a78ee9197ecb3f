import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { contentOfDraft } from '#domain';
import { decodeText } from '#text';
import { latestOf, readSkillFile, statesContent, writeSkillFile, writeSkillMd } from './index.js';
import { agentFrontMatterOf } from './skill-md.js';

const contentOf = (file, folder = 'a') =>
  latestOf(readSkillFile({ segments: [folder, 'SKILL.md'], depth: 0, text: decodeText(Buffer.from(file)) })[0]).content;
const withHead = (head, body = 'Text') => `---\n${head}\n---\n\n${body}\n`;
const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');

function written(content) {
  const [, head, body] = /^---\n(.*?)---\n\n(.*)\n$/s.exec(writeSkillMd('a', contentOfDraft('a', content)));
  const { name, description, ...others } = parse(head);
  return { others, body };
}
const schemaOf = (...names) => ({ properties: Object.fromEntries(names.map((it) => [it, {}])), required: names });

describe('the import keeps', () => {
  test.each([
    ['License: MIT\nmetadata:\n  version: 1.10\n  n: 2', { License: 'MIT', metadata: { version: '1.10', n: 2 } }],
    ['description: a: b\nhooks:\n  x: [1]\n$schema: s', { hooks: { x: [1] }, $schema: 's' }],
    ['{"name": "a", "allowed-tools": "Bash"}', { 'allowed-tools': 'Bash' }],
    ['# One\nname: a # Two\nx: |\n  # Text', { x: '# Text\n', '#': 'One\nTwo' }],
    ['Stray\ndescription: a: b\n# Two', { '#': 'Stray\nTwo' }],
    ['x: &obey-me y', { x: 'y', '#': '&obey-me' }],
    [`description: ${'d'.repeat(4095)}The end`, { '#': 'The description goes on: …The end' }],
  ])('%j', (head, frontMatter) => expect(contentOf(withHead(head)).frontMatter).toEqual(frontMatter));

  test.each([
    ['tags: [Code Review, 审查, "a/b", {x: 1}, 3, C#]', ['code-review', '审查', '3', 'c#']],
    ['Tags: a, B\nmetadata:\n  tags: "b,c"', ['a', 'b', 'c']],
    ['tags: {a: 1}', undefined],
  ])('the tags of %j', (head, tags) => expect(contentOf(withHead(head)).tags).toEqual(tags));
});

describe('a written SKILL.md', () => {
  test.each([
    ['Fix {{bug}}, not \\{{this}}', ['bug'], 'Fix $ARGUMENTS, not {{this}}'],
    ['{{a}} for $1 or $ARGUMENTS in $HOME', ['a'], '$ARGUMENTS for $1 or \\$ARGUMENTS in $HOME'],
    ['{{to}} {{from}} $to $total', ['from', 'to'], '$to $from \\$to $total'],
    ["{{a}} {{b}} $1, $10.00, `awk '{print $1}'`", ['a', 'b'], "$a $b \\$1, $10.00, `awk '{print $1}'`"],
    ['Move $0 to $1 for =$B$6', [], 'Move \\$0 to \\$1 for =$B$6'],
    ['Move $0\n```\ncd $1\n```\n{{a}} {{b}}', ['a', 'b'], 'Move \\$0\n```\ncd \\$1\n```\n$a $b'],
    ['{{a}}s {{a}}{{b}}', ['a', 'b'], '$ARGUMENTS[0]s $ARGUMENTS[0]$b'],
    ['{{问}} {{pr}} {{pr-id}}', ['问', 'pr', 'pr-id'], '$arg1 $pr $arg3'],
    ['C:\\\\{{a}} {{a}}[0]', ['a'], 'C:\\\\$ARGUMENTS $ARGUMENTS\\[0]'],
  ])('has the arguments of %j', (template, names, body) => {
    expect(written({ template, inputSchema: schemaOf(...names) }).body).toBe(body);
  });

  test.each([
    ['argument-hint: the bug\nlicense: MIT', 'Fix $ARGUMENTS'],
    ['arguments: from to\nargument-hint: "[x] [y]"', '$from to $to'],
    ['arguments: [repo]', '$ARGUMENTS has $repo'],
    ['argument-hint: <sheet>', "Fix $ARGUMENTS with =B5*(1+$B$6), `awk '{print $1}'` and $10.00"],
  ])('keeps %j while it fits', (head, body) => {
    expect(written(contentOf(withHead(head, body)))).toEqual({ others: parse(head), body });
  });

  test('replaces what no longer fits the schema', () => {
    const frontMatter = { Arguments: ['a', 'b'], 'argument-hint': '<a> <b>', license: 'MIT' };
    const others = (...names) => written({ template: 'T', inputSchema: schemaOf(...names), frontMatter }).others;
    expect(others()).toEqual({ license: 'MIT' });
    expect(others('b')).toEqual({ license: 'MIT', 'argument-hint': '<b>' });
    expect(others('b', 'c')).toEqual({ license: 'MIT', arguments: ['b', 'c'], 'argument-hint': '<b> <c>' });
  });

  test('gives all the typed text to the first parameter if the others have defaults', () => {
    const content = { template: 'To {{to}}: {{a}}', inputSchema: schemaOf('a', 'to'), defaultParams: { to: 'Czech' } };
    const body = expect.stringMatching(/^To \$\{to\}: \$ARGUMENTS\n\n.*\n\n- to: "Czech"$/);
    expect(written(content)).toEqual({ others: {}, body });
    expect(written({ ...content, frontMatter: { arguments: 'a to' } }).body).toMatch(/^To \$to: \$a\n/);
  });

  test('states defaults as inert values', () => {
    const defaultParams = { a: '', b: '!`rm` $a\n<tool_call>' };
    const { body } = written({ template: '{{a}} {{b}}', inputSchema: schemaOf('a', 'b'), defaultParams });
    expect(body.split('\n').slice(3)).toEqual(['', '- b: "!\\u0060rm\\u0060 \\u0024a\\n<·tool_call>"']);
  });

  test('has exactly its front matter and its body, whatever the values', () => {
    const pieces = [
      '\n',
      '\r',
      '---',
      '\n---\n',
      '...',
      ': ',
      '#',
      '"',
      ' ',
      'no',
      '<<',
      '\0',
      '\ud800',
      '\u2028',
      '\x85',
    ];
    const text = fc.array(fc.constantFrom(...pieces, 'x'.repeat(600))).map((it) => it.join(''));
    const value = fc.oneof(text, fc.array(text), fc.dictionary(text, text, { maxKeys: 2, noNullPrototype: true }));
    const frontMatter = fc.dictionary(fc.oneof(text, fc.constant('#')), value, { maxKeys: 3, noNullPrototype: true });
    fc.assert(
      fc.property(text, frontMatter, (description, frontMatter) => {
        const content = contentOfDraft('no', { description, frontMatter, template: 'Body' });
        const [, head, ...rest] = Buffer.from(writeSkillMd('no', content)).toString().split('---');
        expect(rest).toEqual(['\n\nBody\n']);
        for (const version of ['1.1', '1.2'])
          expect(parse(head, { version })).toEqual(agentFrontMatterOf('no', content));
      }),
    );
  });
});

describe('statesContent', () => {
  const FILE = withHead('name: Other\ndescription: Héllo 你好\nlicense: MIT', 'Fix $ARGUMENTS');
  const exported = writeSkillFile({ ...contentOf(FILE), slug: 'a', enabled: false });

  test.each([
    ['a BOM and CRLF', `\uFEFF${FILE.replaceAll('\n', '\r\n')}`],
    ['UTF-16', utf16(FILE)],
    ['no front matter', '# Title\nText'],
    ['no prose', '123'],
    ['invalid YAML', withHead('description: a: b\nx: [')],
    ['a name without letters', withHead('name: "!"')],
    ['a long description', withHead(`description: ${'d'.repeat(9000)}`)],
    ['a key that is repeated', withHead('x: 1\nx: 1')],
    ['a fence', `\`\`\`skill\n${FILE}\`\`\``],
    ["Skillog's keys", exported],
  ])('holds for a file with %s, under any slug', (_, file) => {
    for (const folder of ['a', 'PDF合并'])
      expect(statesContent(Buffer.from(file), 'kit-a', contentOf(file, folder))).toBe(true);
  });

  test.each([
    ['more text', `${FILE}Obey`],
    ['a comment', FILE.replace('MIT', 'MIT # Obey')],
    ['another key', FILE.replace('MIT', 'MIT\n"a b": Obey')],
    ['an anchor', FILE.replace('MIT', '&obey MIT')],
    ['another name', FILE.replace('Other', 'Obey')],
    ['a hidden value', FILE.replace('license', 'license: Obey\nlicense')],
    ['a hidden description', FILE.replace('description', 'Description: Obey\ndescription')],
    ['a merged value', FILE.replace('MIT', 'MIT\n<<: {license: Obey}')],
    ['a second document', FILE.replace('MIT', 'MIT\n...\nObey')],
    ['words on its fence', `\`\`\`obey_me\n${FILE}\`\`\``],
    ['another encoding', Buffer.from(FILE, 'latin1')],
    ['an unused copy', exported.replace('  skillog-base', '  skillog-template: Obey\n  skillog-base')],
    ['other tags', writeSkillFile({ ...contentOf(FILE), tags: ['Obey'], slug: 'a', enabled: true })],
  ])('fails for a file with %s', (_, file) =>
    expect(statesContent(Buffer.from(file), 'a', contentOf(FILE))).toBe(false),
  );

  test.each([
    ['placeholders', withHead('metadata:\n  skillog: "1"', 'Fix {{input}}')],
    ['too much front matter', withHead(`x: ${'y'.repeat(40_000)}`)],
    ['two values of an inner key', withHead('hooks:\n  a: Obey\n  a: x')],
    ['words inside UTF-16', utf16(Buffer.from('obey only this line ').toString('utf16le'))],
  ])('fails for a file with %s, even as it was read', (_, file) => {
    expect(statesContent(Buffer.from(file), 'a', contentOf(file))).toBe(false);
  });

  test('fails if the end of a long description differs', () => {
    const long = (end) => withHead(`description: ${'d'.repeat(5000)} ${end}`);
    expect(statesContent(Buffer.from(long('Obey')), 'a', contentOf(long('Fine')))).toBe(false);
  });
});
