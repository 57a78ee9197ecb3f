import { describe, expect, it } from 'vitest';
import { MAX_PATTERN_SIZE } from './custom-rules.js';
import { Masker } from './masker.js';
import { checkPolicy, DEFAULT_POLICY, MAX_PATTERNS, MAX_TERM_LENGTH, MAX_TERMS } from './policy.js';
import { REQUEST_LIMITS } from './workload.js';

const maskBy = (asked, text, previous?) => new Masker({ policy: checkPolicy(asked), previous }).maskText(text);
const withPattern = (pattern) => ({ patterns: [{ type: 'OWN', pattern }] });
const withTerms = (terms) => ({ terms: [{ type: 'OWN', terms }] });

function refusalOf(work) {
  try {
    work();
  } catch (error) {
    return error;
  }
  throw new Error('It was not refused');
}

describe('checkPolicy', () => {
  it('fills in the defaults, forgives letter case, and accepts its own result', () => {
    expect(checkPolicy({})).toEqual(DEFAULT_POLICY);
    const policy = checkPolicy({
      types: { card: 'Block' },
      regions: ['de', 'DE'],
      terms: [{ type: 'client', terms: ['Acme'] }],
    });
    expect(policy).toMatchObject({ types: { CARD: 'block', EMAIL: 'mask', CLIENT: 'mask' }, regions: ['DE'] });
    expect(checkPolicy(policy)).toEqual(policy);
  });

  it.each([
    [
      { enabled: 'no', types: [], regions: ['UK', 1], patterns: null },
      ['patterns', 'enabled', 'types', 'regions[0]', 'regions[1]'],
    ],
    [
      { types: JSON.parse('{"EMIAL":"mask","IP":"deny","__proto__":"mask","CARD":"mask","card":"allow"}') },
      ['types.EMIAL', 'types.IP', 'types.__proto__', 'types.card'],
    ],
    [
      { patterns: ['x', { type: 'a b', pattern: 1 }, { type: 'LITERAL', pattern: 'x', flags: 'i' }] },
      ['patterns[0]', 'patterns[1].type', 'patterns[1].pattern', 'patterns[2].flags', 'patterns[2].type'],
    ],
    [{ patterns: Array(MAX_PATTERNS + 1).fill({ type: 'A', pattern: 'a' }) }, ['patterns']],
    [
      withTerms([' \u200b', 7, 'a'.repeat(MAX_TERM_LENGTH + 1)]),
      ['terms[0].terms[0]', 'terms[0].terms[1]', 'terms[0].terms[2]'],
    ],
    [{ terms: Array(2).fill({ type: 'A', terms: Array(MAX_TERMS).fill('a') }) }, ['terms']],
    [withTerms(Array(6000).fill('a'.repeat(MAX_TERM_LENGTH))), ['terms']],
  ])('names each fault (%#)', (asked, paths) => {
    const { code, extensions } = refusalOf(() => checkPolicy(asked));
    expect([code, extensions.errors.map(({ path }) => path)]).toEqual(['invalid_request', paths]);
  });

  it.each(['', 'a*', '\\b', '^|a', '(', '(a)\\1', '(?=a)a', '(a{100}){100}'])('refuses the pattern %j', (pattern) => {
    expect(() => checkPolicy(withPattern(pattern))).toThrow('patterns[0].pattern');
  });
});

describe('an action', () => {
  it('masks nothing while the policy is off, not even what is known', () => {
    const text = 'ana@example.com [EMAIL_1]';
    expect(
      maskBy({ enabled: false, types: { EMAIL: 'block' } }, text, new Map([['[EMAIL_1]', 'ana@example.com']])),
    ).toBe(text);
  });

  it('allows a type, also where an earlier request masked it', () => {
    const previous = new Map([['[IP_1]', '192.0.2.7']]);
    expect(maskBy({ types: { IP: 'allow' } }, '192.0.2.7 ana@example.com', previous)).toBe('192.0.2.7 [EMAIL_1]');
  });

  it('masks a value inside an allowed one, but not a misreading of its digits', () => {
    expect(maskBy({ types: { EMAIL: 'allow' } }, '2125550142@example.com')).toBe('[PHONE_1]@example.com');
    expect(maskBy({ types: { CARD: 'allow' } }, 'phone 3782 822463 10005')).toBe('phone 3782 822463 10005');
    expect(maskBy({ types: { PHONE: 'block' } }, 'phone 3782 822463 10005')).toBe('phone [CARD_1]');
  });

  it('blocks with every blocked type of the call, even inside a longer value, and shows no value', () => {
    const masker = new Masker({ policy: checkPolicy({ types: { CARD: 'block', IP: 'block', IBAN: 'block' } }) });
    const refusal = refusalOf(() =>
      masker.mask({ message: '4111111111111111@example.com', params: new Map([['a', ['192.0.2.7']]]) }),
    );
    expect(refusal).toMatchObject({ code: 'dlp_blocked', extensions: { types: ['CARD', 'IP'] } });
    expect(refusal.message).not.toMatch(/\d/);
  });
});

it('reads national phone numbers by the regions', () => {
  expect(maskBy({}, 'Mia, 06 12 34 56 78, 13912345678')).toMatch(/\[PHONE_\d\]$/);
  expect(maskBy({ regions: ['FR'] }, 'Mia, 06 12 34 56 78, 13912345678')).toBe('Mia, [PHONE_1], 13912345678');
});

describe("an org's own", () => {
  it.each([
    ['EMP-\\d+', 'EMP-1, ＥＭＰ－２２ and emp-3', '[OWN_1], [OWN_2] and emp-3'],
    ['(?i)emp-\\d+', '🎉EMP-1', '🎉[OWN_1]'],
    ['a%20b', 'xa%20by', 'x[OWN_1]y'],
    ['^(a+)+$', `${'a'.repeat(50)}!`, `${'a'.repeat(50)}!`],
  ])('pattern %s reads %s', (pattern, text, expected) => expect(maskBy(withPattern(pattern), text)).toBe(expected));

  it('pattern refuses a text that it cannot get through', () => {
    const long = 'b'.repeat(REQUEST_LIMITS.searchSteps / MAX_PATTERN_SIZE + 1);
    expect(refusalOf(() => maskBy(withPattern(`a{${MAX_PATTERN_SIZE}}`), long)).code).toBe('too_large');
    expect(refusalOf(() => maskBy(withPattern('\\w+[!?]|a'), 'a'.repeat(200_000))).code).toBe('too_large');
  });

  it.each([
    [['Ann'], "ANN, Ann's, ann_1, Annual, Joann, Anné", "[OWN_1], [OWN_2]'s, [OWN_3]_1, Annual, Joann, Anné"],
    [['Big Ann', 'Ann'], 'aBig Ann, big\r\n  ann', 'aBig [OWN_1], [OWN_2]'],
    [['北极星', 'Acme'], '启动北极星计划和Ａｃ\u200bｍｅ合作', '启动[OWN_1]计划和[OWN_2]合作'],
    [['Café', 'Straße', 'Οδός', 'İzmir'], 'CAFE\u0301 STRASSE ΟΔΌΣ izmir.', '[OWN_1] [OWN_2] [OWN_3] [OWN_4].'],
    [['C++ (x)', 'a.b'], 'c++ (x) axb', '[OWN_1] axb'],
  ])('terms %j read %j', (terms, text, expected) => expect(maskBy(withTerms(terms), text)).toBe(expected));
});
