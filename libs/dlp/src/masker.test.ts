import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { unmask } from './mask.js';
import { Masker } from './masker.js';
import { MAX_PARAMETER_DEPTH } from './parameter-texts.js';
import { checkPolicy } from './policy.js';

function maskCall(params, message?) {
  const masker = new Masker();
  const masked = masker.mask({ message, params: new Map(Object.entries(params)) });
  return { message: masked.message, params: Object.fromEntries(masked.params), masker };
}

describe('a text', () => {
  it.each([
    ['a@example.com then long.name@example.org then 192.0.2.7', '[EMAIL_1] then [EMAIL_2] then [IP_1]'],
    ['请发给ana@example.com谢谢', '请发给[EMAIL_1]谢谢'],
    ['ts=1761204483917', 'ts=1761204483917'],
    ['2125550142@example.com', '[EMAIL_1]'],
    ['card 2345819077426156', 'card [CARD_1]'],
    ['98765432? Yes, phone 98765432', '[PHONE_1]? Yes, phone [PHONE_1]'],
    ['a@example.com, aa@example.com', '[EMAIL_1], [EMAIL_2]'],
    ["password=a$&b$'c1 ok", 'password=[SECRET_1] ok'],
    ['password: qwerty\nqwerty, not qwertyuiop', 'password: [SECRET_1]\n[SECRET_1], not qwertyuiop'],
    ['ana@example.com is not [EMAIL_1]', '[EMAIL_2] is not [EMAIL_1]'],
  ])('%s becomes %s, and comes back', (text, expected) => {
    const masker = new Masker();
    expect(masker.maskText(text)).toBe(expected);
    expect(unmask(expected, masker.originals)).toBe(text);
  });
});

it('says where in the input each mask comes from', () => {
  expect(new Masker().find('🎉 ａ@example.com, 192.0.2.7')).toEqual({
    text: '🎉 [EMAIL_1], [IP_1]',
    findings: [
      { type: 'EMAIL', start: 3, end: 16, mask: '[EMAIL_1]' },
      { type: 'IP', start: 18, end: 27, mask: '[IP_1]' },
    ],
  });
});

describe('a call', () => {
  it('has one numbering: the message, then the parameters in order', () => {
    const { message, params, masker } = maskCall(
      { a: 'ana@example.com', b: 'bo@example.org, ana@example.com' },
      'from 192.0.2.7',
    );
    expect(message).toBe('from [IP_1]');
    expect(params).toEqual({ a: '[EMAIL_1]', b: '[EMAIL_2], [EMAIL_1]' });
    expect(masker.masks).toEqual([
      { mask: '[IP_1]', type: 'IP' },
      { mask: '[EMAIL_1]', type: 'EMAIL' },
      { mask: '[EMAIL_2]', type: 'EMAIL' },
    ]);
  });

  it('keeps the shape of nested values, and masks their keys and numbers', () => {
    const data = { rows: [{ to: 'ana@example.com', n: 3, ok: true, x: null }], 'bo@example.org': 4111111111111111 };
    expect(maskCall({ data }).params).toEqual({
      data: { rows: [{ to: '[EMAIL_1]', n: 3, ok: true, x: null }], '[EMAIL_2]': '[CARD_1]' },
    });
    expect(data.rows[0].to).toBe('ana@example.com');
  });

  it('takes names and keys as context', () => {
    const { params } = maskCall({
      homePhone: 98765432,
      data: { phones: { mia: ['9876 5433'], id: 98765434 }, orderId: '2125550142', version: '1.2.3.4' },
      order: 'Ship it, then tell Mia on 415-555-0123',
      text: '1234-5678',
    });
    expect(params).toEqual({
      homePhone: '[PHONE_1]',
      data: { phones: { mia: ['[PHONE_2]'], id: 98765434 }, orderId: '2125550142', version: '1.2.3.4' },
      order: 'Ship it, then tell Mia on [PHONE_3]',
      text: '1234-5678',
    });
  });

  it('reads the keys above the number of a document', () => {
    const { params } = maskCall({ ssn: 536228417, mia: { passport: { number: 'X1234567', fee: 135000 } } });
    expect(params).toEqual({ ssn: '[GOV_ID_1]', mia: { passport: { number: '[GOV_ID_2]', fee: 135000 } } });
  });

  it('treats __proto__ as any other key', () => {
    const { params } = maskCall({ data: JSON.parse('{"__proto__":{"to":"ana@example.com"}}') });
    expect(JSON.stringify(params)).toBe('{"data":{"__proto__":{"to":"[EMAIL_1]"}}}');
  });

  it('hides in the parameters what only the message gives away, and the reverse', () => {
    expect(maskCall({ input: 98765432 }, '/call 98765432').params).toEqual({ input: '[PHONE_1]' });
    expect(maskCall({ phone: '98765432' }, '/save 98765432').message).toBe('/save [PHONE_1]');
  });

  it('masks a long parameter that is the rest of the message', () => {
    const input = `${'Some words. '.repeat(20)}Write to ana@example.com`;
    expect(maskCall({ input }, `/translate ${input}`).params.input).toMatch(/Write to \[EMAIL_1\]$/);
  });

  it('hides thousands of values wherever they stand', () => {
    const numbers = Array.from({ length: 5000 }, (_, index) => 98760001 + index);
    const { message } = maskCall({ phones: numbers }, numbers.join(';'));
    expect(message).toBe(numbers.map((_, index) => `[PHONE_${index + 1}]`).join(';'));
  });

  it('passes over a number that is typed in a later parameter', () => {
    const { params, masker } = maskCall({ a: 'ana@example.com', b: { '[EMAIL_1]': '[EMAIL_2]' } });
    expect(params).toEqual({ a: '[EMAIL_3]', b: { '[EMAIL_1]': '[EMAIL_2]' } });
    expect(masker.masks).toEqual([{ mask: '[EMAIL_3]', type: 'EMAIL' }]);
  });

  it('refuses a value that is nested too deeply', () => {
    const nested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));
    expect(maskCall({ data: nested(MAX_PARAMETER_DEPTH) }).masker.masks).toEqual([]);
    expect(() => maskCall({ data: nested(MAX_PARAMETER_DEPTH + 1) })).toThrow('data: must be nested at most');
  });
});

describe('a conversation', () => {
  it('continues the numbering, and lists only the masks of this request', () => {
    const first = new Masker();
    first.maskText('ana@example.com, 192.0.2.7, phone 98765432, [EMAIL_2]');
    const second = new Masker({ previous: first.originals });
    expect(second.maskText('bo@example.org 98765432 [EMAIL_2]')).toBe('[EMAIL_3] [PHONE_1] [EMAIL_2]');
    expect(second.masks.map(({ mask }) => mask)).toEqual(['[EMAIL_3]', '[PHONE_1]']);
    expect(second.originals.get('[IP_1]')).toBe('192.0.2.7');
  });

  it('masks a typed shape that is already a real mask', () => {
    const first = new Masker();
    first.maskText('ana@example.com');
    const second = new Masker({ previous: first.originals });
    const masked = second.maskText('[EMAIL_1] is not ana@example.com');
    expect(masked).toBe('[LITERAL_1] is not [EMAIL_1]');
    expect(unmask(masked, second.originals)).toBe('[EMAIL_1] is not ana@example.com');
  });

  it('hides in an earlier turn what only a later one gives away, and keeps the earlier numbers', () => {
    const maskAll = (turns) => {
      const masker = new Masker();
      return maskConversation(masker, turns);
    };
    const first = '98765432 or +14155550123';
    expect(maskAll([first])).toEqual(['98765432 or [PHONE_1]']);
    expect(maskAll([first, 'phone 98765432'])).toEqual(['[PHONE_2] or [PHONE_1]', 'phone [PHONE_2]']);
  });

  const ofEveryType = [
    ...[
      'DE89 3704 0044 0532 0130 00',
      '536-22-8417',
      'passport X1234567',
      'RSSMRA85T10A562S',
      '2001:db8::1',
      '192.0.2.7',
    ],
    ...[
      'password=a$&b1',
      'password: "',
      '"',
      '密码是',
      'a://b:c%20d@e',
      'ghp_' + 'aB3'.repeat(12),
      'EMP-17',
      'ÅCME  corp',
    ],
  ];
  const policy = checkPolicy({
    patterns: [{ type: 'STAFF', pattern: 'EMP-\\d+|_1\\]' }],
    terms: [{ type: 'CLIENT', terms: ['Åcme Corp'] }],
  });
  const pieces = fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom(...ofEveryType) },
    { weight: 3, arbitrary: fc.constantFrom('ana@example.com', '4111 1111 1111 1111', 'phone 98765432', '98765432') },
    { weight: 3, arbitrary: fc.constantFrom('[EMAIL_1]', '[EMAIL_2]', '[LITERAL_1]', '[LITERAL_2]', '[PHONE_1]') },
    { weight: 4, arbitrary: fc.constantFrom(' ', ' ', '[', '_1]', '[PHONE_', ']', '$&', '\u200b', '%40', '\ud83d') },
    { weight: 3, arbitrary: fc.nat(99).map((n) => ` u${n}@example.org `) },
    { weight: 1, arbitrary: fc.string({ unit: 'binary', maxLength: 4 }) },
  );
  const turns = fc.array(
    fc.array(pieces, { maxLength: 30, size: 'max' }).map((parts) => parts.join('')),
    { maxLength: 12, size: 'max' },
  );

  it('gives every turn back exactly, whether masked in one request or in one each', () => {
    fc.assert(
      fc.property(turns, fc.boolean(), (texts, requestEach) => {
        let masker = new Masker({ policy });
        const masked = texts.map((text) => {
          if (requestEach) masker = new Masker({ policy, previous: masker.originals });
          return masker.maskText(text);
        });
        expect(masked.map((text) => unmask(text, masker.originals))).toEqual(texts);
        expect(masked.join()).not.toMatch(/u\d+@example\.org/);
      }),
      { numRuns: 300 },
    );
  });

  it('gives every turn back exactly when masked as a whole', () => {
    fc.assert(
      fc.property(turns, (texts) => {
        const masker = new Masker({ policy });
        const masked = maskConversation(masker, texts);
        expect(masked.map((text) => unmask(text, masker.originals))).toEqual(texts);
      }),
    );
  });
});

describe('unmask', () => {
  it('restores each original as it is, once, and leaves unknown masks', () => {
    const originals = new Map([
      ['[SECRET_1]', "a$&b$'[IP_1]"],
      ['[IP_1]', '192.0.2.7'],
    ]);
    expect(unmask('[SECRET_1] [IP_1] [IP_2]', originals)).toBe("a$&b$'[IP_1] 192.0.2.7 [IP_2]");
  });
});

function maskConversation(masker: Masker, turns: string[]) {
  return masker.maskWhole(() => turns.map((turn) => masker.maskText(turn))).result;
}
