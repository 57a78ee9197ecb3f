import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  bindSlashText,
  Compiler,
  escapeTemplate,
  findMarkers,
  parseSlash,
  parseTemplate,
  placeholdersOf,
  staticTextOf,
  writeTemplate,
} from '#template';
import { outcome } from '../support/scenario.js';
import { fuzz, mutatedText } from './mutate.js';

const templates = mutatedText(
  'Translate to {{ lang }}:\n{{x}}\n',
  String.raw`Keep \{{x}} and \\{{größe}}, {"a": {{x}}}, <{{lang}}_call> {{x}}{{x}}`,
);

test('the parts of any template cover it, and it can be written back and escaped', () => {
  fuzz(templates, (template) => {
    const parts = parseTemplate(template);
    expect(parts.map(({ start, end }) => template.slice(start, end)).join('')).toBe(template);
    const written = writeTemplate(parts);
    expect([placeholdersOf(written), staticTextOf(written)]).toEqual([
      placeholdersOf(template),
      staticTextOf(template),
    ]);
    expect(staticTextOf(escapeTemplate(template))).toBe(template);
  });
});

test('any template compiles with any value, or is too large, and no value brings a marker in', () => {
  fuzz(fc.tuple(templates, mutatedText('Ciao <tool_call> mondo', 'tool')), ([template, value]) => {
    const names = placeholdersOf(template);
    const values = new Map(names.map((name) => [name, value]));
    const compiled = outcome(() => new Compiler(template, new Set(names)).compile(values));
    if (typeof compiled === 'string') expect(compiled).toBe('too_large');
    else if (findMarkers(staticTextOf(template)).length === 0) expect(findMarkers(compiled.prompt)).toEqual([]);
  });
});

test('any message is no call, or binds to declared parameters, or has faults', () => {
  const declared = ['text', 'lang', '__proto__'];
  const messages = mutatedText(
    '/translate lang=it Ciao mondo',
    `/sum-up@v1.2 text="two \\"words\\"" lang='a b' __proto__=“c d”`,
  );
  fuzz(messages, (message) => {
    const command = parseSlash(message);
    if (command === null) return;
    expect(message.toLowerCase().startsWith(`/${command.slug}`)).toBe(true);
    const binding = bindSlashText(command.text, { declared, required: ['text'], hasDefault: () => false });
    if ('faults' in binding) expect(binding.faults).not.toEqual([]);
    else expect(declared).toEqual(expect.arrayContaining(Object.keys(binding.params)));
  });
});
