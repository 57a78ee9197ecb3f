import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parseTemplate, placeholdersOf, staticTextOf } from '#template';
import { faultsOf, latestOf, looksLikePrompts, readSkillFile, warningsOf } from './index.js';

const fileAt = (path, text) => ({ segments: path.split('/'), depth: 0, text });
const readAll = (path, text) =>
  readSkillFile(fileAt(path, typeof text === 'string' ? text : JSON.stringify(text, null, 2)));

function read(path, text) {
  const [skill] = readAll(path, text);
  expect(skill.faults).toBeUndefined();
  const { content } = latestOf(skill);
  const codes = skill.warnings.map(({ code, line }) => `${code}@${line}`);
  return { ...skill, ...content, names: Object.keys(content.inputSchema.properties), codes };
}

function faults(path, text) {
  const [skill] = readAll(path, text);
  return (skill.faults ?? faultsOf(skill.slug, skill.versions, false)).map(
    ({ line, message }) => `${line}: ${message}`,
  );
}

const SAMPLES = {
  'tidy/SKILL.md': '---\nname: Tidy Up\ndescription: |\n  Two\n  lines\n---\n\nTidy $ARGUMENTS\nnow\n',
  'bare.md': '# Bare\n\nText\n',
  'ask.prompt.md': '```prompt\n---\ndescription: Ask\n---\nAsk ${input:who}\n```\n',
  'commands/git/push.toml': 'prompt = """\nPush\n{{args}}\n"""\n',
  'hi.prompt': '# Licence\n---\ninput:\n  schema:\n    who: string\n---\nHi {{who}}\n',
  'fuse.json': '[\n{"name": "a", "prompt": "A {{x}}"}\n]\n',
  'webui.json': '[\n{"command": "/a", "content": "A {{x}}"}\n]\n',
};

test.each(Object.entries(SAMPLES))('%s gives the same skill however it was saved', (path, text) => {
  const essence = ({ slug, versions }) => [slug, versions[0].content];
  const clean = essence(read(path, text));
  const saved = [
    `\uFEFF${text}`,
    text.replaceAll('\n', '\r\n'),
    text.replaceAll('\n', '\r'),
    `\n \n${text}\n\n`,
    text.trimEnd(),
  ];
  for (const variant of saved) expect(essence(read(path, variant))).toEqual(clean);
  for (const name of [path.toUpperCase(), path.toLowerCase()]) expect(essence(read(name, text))).toEqual(clean);
});

describe('front matter', () => {
  test.each([
    ['description: Review: twice\nargument-hint: [a] [b]', 'Review: twice'],
    ['description: "One\ntwo"\nx: [', 'One two'],
    ['description: [WIP]', '[WIP]'],
    ['Description: >\n  folded\n  text\nbad: a: b', 'folded text'],
    ['description: &a [*a]', '&a [*a]'],
    ['model: x', 'Heading'],
  ])('%j', (head, description) => {
    expect(read('a.md', `---\n${head}\n---\n# Heading\n---\nrest`)).toMatchObject({
      description,
      template: '# Heading\n---\nrest\n\n{{input}}',
    });
  });

  test('aliases that multiply are not expanded', () => {
    const levels = Array.from({ length: 30 }, (_, n) => `k${n + 1}: &k${n + 1} [*k${n}, *k${n}, *k${n}]`);
    expect(read('a.md', `---\nk0: &k0 x\n${levels.join('\n')}\ndescription: Safe\n---\nText`).description).toBe('Safe');
  });

  test('a horizontal rule is text, and front matter without an end is refused', () => {
    expect(read('a.md', '---\nJust words\n---\nMore').template).toBe('---\nJust words\n---\nMore\n\n{{input}}');
    expect(faults('a.md', '\n---\nname: a\nText')).toEqual([expect.stringMatching(/^2: .*never ends/)]);
  });
});

describe('Claude commands and Agent Skills', () => {
  test('any text survives', () => {
    const text = fc
      .array(fc.constantFrom('{{a}}', '{{', '}}', '\\', ' $1', '${{ b }}', '\n', '`', 'é', ' '))
      .map((it) => `x${it.join('')}x`);
    fc.assert(
      fc.property(text, text, (before, after) => {
        const parts = parseTemplate(read('a.md', `${before}$ARGUMENTS${after}`).template);
        expect(parts.map((part) => part.text ?? `<${part.name}>`).join('')).toBe(`${before}<input>${after}`);
      }),
    );
  });

  test('what is left out or stays text is reported at its line', () => {
    const head = '---\nallowed-tools: Bash\nmodel: small\n---\n';
    expect(read('a.md', `${head}\n!\`ls\`\nSee @src/a.ts, not a@b.c\n\${CLAUDE_SKILL_DIR}`).codes).toEqual([
      'tools_not_granted@2',
      'inert_shell@6',
      'inert_include@7',
      'inert_variable@8',
    ]);
  });

  test.each([
    ['description: Post to #releases', ['cut_at_comment@2']],
    ['description: #releases', ['cut_at_comment@2']],
    ['description: One\n  and #two', ['cut_at_comment@2']],
    ['description: Post to #x\nmetadata:\n  skillog: "1"', ['cut_at_comment@2']],
    ['description: "Post to #releases" # why', []],
    ['description: >\n  Post to #releases', []],
    ['description: Note: post to #releases', []],
    ['description: For C#\n# A comment', []],
  ])('a # in %j', (head, codes) => expect(read('a/SKILL.md', `---\n${head}\n---\nText`).codes).toEqual(codes));
});

describe('Copilot', () => {
  test('a hint describes, and is no default', () => {
    const text = '${input:a} ${input:a:first} ${input:Due Date|soon} ${input:b:optional note} ${input:-x} {{b}}';
    const skill = read('a.prompt.md', text);
    expect(skill.template).toBe('{{a}} {{a}} {{Due_Date}} {{b}} ${input:-x} \\{{b}}');
    expect(skill.inputSchema).toMatchObject({
      properties: { a: { description: 'first' }, Due_Date: { description: 'soon' } },
      required: ['a', 'Due_Date'],
    });
    expect(skill.defaultParams).toEqual({});
  });

  test("the editor's variables are parameters, and a script's are not", () => {
    const script = '```sh\nfor file in *; do wc ${file}; done\n```';
    const skill = read(
      'a.prompt.md',
      `In \${file}, \${input:x:as in \${file}}:\n\`\`\`\n\${selection}\n\`\`\`\n${script}`,
    );
    expect(skill.template).toBe(`In {{file}}, {{x}}:\n\`\`\`\n{{selection}}\n\`\`\`\n${script}`);
    expect(skill.inputSchema.required).toEqual(['selection', 'x', 'file']);
    expect(skill.codes).toEqual(expect.arrayContaining(['system_variable@1', 'kept_as_text@6']));
    expect(read('a.prompt.md', '```\n  ${file} \n```').template).toBe('```\n  {{file}} \n```');
  });
});

describe('typed text', () => {
  const langfuse = (prompt) => read('a.json', [{ name: 'a', prompt }]);
  const webUi = (content) => read('a.json', [{ command: '/a', content }]);

  test.each([
    ['From {{input_language}}, answer {{userQuestion}}', 'userQuestion'],
    ['Given {{context}} and {{document}}, answer {{query}}', 'query'],
    ['Put {{limerick}} into {{language}}', 'limerick'],
    ['As {{critic}}, judge:\n\n{{film}}\n\nBe brief.', 'film'],
    ['用{{语言}}回答：{{问题}}', '问题'],
    ['Compare {{a}} with {{b}}', 'a'],
  ])('of %j goes to %s, with a warning', (prompt, main) => {
    const { inputSchema, names, codes } = langfuse(prompt);
    expect([inputSchema.required[0], inputSchema.required.length]).toEqual([main, names.length]);
    expect(codes).toEqual(['named_arguments@4']);
  });

  test("is the user's turn in a chat that leaves that turn to a placeholder", () => {
    const chat = (content) =>
      langfuse([
        { role: 'system', content },
        { type: 'placeholder', name: 'past' },
      ]);
    expect(chat('You work for {{company}}.')).toMatchObject({
      template: 'You work for {{company}}.\n\n{{past}}\n\n{{input}}',
      inputSchema: { required: ['input', 'company'] },
    });
    expect(chat('Answer {{question}}').inputSchema.required).toEqual(['question']);
  });

  test('goes to a text area, or to an optional text before a required choice', () => {
    expect(webUi('{{who | text}} {{what | textarea}}').names).toEqual(['what', 'who']);
    const skill = webUi('{{level | select:options=["a"]:required}} {{what | textarea}}');
    expect(skill).toMatchObject({ inputSchema: { required: ['what', 'level'] }, defaultParams: { what: '' } });
    expect(warningsOf(skill)).toEqual([]);
  });
});

describe('Gemini', () => {
  test('only {{args}} is an argument', () => {
    const skill = read('.gemini/commands/git/commit.toml', 'prompt = "{{args}} {{ args }} {{#if x}} !{ls}"');
    expect(skill).toMatchObject({
      slug: 'git-commit',
      template: '{{input}} \\{{ args }} {{#if x}} !{ls}',
      codes: ['inert_variable@1', 'inert_shell@1'],
    });
  });

  test("faults have the file's lines", () => {
    expect(faults('a.toml', '# c\nprompt = """\na\\nb\\\n  c\n<tool_call>"""')).toEqual([
      expect.stringMatching(/^5: .*<tool_call>/),
    ]);
    expect(faults('a.toml', '\nprompt = "\\q"')).toEqual([expect.stringMatching(/^2: Invalid TOML/)]);
    expect(faults('a.toml', '\n[command]\nprompt = "a"')).toEqual([expect.stringContaining('top-level `prompt`')]);
  });
});

describe('Dotprompt', () => {
  test('Picoschema, defaults and paths', () => {
    const head = [
      'input:',
      '  schema:',
      '    count?: integer, How many',
      '    user(object):',
      '      name: string',
      '    tone?: "dry" | "warm"',
      '    tags?(array, Topics): string',
      '    spare: string',
      '  default:',
      '    count: 2',
    ];
    const skill = read(
      'a.prompt',
      `---\n${head.join('\n')}\n---\n{{count}} {{user.name}} {{{tone}}} {{json tags}} {{extra}}`,
    );
    expect(skill.template).toBe('{{count}} {{user_name}} {{tone}} {{tags}} {{extra}}');
    expect(skill.defaultParams).toEqual({ count: 2 });
    expect(skill.inputSchema).toMatchObject({
      required: ['extra', 'user_name'],
      properties: {
        count: { type: 'integer', description: 'How many' },
        tone: { enum: ['dry', 'warm'] },
        tags: { type: 'array', items: { type: 'string' }, description: 'Topics' },
      },
    });
  });

  test('a partial is no skill', () => {
    expect(faults('_a.prompt', 'Text')).toEqual([expect.stringContaining('partial')]);
  });

  test('comments, roles, escapes and ~', () => {
    const skill = read('a.prompt', '{{!-- a }}\nb --}}\n{{role "user"}}\nA {{~x~}} B{{! c }} \\{{y}} \\\\{{x}}');
    expect(staticTextOf(skill.template)).toBe('AB {{y}} \\');
    expect(placeholdersOf(skill.template)).toEqual(['x']);
    expect(skill.codes).toEqual(['roles_dropped@3']);
    expect(faults('a.prompt', '{{! a\nb }}\n<tool_call>')).toEqual([expect.stringMatching(/^3: /)]);
  });

  test.each(['{{#if a}}', '{{> part}}', '{{history}}', '{{media url=a}}', '{{@state.a}}', '{{upper a}}'])(
    '%s is refused',
    (logic) => {
      expect(faults('a.prompt', `---\nmodel: m\n---\nText\n${logic}`)).toEqual([
        expect.stringContaining(`5: ${logic} needs logic`),
      ]);
    },
  );
});

test('Langfuse: versions in order, with their labels', () => {
  const [skill, broken] = readAll('a.json', [
    {
      name: 'team/Critic',
      version: 10,
      prompt: [
        { role: 'system', content: 'New' },
        { type: 'placeholder', name: 'past' },
      ],
      labels: ['latest'],
    },
    { name: 'broken', version: 1 },
    { name: 'team/Critic', version: 2, prompt: 'Old {{ film }}', labels: ['Production'] },
    { name: 'team/Critic', version: 3, prompt: 'Old {{ film }}', labels: ['beta'] },
  ]);
  expect(skill.slug).toBe('team-critic');
  expect(skill.versions.map(({ content, labels }) => [content.template, labels])).toEqual([
    ['Old {{film}}', ['production', 'beta', 'live']],
    ['New\n\n{{past}}\n\n{{input}}', ['latest']],
  ]);
  expect(broken).toMatchObject({ slug: 'broken', faults: [{ line: 19 }] });
});

describe("Langfuse's references", () => {
  const to = (name, how = 'version=1') => `@@@langfusePrompt:name=${name}|${how}@@@`;
  const file = (prompt, ...others) => [{ name: 'a', version: 1, prompt }, ...others];

  test('are written out by version or label, with their variables and their own references', () => {
    const others = [
      { name: 'x/b', version: 1, prompt: 'old $&', labels: ['Production'] },
      { name: 'x/b', version: 2, prompt: `{{tone}} ${to('x/b')}` },
    ];
    const skill = read('a.json', file(`${to('x/b', 'label=production')}, ${to('x/b', 'label=latest')}`, ...others));
    expect(skill.template).toBe('old $&, {{tone}} old $&');
    expect(skill.codes).toEqual(['reference_copied@5']);
  });

  test.each([
    ['another file', file(to('b')), 'no text prompt'],
    ['a missing label', file(to('b', 'label=beta'), { name: 'b', prompt: 'B' }), 'no text prompt'],
    ['a chat', file(to('b'), { name: 'b', version: 1, prompt: [{ content: 'B' }] }), 'no text prompt'],
    ['itself', file(to('a')), 'circular'],
    ['too much', file(to('b').repeat(9), { name: 'b', version: 1, prompt: 'B'.repeat(2 ** 16) }), 'too large'],
  ])('to %s are refused', (_, entries, why) => {
    expect(faults('a.json', entries)).toEqual([expect.stringContaining(why)]);
  });
});

test('Open WebUI: fields become a schema', () => {
  const content =
    '{{CURRENT_DATE}} {{p | select:options=["a:1","b"]:default="b":required}} {{n | number:min=1}} ' +
    '{{text | textarea:placeholder="Say: it":required}} {{ x | upper }}';
  const skill = read('a.json', [{ command: '/bug_report', title: 'Bug', content }]);
  expect(skill).toMatchObject({
    slug: 'bug-report',
    name: 'Bug',
    names: ['text', 'p', 'n', 'CURRENT_DATE'],
    defaultParams: { p: 'b' },
  });
  expect(skill.template).toBe('{{CURRENT_DATE}} {{p}} {{n}} {{text}} {{ x | upper }}');
  expect(skill.inputSchema).toMatchObject({
    required: ['text', 'CURRENT_DATE'],
    properties: { p: { enum: ['a:1', 'b'] }, n: { type: 'number', minimum: 1 }, text: { description: 'Say: it' } },
  });
});

test.each([
  ['a.json', [{ name: 'a', prompt: 'Greet {{user.name}}: {{q}}' }], 4],
  ['a.json', [{ command: '/a', content: 'Go on from {{prompt:start:10}}' }], 4],
  ['a.toml', 'prompt = """\nOne\n{{ args }}"""', 3],
])('%s: braces that look like a variable and stay text get a warning: %j', (path, text, line) => {
  expect(read(path, text).codes).toEqual([`inert_variable@${line}`]);
});

test('broken JSON is placed, and settings files are no prompts', () => {
  expect(faults('a.json', '[\n{"name": "a"},\n]')).toEqual([expect.stringMatching(/^3: .*not valid JSON/)]);
  expect(faults('a.json', '[\n{"name" "a"}]')).toEqual([expect.stringMatching(/^2: /)]);
  expect(looksLikePrompts(fileAt('package.json', '{"name": "a", "scripts": {"prompt": "b"}}'))).toBe(false);
  expect(looksLikePrompts(fileAt('Cargo.toml', '[package]'))).toBe(false);
});

test('odd values and endless expressions give a result, not an exception', () => {
  const odd = { toString: 1, valueOf: 1 };
  expect(read('a.json', [{ name: 'a', prompt: 'A', version: odd, labels: [odd] }]).slug).toBe('a');
  expect(faults('SKILL.md', '---\nmetadata:\n  skillog: {toString: 1}\n---\nA')).toHaveLength(1);
  expect(faults('a.prompt', `{{${'a.'.repeat(5e6)}}}`)).toHaveLength(1);
});
