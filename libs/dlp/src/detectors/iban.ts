import { countrySpecs } from 'ibantools';
import type { Detector } from '../detector.js';
import type { Span } from '../finding.js';

/** Even an IBAN whose account number has letters in it has this many. */
const MIN_DIGITS = 10;
/** Anchored on the check digits, because letters are everywhere. */
const OPENING = /\d\d(?<!\d{3})(?<=(?:[^A-Za-z\d]|^|iban|IBAN|[a-z]{3}(?=[A-Z]{2}))(([A-Za-z]{2})[ -]?\d\d))/g;
const SEPARATOR = String.raw`(?:[-.+_\t]| {1,2}|[ -]?\r?\n[ >]{0,4})`;
const SEPARATORS = /[^A-Za-z\d]/g;

/** What follows the check digits in one country. */
interface Account {
  /** As it is written. Its length is fixed, so that a word after it is never taken in. */
  written: RegExp;
  /** In capitals and without separators. */
  compact: RegExp;
}

const ACCOUNTS = new Map<string, Account>();
for (const [country, { chars, bban_regexp: format }] of Object.entries(countrySpecs)) {
  if (!chars) continue;
  const written = new RegExp(String.raw`(?:${SEPARATOR}?[A-Za-z\d]){${chars - 4}}`, 'y');
  ACCOUNTS.set(country, { written, compact: new RegExp(format ?? '') });
}

/**
 * ISO 7064: with its first four characters moved to the end, and its letters read as 10 to 35, an
 * IBAN leaves 1 when divided by 97. That rules out chance, so a wrong national check digit is forgiven.
 */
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
  find({ text, census }) {
    const spans: Span[] = [];
    OPENING.lastIndex = census.firstDigit;
    for (let match = OPENING.exec(text); match; match = OPENING.exec(text)) {
      const account = ACCOUNTS.get(match[2]?.toUpperCase() ?? '');
      if (account === undefined) continue;
      account.written.lastIndex = OPENING.lastIndex;
      if (!account.written.test(text)) continue;
      const span = { start: OPENING.lastIndex - (match[1]?.length ?? 0), end: account.written.lastIndex };
      const compact = text.slice(span.start, span.end).replace(SEPARATORS, '').toUpperCase();
      if (hasRightChecksum(compact) && account.compact.test(compact.slice(4))) spans.push(span);
    }
    return spans;
  },
};
