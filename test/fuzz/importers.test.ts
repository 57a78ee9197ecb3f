import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { faultsOf, latestOf, looksLikePrompts, readSkillFile, warningsOf, writeSkillFile } from '#formats';
import { CONTENT } from '../support/scenario.js';
import { fuzz, mutatedJson, mutatedText, stringify } from './mutate.js';

/** JSON is YAML too, so one mutator gives every field of the front matter every type. */
const withFields = (fields: object, body: string) => ({
  sample: `---\n${Object.entries(fields)
    .map(([key, value]) => `${key}: ${stringify(value)}\n`)
    .join('')}---\n${body}\n`,
  reshaped: mutatedJson(fields).map((odd) => withFields(odd, body).sample),
});
const asJson = (value: object) => ({
  sample: JSON.stringify(value, null, 1),
  reshaped: mutatedJson(value).map((odd) => stringify(odd)),
});

const input = {
  schema: { 'text(string, what to sum up)': null, 'tone?(enum)': ['dry', 'warm'], 'rows(array)': { n: 'integer' } },
  default: { tone: 'dry' },
};
const FILES: Record<string, { sample: string; reshaped?: fc.Arbitrary<string> }> = {
  'hi/SKILL.md': { sample: writeSkillFile({ ...CONTENT, slug: 'hi', enabled: false, defaultParams: { who: 'you' } }) },
  'own/SKILL.md': withFields(
    {
      name: 'own',
      description: 'Greets',
      metadata: { skillog: '1', 'skillog-input-schema': JSON.stringify(CONTENT.inputSchema), 'skillog-strict': 'true' },
    },
    'Hi {{who}}',
  ),
  'review/SKILL.md': withFields({ name: 'review', description: 'Reviews', metadata: { a: 'b' } }, 'See $ARGUMENTS'),
  'fix.md': withFields(
    { description: 'Fixes', 'argument-hint': '[issue] [level]', arguments: ['issue'], 'allowed-tools': 'Bash' },
    'Fix $1 at $2, $issue and $ARGUMENTS[0]. !`git status` @src/a.ts',
  ),
  'form.prompt.md': withFields(
    { name: 'form', description: 'Makes a form', mode: 'agent', tools: ['search'], 'argument-hint': 'name' },
    'Make ${input:name:Its name} from ${selection} and #file:a.ts',
  ),
  'sum.prompt': withFields(
    { name: 'sum', description: 'Sums up', model: 'small', input },
    '{{role "system"}}Sum up {{text}} {{{tone}}} {{! note }} {{json rows}}',
  ),
  'block.prompt': {
    sample:
      '# Licence\n---\ninput:\n  schema:\n    a: &a string, one\n    b?: *a\n    c(object):\n      (*): any\n---\n{{a}}',
  },
  'schema.prompt': withFields({ input: { schema: CONTENT.inputSchema, default: { who: 'you' } } }, 'Hi {{who}}'),
  'commands/plan.toml': { sample: 'description = "Plans"\nprompt = """\nPlan {{args}} with !{ls} and @{a.md}\n"""\n' },
  'langfuse.json': asJson([
    { name: 'critic', version: 1, labels: ['production'], prompt: 'Judge {{ film }}' },
    { name: 'critic', version: 2, prompt: [{ content: 'Be {{tone}}' }, { type: 'placeholder', name: 'past' }] },
  ]),
  'open-webui.json': asJson([
    {
      command: '/mail',
      title: 'Mail',
      is_active: true,
      content:
        '{{to | text:placeholder="Who":required}} {{n | number:min=1}} {{t | select:options=["a","b"]}} {{USER_NAME}}',
    },
  ]),
};

describe.each(Object.entries(FILES))('%s', (path, { sample, reshaped }) => {
  const fileOf = (text: string) => ({ segments: path.split('/'), depth: 0, text });

  test('is a skill as it stands', () => {
    expect(readSkillFile(fileOf(sample))).toMatchObject([{ versions: expect.any(Array) }]);
  });

  test('changed in any way, gives faults at lines, or skills that can be exported and read back', () => {
    fuzz(fc.oneof(mutatedText(sample), reshaped ?? mutatedText(sample)), (text) => {
      looksLikePrompts(fileOf(text));
      for (const reading of readSkillFile(fileOf(text))) {
        const faults = 'faults' in reading ? reading.faults : faultsOf(reading.slug, reading.versions, false);
        if ('faults' in reading) expect(faults).not.toEqual([]);
        for (const { line } of faults) expect(line).toBeGreaterThan(0);
        if ('faults' in reading || faults.length > 0) continue;

        warningsOf(reading);
        const content = JSON.parse(JSON.stringify(latestOf(reading).content));
        const exported = writeSkillFile({ ...content, slug: reading.slug, enabled: true });
        const readBack = readSkillFile({ segments: [reading.slug, 'SKILL.md'], depth: 1, text: exported });
        expect(readBack).toMatchObject([{ slug: reading.slug, versions: [{ content }] }]);
      }
    });
  });
});
