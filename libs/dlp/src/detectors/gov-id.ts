// Detects government ids. US SSNs, Chinese resident ids and Italian tax codes are recognized by
// their format. Every other id needs a word or a key that names it, such as `passport` or `CPF`.
import { cueAt } from '../context.js';
import type { Detector, ScanTarget } from '../detector.js';
import { concatSpans, type Span } from '../finding.js';
import { matchAt, raw, testAt } from '../regex.js';
import { isQuantity, isUnderIdKey } from '../surroundings.js';
import { type TextProfile, profileOf } from '../text-profile.js';
import { namedDocumentsIn, namesDocument } from './named-documents.js';
import { MAX_NUMBER_LENGTH } from './named-numbers.js';
import { type Check, checkWith } from './national-id-kinds.js';
import { namesNationalId, nationalIdsIn } from './national-ids.js';

const SSN_DIGITS = 9;
const DIGIT = /\d/g;
const GAP = raw`(?:[ -]|[ -]?\r?\n[ >]{0,4})?`;
const SSN = raw`(?<![A-Za-z]|\d[-.])\d{3}(?:-(?:\r?\n)?\d\d-(?:\r?\n)?|\.\d\d\.|(?<!\d \d{3}) \d\d (?!\d{4} \d))\d{4}(?![A-Za-z]|[-.]\d)`;
/** A Chinese resident id has a province, a district, a date of birth and four more characters. */
const RESIDENT_ID = raw`(?<!\d\.)[1-8]\d\d${GAP}\d{3}${GAP}(?:19|20)(?:${GAP}\d){9}${GAP}[\dXx]`;
const NUMERIC = new RegExp(raw`(?=\d{3})(?<!\d)(?:(${SSN})|${RESIDENT_ID})(?!\d)`, 'g');
/** The search starts at the birth year of an Italian tax code. Letters may replace its digits. */
const CODICE_FISCALE = new RegExp(
  raw`\d[\dL-V][A-T\s-](?<=(?<![A-Z\d])(?:CF)?([A-Z]{3}${GAP}[A-Z]{3}${GAP}\d)[^]{2})(?:(?<=[A-EHLMPRST])|(?<![A-T])[\s>]{0,6}[A-EHLMPRST])` +
    raw`(?:${GAP}[\dL-V]){2}${GAP}[A-Z](?:${GAP}[\dL-V]){3}${GAP}[A-Z](?![A-Z\d])`,
  'gi',
);

const checkSsn = checkWith('us', 'ssn');
const checkResidentId = checkWith('cn', 'ric');
const checkCodiceFiscale = checkWith('it', 'codicefiscale');
const passes = (check: Check, written: string) => check(written.replace(/[^A-Za-z\d]/g, '').toUpperCase()) === 'valid';

/** An SSN has no check digit, so a label such as `order` outweighs its shape. */
function isSsn(target: ScanTarget, span: Span): boolean {
  const { text, label } = target;
  if (!passes(checkSsn, text.slice(span.start, span.end)) || isQuantity(text, span)) return false;
  const before = text.slice(Math.max(0, span.start - 12), span.start);
  if (/(?:\b|_)id\W{0,4}$/i.test(before) || isUnderIdKey(target, span)) return true;
  const cue = cueAt(text, span, label);
  return !(cue?.direct === true && !cue.vague && cue.topic !== 'IP') && !/[A-Z]-$/.test(before);
}

/** Finds US SSNs and Chinese resident ids. */
function numericIn(target: ScanTarget): Span[] {
  const spans: Span[] = [];
  for (let match = matchAt(NUMERIC, target.text, target.profile.firstDigit); match; match = NUMERIC.exec(target.text)) {
    const span = { start: match.index, end: NUMERIC.lastIndex };
    if (match[1] === undefined ? passes(checkResidentId, match[0]) : isSsn(target, span)) spans.push(span);
  }
  return spans;
}

function codiciFiscaliIn({ text, profile }: ScanTarget): Span[] {
  const spans: Span[] = [];
  for (let match = matchAt(CODICE_FISCALE, text, profile.firstDigit); match; match = CODICE_FISCALE.exec(text)) {
    const span = { start: match.index + 1 - (match[1]?.length ?? 0), end: CODICE_FISCALE.lastIndex };
    if (passes(checkCodiceFiscale, text.slice(span.start, span.end))) spans.push(span);
  }
  return spans;
}

/** Whether one finding covers every digit of a text, so that further searches can be skipped. */
const isAllFound = (text: string, [only, other]: Span[]) =>
  only !== undefined && !other && text.search(/\d/) >= only.start && !testAt(DIGIT, text, only.end);

function namedIn(text: string, keyLength: number, profile: TextProfile): Span[] {
  const documents = profile.mayNameDocument ? namedDocumentsIn(text) : [];
  if (!profile.mayNameNationalId || isAllFound(text, documents)) return documents;
  return concatSpans(documents, nationalIdsIn(text, keyLength));
}

/** Finds ids that a word names. A short text is read with its key, as `passport: X1234567`. */
function namedByWordOrKey({ text, key, profile }: ScanTarget): Span[] {
  if (key === '' || text.length > MAX_NUMBER_LENGTH) return namedIn(text, 0, profile);
  const label = `${key}: `;
  return namedIn(label + text, key.length, profileOf(label + text))
    .map(({ start, end }) => ({ start: start - label.length, end: end - label.length }))
    .filter(({ start }) => start >= 0);
}

/** Whether a key or a header names an identity document or a national id. */
export const namesGovId = (key: string) => namesDocument(`${key}: `) || namesNationalId(key);

export const govId: Detector = {
  type: 'GOV_ID',
  minDigits: 1,
  find(target) {
    const { digits, mixesLetters, mayHoldIdNumber } = target.profile;
    const numeric = digits >= SSN_DIGITS ? numericIn(target) : [];
    const byForm = concatSpans(numeric, mixesLetters ? codiciFiscaliIn(target) : []);
    return mayHoldIdNumber && !isAllFound(target.text, byForm) ? concatSpans(byForm, namedByWordOrKey(target)) : byForm;
  },
};
