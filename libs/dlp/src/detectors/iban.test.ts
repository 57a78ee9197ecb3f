import fc from 'fast-check';
import { validateIBAN, ValidationErrorsIBAN } from 'ibantools';
import { expect, it } from 'vitest';
import { scan } from '../scan.js';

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
