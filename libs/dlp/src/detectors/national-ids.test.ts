import { createRequire } from 'node:module';
import { personValidators } from 'stdnum';
import { describe, expect, it } from 'vitest';
import { scan } from '../scan.js';
import { profileOf } from '../text-profile.js';
import { NATIONAL_ID_KINDS } from './national-id-kinds.js';
import { NATIONAL_ID_NAMES } from './national-id-names.js';
import fc from 'fast-check';

/** Each text marks what must be found as an id, exactly, as «value». */
function findsExactly(texts: string[]): void {
  it.each(texts)('%j', (row) => {
    const text = row.replace(/[«»]/g, '');
    const marked = scan(text)
      .filter(({ type }) => type === 'GOV_ID')
      .reduceRight(
        (done, { start, end }) => `${done.slice(0, start)}«${done.slice(start, end)}»${done.slice(end)}`,
        text,
      );
    expect(marked).toBe(row);
  });
}

describe('a national id beside its name', () =>
  findsExactly([
    'Meine Steuer-ID lautet «86 095 742 719».',
    'Mi NIE es «Y4417028F» y mi DNI, «12345678-Z»',
    'my SIN is «046-454-286»',
    'Meu C.P.F. é «390.533.447-05», obrigado',
    'CPFs: «390.533.447-05», «216.957.050-09» and «39053344705»',
    '{"customerCpf": "«39053344705»", "bsn_number": «111222333»}',
    '<pesel>«44051401359»</pesel>',
    'NHS number «943 476 5919», seen today',
    '«943 476 5919» is her NHS number',
    'Mitt personnummer är «811228-9874»',
    'HKID «A123456(3)»',
    'NRIC «S1234567D», D/L «D4821937», S.S.N. «536904399»',
    'RUT «12.531.909-2»',
    'NI number: «AB 12 34 56 C»',
    'numéro de sécurité sociale : «2 95 10 99 126 111 93»',
    'Мой ИНН «500100732259»',
    '주민등록번호는 «971013-9019902»입니다',
    'The Aadhaar of my father, issued in May, is «2341 2341 2346»',
    // The check digit is wrong, but the name leaves no doubt.
    'burgerservicenummer «111222334»',
    `${'Some words. '.repeat(40)}PESEL «44051401359». ${'Some words. '.repeat(40)}«44051401359» (PESEL)`,
  ]));

describe('a number that is no national id', () =>
  findsExactly([
    '39053344705 and 46454286',
    'CPF 390.533.447-06',
    'sin(046454286) + run 125319092',
    'See RFC 7231 and RFC 9110',
    'The NHS spent 9434765919 GBP',
    'The CPF of order 39053344705 is missing',
    'v3.1.5rc1 2012-02-23',
    'driving licence: https://files.example.com/s/b8gx0hei6w91ko0',
    'cousin 046-454-286',
    'BSN 000000000',
    'DNI expires 2031-04-12',
  ]));

it('finds an id under a key that names it', () => {
  expect(scan('86095742719', 'kunde.steuer_id')).toEqual([{ type: 'GOV_ID', start: 0, end: 11 }]);
  expect(scan('86095742719', 'kunde.nummer')).toEqual([]);
});

it('knows every personal id of stdnum', () => {
  const require = createRequire(import.meta.url);
  const listed = Array.from(
    NATIONAL_ID_NAMES.matchAll(/^(\w+)\.(\w+):/gm),
    ([, country, id]) => require(`stdnum/lib/cjs/${country}/index.js`)[id].name,
  );
  const missing = Object.values(personValidators)
    .flat()
    .filter(({ name }) => !listed.includes(name));
  expect(missing.map(({ name }) => name)).toEqual([]);
  for (const { check } of NATIONAL_ID_KINDS) expect(check('1')).not.toBe('valid');
});

it('passes the prefilter for each way to write each name', () => {
  const forms = NATIONAL_ID_KINDS.flatMap(({ names }) => names).flatMap((name) => [
    name,
    name.toUpperCase(),
    name.toLowerCase().replace(/[ .-]/g, ''),
    `the${name.charAt(0).toUpperCase()}${name.slice(1)}`,
  ]);
  expect(forms.filter((form) => !profileOf(`${form}: 123456789`).mayNameNationalId)).toEqual([]);
  expect(profileOf('Since Monday, 123456789').mayNameNationalId).toBe(false);
});

it('has a verdict on any number, since a check that threw would fail the request', () => {
  const characters = (list: string) =>
    fc.string({ unit: fc.constantFrom(...list), minLength: 6, maxLength: 21, size: 'max' });
  const numbers = fc.oneof(characters('0123456789'), characters('00112345678901234567899AKLXZÑ&-+'));
  fc.assert(
    fc.property(numbers, (number) => {
      for (const { check } of NATIONAL_ID_KINDS) check(number);
    }),
    { numRuns: 300 },
  );
});
