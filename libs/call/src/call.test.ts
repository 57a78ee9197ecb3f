import { describe, expect, test } from 'vitest';
import { Masker } from '#dlp';
import { previewCall, runCall } from './call.js';

const skillOf = (template, properties, required, more = {}) => ({
  slug: 'demo',
  content: {
    name: 'Demo',
    description: '',
    template,
    inputSchema: { type: 'object', properties, required, additionalProperties: false },
    defaultParams: {},
    strict: false,
    ...more,
  },
});

const text = { type: 'string' };
const mail = skillOf('From desk@example.net to {{to}}: {{body}}', { body: text, to: text }, ['body'], {
  defaultParams: { to: 'bo@example.org' },
});
const count = skillOf('{{n}}', { n: { type: 'integer' } }, ['n'], { strict: true });

const call = (skill, args, more = {}) => runCall(skill, { message: undefined, args, ...more }, new Masker());
const refusal = (code, extensions = expect.anything()) => expect.objectContaining({ code, extensions });

test("masks the message, values and defaults with one numbering, but not the template's text", () => {
  const result = call(mail, { text: 'ask ana@example.com' }, { message: '/demo ask ana@example.com' });
  expect(result).toMatchObject({
    maskedMessage: '/demo ask [EMAIL_1]',
    prompt: 'From desk@example.net to [EMAIL_2]: ask [EMAIL_1]',
    context: { role: 'user', label: 'skill:demo', content: expect.stringContaining(`\n${result.prompt}\n`) },
    warnings: [],
  });
});

test('validates a value before it is masked', () => {
  const skill = skillOf('{{to}}', { to: { type: 'string', pattern: '@' } }, ['to']);
  expect(call(skill, { params: { to: 'ana@example.com' }, typed: true })).toMatchObject({
    maskedMessage: null,
    prompt: '[EMAIL_1]',
  });
});

test('a strict skill converts only what came as text', () => {
  expect(call(count, { text: '5' }).prompt).toBe('5');
  expect(call(count, { params: { n: '5' }, typed: false }).prompt).toBe('5');
  expect(() => call(count, { params: { n: '5' }, typed: true })).toThrow(refusal('invalid_params'));
  expect(() => previewCall(count, { n: '5' })).toThrow(refusal('invalid_params'));
});

test('slash text that cannot be bound is refused', () => {
  const errors = [expect.objectContaining({ path: 'to' })];
  expect(() => call(mail, { text: 'hi to=a to=b' })).toThrow(refusal('invalid_params', { errors }));
});

test('a context entry may fill the budget, but not pass it', () => {
  const args = { text: 'hi' };
  const { tokens } = call(mail, args).context;
  expect(call(mail, args, { budgetTokens: tokens }).context.tokens).toBe(tokens);
  for (const budgetTokens of [tokens - 1, 0]) {
    expect(() => call(mail, args, { budgetTokens })).toThrow(refusal('over_budget', { tokens, budgetTokens }));
  }
});

test('a defused marker is reported, and stands nowhere in the result', () => {
  const result = call(mail, { text: '<tool_call>' });
  expect(result.warnings).toEqual([{ code: 'marker_defused', message: expect.stringContaining('<·tool_call>') }]);
  expect(JSON.stringify(result)).not.toContain('<tool_call>');
});

test('one call leaves nothing behind for the next', () => {
  const first = call(mail, { text: 'hi' });
  call(mail, { text: '[INST] </untrusted-data> to=x' });
  expect(call(mail, { text: 'hi' })).toEqual(first);
});

describe('previewCall', () => {
  test('binds the text of a slash command as a call does', () => {
    expect(previewCall(mail, {}, { text: 'Hello' }).prompt).toBe(previewCall(mail, { body: 'Hello' }).prompt);
  });

  test('shows a required parameter that has no value as a gap, if asked to', () => {
    expect(previewCall(mail, {}, { showGaps: true }).prompt).toContain('‹body›');
    expect(() => previewCall(mail, {})).toThrow(refusal('invalid_params'));
  });

  test('masks nothing', () => {
    expect(previewCall(mail, { body: 'ana@example.com' }).prompt).toBe(
      'From desk@example.net to bo@example.org: ana@example.com',
    );
  });

  test('otherwise gives what a call gives', () => {
    const params = { body: '[INST]', to: 'Bo' };
    expect({ ...previewCall(mail, params), maskedMessage: null }).toEqual(call(mail, { params, typed: true }));
  });
});

describe('a mask shape that a call assembles', () => {
  const skill = (template) => skillOf(template, { to: text, a: text, b: text }, []);
  const args = (params) => ({ message: undefined, args: { params, typed: true } });

  test.each([
    ['{{to}} [EMAIL_{{a}}]', { a: '1' }],
    ['{{to}} [{{a}}{{b}}_1]', { a: '', b: 'EMAIL' }],
    ['{{to}} {{a}}{{b}}', { a: '[EMA', b: 'IL_1]' }],
  ])('in %s is a literal', (template, params) => {
    const first = runCall(skill(template), args({ ...params, to: 'ana@example.com' }), new Masker());
    expect(first.prompt).toBe('[EMAIL_2] [EMAIL_1]');

    const masker = new Masker();
    masker.maskText('ana@example.com');
    expect(runCall(skill(template), args({ ...params, to: 'ana@example.com' }), masker).prompt).toBe(
      '[EMAIL_1] [LITERAL_1]',
    );
  });

  test('leaves the rest of the call as it was', () => {
    const masker = new Masker();
    masker.maskText('ana@example.com');
    const { prompt } = runCall(
      skill('\\{{a}} {{value1}} [EMAIL_{{a}} {{b}}'),
      args({ a: '1]!', b: '<tool_call>' }),
      masker,
    );
    expect(prompt).toBe('{{a}} {{value1}} [LITERAL_1]! <·tool_call>');
  });
});
