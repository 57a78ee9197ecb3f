import { countrySpecs, validateIBAN, ValidationErrorsIBAN } from 'ibantools';
import type { Detector } from '../detector.js';
import type { Span } from '../finding.js';

/** Even an account number made mostly of letters has this many. */
const MIN_DIGITS = 4;
/** Anchored on the check digits, because letters are everywhere. */
const OPENING = /\d\d(?<!\d{3})(?<=(?:[^A-Za-z\d]|^|iban|IBAN|[a-z]{3}(?=[A-Z]{2}))(([A-Za-z]{2})[ -]?\d\d))/g;
const SEPARATOR = String.raw`(?:[-.+_\t]| {1,2}|[ -]?\r?\n[ >]{0,4})`;
const SEPARATORS = /[^A-Za-z\d]/g;

/** By country: the rest of an IBAN, whose length is fixed, so that a word after it is never taken in. */
const BODIES = new Map(
  Object.entries(countrySpecs).flatMap(([country, { chars }]) =>
    chars ? [[country, new RegExp(String.raw`(?:${SEPARATOR}?[A-Za-z\d]){${chars - 4}}`, 'y')] as const] : [],
  ),
);

/** A wrong national check digit is forgiven: the IBAN's own checksum already rules out chance. */
const isIban = (compact: string) =>
  validateIBAN(compact).errorCodes.every((code) => code === ValidationErrorsIBAN.WrongAccountBankBranchChecksum);

export const iban: Detector = {
  type: 'IBAN',
  find({ text, census }) {
    if (census.digits < MIN_DIGITS) return [];
    const spans: Span[] = [];
    OPENING.lastIndex = census.firstDigit;
    for (let match = OPENING.exec(text); match; match = OPENING.exec(text)) {
      const [, opening = '', country = ''] = match;
      const body = BODIES.get(country.toUpperCase());
      if (body === undefined) continue;
      body.lastIndex = OPENING.lastIndex;
      if (!body.test(text)) continue;
      const span = { start: OPENING.lastIndex - opening.length, end: body.lastIndex };
      if (isIban(text.slice(span.start, span.end).replace(SEPARATORS, '').toUpperCase())) spans.push(span);
    }
    return spans;
  },
};
