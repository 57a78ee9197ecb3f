import { describe, expect, test } from 'vitest';
import { latestOf, readSkillFile } from '../index.js';

function read(body, head = '', path = 'a.md') {
  const [skill] = readSkillFile({ segments: path.split('/'), depth: 0, text: `---\n${head}\n---\n${body}` });
  const { template, inputSchema } = latestOf(skill).content;
  return { template, required: inputSchema.required ?? [], codes: skill.warnings.map(({ code }) => code) };
}
const HINT = 'argument-hint: <repo> [branch]';
const fenced = (code, language = 'sh') => `\`\`\`${language}\n${code}\n\`\`\``;

describe('with a hint', () => {
  test.each([
    ['Use `$1` on $2 for $1.50\n```\ncd $1\n```', 'Use `{{repo}}` on {{branch}} for $1.50\n```\ncd {{repo}}\n```'],
    ['$0 then $1, for $20 or $5', '{{repo}} then {{branch}}, for $20 or $5'],
    ['$1\n```\necho $0\n```', '{{repo}}\n```\necho $0\n```'],
    ['$ARGUMENTS[1] of $ARGUMENTS[0]', '{{branch}} of {{repo}}'],
    ['$ARGUMENTS[0] at $1', '{{repo}} at {{branch}}'],
    ['$ARGUMENTS has $1', '{{input}} has {{repo}}'],
    ['$1 with a budget of $2', '{{repo}} with a budget of {{branch}}'],
    ['$1 costs $1', '{{repo}} costs $1'],
    ['$0\n| Free | $0 |\n| Pro | $20 |', '{{repo}}\n| Free | $0 |\n| Pro | $20 |'],
    ['$1\n| Branch | $2 |', '{{repo}}\n| Branch | {{branch}} |'],
    [fenced('gh repo view $1'), fenced('gh repo view {{repo}}')],
    ["$1: `awk '{print $2}' $1`", "{{repo}}: `awk '{print $2}' {{repo}}`"],
    ['Costs $5, $1/month, $1,000, US$1, $B$1 or $2k', 'Costs $5, $1/month, $1,000, US$1, $B$1 or $2k\n\n{{input}}'],
    ['\\$1 \\$ARGUMENTS[0] \\$HOME \\\\$1', '$1 $ARGUMENTS[0] \\$HOME \\\\\\\\{{repo}}'],
  ])('%j', (body, template) => expect(read(body, HINT).template).toBe(template));

  test.each([
    "`awk -F',' '$1 > 3'`",
    "`awk\u00A0'$1\u00A0>\u00A03'`",
    "Run ps | awk '{print $1}' first",
    `awk -F"|" '$1 > 3'`,
    "awk -F\\; -v n=2 '$1 > n'",
    fenced("awk -F ',' \\\n  '$1 > 3'"),
    "rename -n 's/(a)/$1/' *",
    '`UPDATE t SET a = $1 WHERE b = $2 AND lower(c) = lower($1)`',
    fenced("awk '\n  $1 == 2 { n += $2 }\n' f"),
    fenced(`perl -pe 's/(a)/$1/'`),
    fenced('log() {\n  echo "$1"\n}'),
    fenced('die() { echo "$1"; exit 1; }'),
    fenced('#!/bin/sh\ncp $1 $2'),
    fenced('cd "$(dirname "$0")"'),
    fenced('select $1', 'sql'),
    fenced("const to = '/u/$1';", 'ts'),
    '`SELECT a FROM t WHERE id = $1 AND b > $2`',
    '`INSERT INTO t VALUES ($1, $2)`',
    "`name.replace(/(a)/, '$1')`",
  ])("a script's own stay beside a real one: %j", (script) => {
    const { template, codes } = read(`Check $1 at $2.\n${script}`, HINT);
    expect(template).toBe(`Check {{repo}} at {{branch}}.\n${script}`);
    expect(codes).toContain('kept_as_text');
  });

  test.each([
    "Please rename $1 to '$2'",
    "Then rename '$1' to '$2'",
    "Use awk on $1. It's in $2, so don't load it",
    "Run ruby check.rb '$1' '$2'",
    'Read the code AND its tests ($1, $2)',
    'Review AND FINALIZE $1 at $2',
    'Fetch $1 each day, and list $2 per page',
  ])('prose that only resembles a script or a price has arguments: %j', (body) => {
    expect(read(body, HINT).template).toBe(body.replace('$1', '{{repo}}').replace('$2', '{{branch}}'));
  });
});

describe('without a hint', () => {
  test.each([
    ['Move $0 to $1. Budget is $20.', 'Move {{arg1}} to {{arg2}}. Budget is $20.'],
    ['Break $0 down, and find the cost of $1', 'Break {{arg1}} down, and find the cost of {{arg2}}'],
    ['Run `gh issue view $1`, and tip $2', 'Run `gh issue view {{arg1}}`, and tip $2'],
    [fenced('gh issue view $1'), fenced('gh issue view {{arg1}}')],
    [`${fenced(fenced('ls'), 'md')}\nMove $0`, `${fenced(fenced('ls'), 'md')}\nMove {{arg1}}`],
  ])('%j', (body, template) => {
    expect(read(body)).toMatchObject({ template, codes: expect.arrayContaining(['argument_guessed']) });
  });

  test.each([
    ['a.md', 'Keep it under $5.'],
    ['a.md', 'It costs $1, or $0 a day.'],
    ['a.md', 'Allow $1 per user.'],
    ['a.md', fenced('replacement: $1:$2', 'yaml')],
    ['a/SKILL.md', fenced('cp $1 $2')],
    ['a/SKILL.md', fenced(`${fenced('graph TB', 'mermaid')}\nSaved: $0 of $X`, 'markdown')],
    ['a.md', '- Busy: $40\n- Quiet: $0.50\n- Idle: $0'],
    ['a.md', '| `$1` | 4px |'],
    ['a/SKILL.md', 'Going from $1 to $0 beats going from $11 to $10.'],
  ])('%s keeps %j', (path, body) => {
    expect(read(body, '', path)).toEqual({ template: `${body}\n\n{{input}}`, required: [], codes: ['kept_as_text'] });
  });
});

test('a declared name is an argument, and numbers then count from 0', () => {
  expect(read('$pr-id $pr $1 $price $HOME \\$pr', 'arguments: [pr, pr-id]').template).toBe(
    '{{pr-id}} {{pr}} {{pr-id}} $price $HOME $pr',
  );
  expect(read('$1', 'arguments: from to').template).toBe('{{to}}');
});

test.each([
  ['<a> <b>', ['a', 'b']],
  ['<a> [b]', ['a']],
  ['[a] [b]', ['a', 'b']],
  ['[a] [optional b]', ['a']],
  ['<a> [b] | --list', ['a']],
])('the hint %s requires %j', (hint, required) => {
  expect(read('$0 $1', `argument-hint: ${hint}`).required).toEqual(required);
});

describe('Codex', () => {
  const PATH = '.codex/prompts/a.md';

  test('a name in capitals is an argument, unless it is escaped or looks like the shell', () => {
    const script = fenced('cat $FILE $TMP');
    expect(read(`Read $FILE in $HOME, not $$FILE or $Name.\n${script}`, '', PATH)).toEqual({
      template: `Read {{FILE}} in $HOME, not $FILE or $Name.\n${fenced('cat {{FILE}} $TMP')}`,
      required: ['FILE'],
      codes: ['slug_changed', 'kept_as_text'],
    });
  });

  test('numbers count from 1', () => {
    expect(read('$0 $1', '', PATH).template).toBe('$0 {{arg1}}');
  });

  test('in any other folder, the hint must list the name', () => {
    expect(read('$FILE $NOTE $OTHER', 'argument_hint: FILE=<path> [NOTE="<a note>"]')).toMatchObject({
      template: '{{FILE}} {{NOTE}} $OTHER',
      required: ['FILE'],
    });
  });
});
