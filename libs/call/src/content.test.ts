import { describe, expect, test } from 'vitest';
import { MAX_FAULTS } from '#contract';
import {
  adviseOn,
  checkContent,
  MAX_DESCRIPTION_CHARACTERS,
  MAX_NAME_CHARACTERS,
  MAX_TEMPLATE_BYTES,
} from './content.js';

const schemaOf = (properties) => ({ type: 'object', properties });
const contentOf = (fields) => ({
  name: 'Greet',
  description: 'Greets someone',
  template: 'Hi {{who}}',
  inputSchema: schemaOf({ who: { type: 'string', description: 'A name' } }),
  defaultParams: {},
  strict: false,
  ...fields,
});

function refusalFor(fields) {
  try {
    checkContent(contentOf(fields));
    return undefined;
  } catch (refusal) {
    return { code: refusal.code, ...refusal.extensions };
  }
}

const fault = (path, line, mention) => ({ path, line, message: expect.stringContaining(mention) });

test.each([
  ['name', '😀'.repeat(MAX_NAME_CHARACTERS)],
  ['description', '😀'.repeat(MAX_DESCRIPTION_CHARACTERS)],
  ['template', 'é'.repeat(MAX_TEMPLATE_BYTES / 2)],
])('the %s may reach its limit, but not pass it', (path, text) => {
  expect(refusalFor({ [path]: text })).toBeUndefined();
  expect(refusalFor({ [path]: `${text}x` })).toMatchObject({ code: 'invalid_request', errors: [{ path }] });
});

test('a bad schema is refused', () => {
  expect(refusalFor({ inputSchema: schemaOf({ who: { type: 'text' } }) })).toMatchObject({ code: 'invalid_schema' });
});

describe('undeclared placeholders', () => {
  test('are each named once, at their first line', () => {
    expect(refusalFor({ template: '{{who}} {{a}}\r\n\\{{b}}\r\n{{a}} {{ constructor }}' })).toEqual({
      code: 'undeclared_placeholder',
      errors: [fault('template', 1, '{{a}}'), fault('template', 3, '{{constructor}}')],
    });
  });

  test('are not declared by a default', () => {
    expect(refusalFor({ template: '{{a}}', defaultParams: { a: 1 } })).toMatchObject({
      code: 'undeclared_placeholder',
    });
  });

  test('are counted beyond the listed ones', () => {
    const template = Array.from({ length: MAX_FAULTS + 7 }, (_, index) => `{{p${index}}}`).join('');
    expect(refusalFor({ template }).errors.slice(MAX_FAULTS)).toEqual([{ path: '', message: 'and 7 more' }]);
  });
});

describe('tool markers', () => {
  test.each([
    [{ template: '{{who}}\n\n<TOOL_{{who}}call\u200b>' }, fault('template', 3, '<tool_call>')],
    [{ name: '［TOOL_CALLS］' }, fault('name', 1, '[TOOL_CALLS]')],
    [{ description: 'One\n<function=x>' }, fault('description', 2, '<function=')],
    [
      { inputSchema: schemaOf({ who: { enum: ['x', '<|"\0|>'] } }) },
      fault('inputSchema.properties.who.enum[1]', 1, '<|"|>'),
    ],
    [{ inputSchema: schemaOf({ who: {}, '<arg_key>': {} }) }, fault('inputSchema.properties.<arg_key>', 1, 'GLM')],
    [
      { inputSchema: { ...schemaOf({ who: {} }), ['k'.repeat(99)]: '<arg_key>' } },
      fault(`inputSchema.${'k'.repeat(64)}…`, 1, 'GLM'),
    ],
  ])('are refused in %j', (fields, expected) => {
    expect(refusalFor(fields)).toEqual({ code: 'forbidden_marker', errors: [expected] });
  });

  test('that occur in honest text only warn', () => {
    const content = contentOf({ template: '{{who}} <tools>\n</tools> to=functions.x', description: 'run [args]' });
    checkContent(content);
    expect(adviseOn(content)).toEqual(
      [
        fault('template', 1, '<tools>'),
        fault('template', 2, '</tools>'),
        fault('template', 2, 'to=functions.'),
        fault('description', 1, '[ARGS]'),
      ].map((warning) => ({ code: 'soft_marker', ...warning })),
    );
  });
});

test('role markers are neither refused nor warned of', () => {
  const content = contentOf({ template: '[INST] {{who}} [/INST]' });
  checkContent(content);
  expect(adviseOn(content)).toEqual([]);
});

test('a parameter that stands only in an escape is unused', () => {
  expect(adviseOn(contentOf({ template: '\\{{who}}' }))).toMatchObject([{ code: 'unused_parameter' }]);
});
