import fc from 'fast-check';
import { getCountries, getExampleNumber, isValidPhoneNumber } from 'libphonenumber-js/max';
import examples from 'libphonenumber-js/mobile/examples';
import { expect, it } from 'vitest';
import { internationalFit, isNational } from './numbering-plans.js';

it("knows every country's example number", () => {
  const numbers = getCountries().map((country) => getExampleNumber(country, examples).number);
  expect(numbers.filter((number) => internationalFit(number.slice(1)) !== 'assigned')).toEqual([]);
});

it.each(['GB', 'CN', 'IT', 'DE', 'FR', 'IN', 'JP', 'RU', 'BR', 'ES', 'AU'])(
  'knows the national form that the library writes in %s',
  (country) => {
    const example = getExampleNumber(country, examples);
    const groups = example.formatNational().match(/\d+/g);
    const fits = (firstGroupLength) => isNational(example.countryCallingCode, groups.join(''), firstGroupLength);
    expect([fits(groups[0].length), fits(groups.join('').length - 1)]).toEqual([true, false]);
  },
);

it('agrees with the library on which numbers are in use', () => {
  const rest = fc.stringMatching(/^[2-9]\d{9}$/);
  fc.assert(
    fc.property(fc.constantFrom('1', '39', '86', '91'), rest, (code, rest) => {
      expect(internationalFit(code + rest) === 'assigned').toBe(isValidPhoneNumber(`+${code}${rest}`));
    }),
    { numRuns: 500 },
  );
});
