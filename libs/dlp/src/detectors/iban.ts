import { countrySpecs } from 'ibantools';
import type { Detector } from '../detector.js';
import type { Span } from '../finding.js';
import { matchAt, testAt } from '../regex.js';

/** Every IBAN has this many digits, even if its account number contains letters. */
const MIN_DIGITS = 10;
/** Matches a country and check digits, as in `DE89`. It starts at the digits, which are rarer. */
const OPENING = /\d\d(?<!\d{3})(?<=(?:[^A-Za-z\d]|^|iban|IBAN|[a-z]{3}(?=[A-Z]{2}))(([A-Za-z]{2})[ -]?\d\d))/g;
const SEPARATOR = String.raw`(?:[-.+_\t]| {1,2}|[ -]?\r?\n[ >]{0,4})`;
const SEPARATORS = /[^A-Za-z\d]/g;

/** The format of the account number that follows the check digits in one country. */
interface Account {
  /** Matches the account with separators. Its length is fixed, so the next word is left out. */
  written: RegExp;
  /** Matches the account in capitals and without separators. */
  compact: RegExp;
}

const ACCOUNTS = new Map<string, Account>();
for (const [country, { chars, bban_regexp: format }] of Object.entries(countrySpecs)) {
  if (!chars) continue;
  const written = new RegExp(String.raw`(?:${SEPARATOR}?[A-Za-z\d]){${chars - 4}}`, 'y');
  ACCOUNTS.set(country, { written, compact: new RegExp(format ?? '') });
}

/** Checks the ISO 7064 mod-97 checksum. It is strong enough that national digits go unchecked. */
function hasRightChecksum(compact: string): boolean {
  let remainder = 0;
  for (let place = 0; place < compact.length; place++) {
    const code = compact.charCodeAt((place + 4) % compact.length);
    remainder = (code < 65 ? 10 * remainder + code - 48 : 100 * remainder + code - 55) % 97;
  }
  return remainder === 1;
}

export const iban: Detector = {
  type: 'IBAN',
  minDigits: MIN_DIGITS,
  find({ text, profile }) {
    const spans: Span[] = [];
    for (let match = matchAt(OPENING, text, profile.firstDigit); match; match = OPENING.exec(text)) {
      const account = ACCOUNTS.get(match[2]?.toUpperCase() ?? '');
      if (account === undefined || !testAt(account.written, text, OPENING.lastIndex)) continue;
      const span = { start: OPENING.lastIndex - (match[1]?.length ?? 0), end: account.written.lastIndex };
      const compact = text.slice(span.start, span.end).replace(SEPARATORS, '').toUpperCase();
      if (hasRightChecksum(compact) && account.compact.test(compact.slice(4))) spans.push(span);
    }
    return spans;
  },
};
