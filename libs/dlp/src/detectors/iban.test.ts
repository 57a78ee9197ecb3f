import fc from 'fast-check';
import { validateIBAN, ValidationErrorsIBAN } from 'ibantools';
import { describe, expect, it } from 'vitest';
import { table } from '../../../../test/support/marked-rows.js';
import { scan } from '../scan.js';

describe('IBAN', () =>
  table('IBAN', [
    '«DE89370400440532013000»',
    '«de89 3704 0044 0532 0130 00» bitte',
    '«BE68 5390 0754 7034» NAME MIA',
    '«NO93 8601 11 17947», «MT84 MALT 0110 0001 2345 MTLC AST0 01S»',
    '«IT 60 X 05428 11101 000000123456»',
    '«GB82-WEST-1234-5698-7654-32»',
    '«FR14 2004 1010 0505\n0001 3M02 606»',
    'IBAN«NL91ABNA0417164300»',
    'payee_«NL91ABNA0417164300»_2025',
    '汇到«ＮＬ９１ＡＢＮＡ０４１７１６４３００»即可',
    'to=«NL91%20ABNA%200417%201643%2000»&x',
    'DE88370400440532013000',
    'XX89370400440532013000',
    'it is at 10 or so in the morning, as of 12 May',
  ]));

const EXAMPLES = ['DE89370400440532013000', 'MT84MALT011000012345MTLCAST001S', 'NO9386011117947'];
const isForgiven = (code) => code === ValidationErrorsIBAN.WrongAccountBankBranchChecksum;

it('finds an IBAN with any check digits exactly where ibantools accepts it', () => {
  fc.assert(
    fc.property(fc.constantFrom(...EXAMPLES), fc.constantFrom(...'0179AZ'), (example, last) => {
      for (let check = 2; check <= 98; check++) {
        const iban = example.slice(0, 2) + String(check).padStart(2, '0') + example.slice(4, -1) + last;
        const isFound = scan(iban).some(({ type }) => type === 'IBAN');
        expect(isFound, iban).toBe(validateIBAN(iban).errorCodes.every(isForgiven));
      }
    }),
    { numRuns: 30, seed: 1 },
  );
});
