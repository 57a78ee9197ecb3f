import { createRequire } from 'node:module';
import type { Validator } from 'stdnum';
import { NATIONAL_ID_NAMES } from './national-id-names.js';

/** Checks one kind of id. `mistyped` is a number of the right form whose check digit is wrong. */
export type Check = (number: string) => 'valid' | 'mistyped' | 'invalid';

export interface NationalIdKind {
  names: string[];
  check: Check;
}

const require = createRequire(import.meta.url);

/** A country's rules are loaded when a number is first checked against them. */
export function checkWith(country: string, id: string): Check {
  let validator: Validator | undefined;
  return (number) => {
    validator ??= (require(`stdnum/lib/cjs/${country}/index.js`) as Record<string, Validator>)[id];
    if (!validator) throw new Error(`stdnum has no rules for ${country}.${id}`);
    // `stdnum` creates an Error for each invalid number, and its stack would be most of the cost.
    const { stackTraceLimit } = Error;
    Error.stackTraceLimit = 0;
    try {
      const { isValid, error } = validator.validate(number);
      return isValid ? 'valid' : error.name === 'InvalidChecksum' ? 'mistyped' : 'invalid';
    } finally {
      Error.stackTraceLimit = stackTraceLimit;
    }
  };
}

/** An NHS number has ten digits, whose sum under the weights 10 to 1 is a multiple of 11. */
const checkNhsNumber: Check = (number) => {
  if (!/^\d{10}$/.test(number)) return 'invalid';
  const sum = Array.from(number, Number).reduce((total, digit, index) => total + digit * (10 - index), 0);
  return sum % 11 === 0 ? 'valid' : 'mistyped';
};

/** The country ends where one of these words starts, as in `Canadian Social Insurance Number`. */
const KIND = /\b(?:National|Personal|Social|Tax|Identi|Citizen|Unique|Resident|Birth|Pension|Foreign|Income|Physical)/;

/** Shortens `Estonian Personal ID Number` to `Personal ID`, `Estonian ID` and the like. */
function formsOf(englishName: string): string[] {
  const country = englishName.slice(0, Math.max(0, englishName.search(KIND)));
  const kind = englishName.slice(country.length);
  const kinds = [kind, kind.replace(/Identi\w+/, 'ID')].filter((it) => !/^ID (?:Number|Code)/.test(it));
  const shortened = kinds.map((it) => it.replace(/(?<= \w+) Number$/, ''));
  return [englishName, ...kinds, ...shortened, ...(country === '' ? [] : [`${country}ID`])];
}

function kindOf(entry: string): NationalIdKind {
  const [path = '', englishName = '', ...otherNames] = entry.split(/[:,]\s+/);
  const [country = '', id = ''] = path.split('.');
  return { names: [...formsOf(englishName), ...otherNames], check: checkWith(country, id) };
}

/** Every kind of personal id that can be checked, with the words that name it. */
export const NATIONAL_ID_KINDS: NationalIdKind[] = [
  { names: ['NHS', 'NHS number', 'National Health Service', 'CHI number'], check: checkNhsNumber },
  ...NATIONAL_ID_NAMES.trim()
    .split(/\n(?! )/)
    .map(kindOf),
];
