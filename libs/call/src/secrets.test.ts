import { describe, expect, it } from 'vitest';
import { Masker, unmask } from '#dlp';
import { MAX_FAULTS } from '#contract';
import { runCall } from './call.js';
import { adviseOn, checkContent, checkSecrets } from './content.js';

const body = 'q7Zr'.repeat(9);
const token = `ghp_${body}`;
const long = `github_pat_${body.repeat(3)}`;
const contentOf = (fields) => ({
  name: 'N',
  description: 'D',
  template: 'T',
  inputSchema: { type: 'object' },
  defaultParams: {},
  ...fields,
});

function refusalOf(work) {
  try {
    work();
  } catch (error) {
    return { code: error.code, message: error.message, ...error.extensions };
  }
  throw new Error('It was not refused');
}

describe('checkSecrets', () => {
  it('names the kind, path and line of each, and the override, but no value', () => {
    const refusal = refusalOf(() =>
      checkSecrets({
        template: `a\r\nb ${token}`,
        note: undefined,
        defaultParams: { rows: [token], [long]: { a: token } },
      }),
    );
    expect(refusal.code).toBe('secret_in_template');
    expect(refusal.errors.map(({ path, line }) => [path, line])).toEqual([
      ['template', 2],
      ['defaultParams', 1],
      ['defaultParams.rows[0]', 1],
      ['defaultParams["…"].a', 1],
    ]);
    expect(refusal.message).toMatch(/a GitHub token.*allowSecrets \(--allow-secrets\)/);
    expect(JSON.stringify(refusal)).not.toContain('q7Zr');
  });

  it('lets placeholders and passwords pass', () => {
    const template = `sk-xxxx ghp_${'x'.repeat(36)} AKIA${'IOSFODNN7'}EXAMPLE password=hunter2 postgres://a:hunter2@db`;
    expect(() => checkSecrets({ template })).not.toThrow();
  });

  it('lists a bounded number', () => {
    expect(refusalOf(() => checkSecrets({ note: `${token} `.repeat(500) })).errors).toHaveLength(MAX_FAULTS + 1);
  });
});

describe('other refusals and warnings', () => {
  it.each([
    { template: `{{${token}}}` },
    { inputSchema: { type: 'object', properties: { a: { type: 'string', pattern: `(${token}` } } } },
    { inputSchema: { type: 'object', properties: { [long]: { type: 7 } } } },
    { inputSchema: { type: 'object', properties: { a: { enum: [token] } } }, defaultParams: { a: 'b' } },
  ])('quote no secret (%#)', (fields) => {
    const refusal = JSON.stringify(refusalOf(() => checkContent(contentOf(fields))));
    expect(refusal).toContain('[secret]');
    expect(refusal).not.toContain('q7Zr');
  });

  it('warn of each sensitive value by place, without it', () => {
    const warnings = adviseOn(
      contentOf({
        template: 'Hi\nana@example.com, bo@example.org {{password}}',
        inputSchema: { type: 'object', properties: { [token]: { type: 'string' }, password: { type: 'string' } } },
        defaultParams: { password: 'swordfish' },
      }),
    );
    expect(warnings.filter(({ code }) => code === 'sensitive_value').map(({ path, line }) => [path, line])).toEqual([
      ['template', 2],
      ['inputSchema.properties', 1],
      ['defaultParams.password', 1],
    ]);
    expect(JSON.stringify(warnings)).not.toMatch(/q7Zr|example|swordfish/);
    expect(adviseOn(contentOf({ template: 'ana@example.com\n'.repeat(500) }))).toHaveLength(MAX_FAULTS);
  });
});

describe('a mask shape in a template', () => {
  const inputSchema = { type: 'object', properties: { to: { type: 'string' } } };
  const skill = { slug: 'mail', content: contentOf({ template: 'Like [EMAIL_1]: {{to}}', inputSchema }) };
  const call = { message: undefined, args: { params: { to: 'ana@example.com' }, typed: true } };

  it.each([
    [undefined, 'Like [EMAIL_1]: [EMAIL_2]'],
    [new Map([['[EMAIL_1]', 'bo@example.org']]), 'Like [LITERAL_1]: [EMAIL_2]'],
  ])('is never taken for a real mask (%#)', (previous, prompt) => {
    const masker = new Masker({ previous });
    expect(runCall(skill, call, masker).prompt).toBe(prompt);
    expect(unmask(prompt, masker.originals)).toBe('Like [EMAIL_1]: ana@example.com');
  });
});
