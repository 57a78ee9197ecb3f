import { type Census, censusOf } from '../census.js';
import { cueAt } from '../context.js';
import type { Detector, Subject } from '../detector.js';
import { isQuantity } from '../quantities.js';
import { joined, type Span } from '../finding.js';
import { matchAt } from '../match-at.js';
import { isUnderIdKey } from '../surroundings.js';
import { namedDocumentsIn, namesDocument } from './named-documents.js';
import { MAX_NUMBER_LENGTH } from './named-numbers.js';
import { type Check, checkWith } from './national-id-kinds.js';
import { nationalIdsIn, namesNationalId } from './national-ids.js';

const SSN_DIGITS = 9;
const DIGIT = /\d/g;
const GAP = String.raw`(?:[ -]|[ -]?\r?\n[ >]{0,4})?`;
const SSN = String.raw`(?<![A-Za-z]|\d[-.])\d{3}(?:-(?:\r?\n)?\d\d-(?:\r?\n)?|\.\d\d\.|(?<!\d \d{3}) \d\d (?!\d{4} \d))\d{4}(?![A-Za-z]|[-.]\d)`;
/** A province, a district, a date of birth and four more. */
const RESIDENT_ID = String.raw`(?<!\d\.)[1-8]\d\d${GAP}\d{3}${GAP}(?:19|20)(?:${GAP}\d){9}${GAP}[\dXx]`;
const NUMERIC = new RegExp(String.raw`(?=\d{3})(?<!\d)(?:(${SSN})|${RESIDENT_ID})(?!\d)`, 'g');
/** Anchored on the first digit of the year. Where two people would share a code, letters replace the later digits. */
const CODICE_FISCALE = new RegExp(
  String.raw`\d[\dL-V][A-T\s-](?<=(?<![A-Z\d])(?:CF)?([A-Z]{3}${GAP}[A-Z]{3}${GAP}\d)[^]{2})(?:(?<=[A-EHLMPRST])|(?<![A-T])[\s>]{0,6}[A-EHLMPRST])` +
    String.raw`(?:${GAP}[\dL-V]){2}${GAP}[A-Z](?:${GAP}[\dL-V]){3}${GAP}[A-Z](?![A-Z\d])`,
  'gi',
);

const checkSsn = checkWith('us', 'ssn');
const checkResidentId = checkWith('cn', 'ric');
const checkCodiceFiscale = checkWith('it', 'codicefiscale');
const passes = (check: Check, written: string) => check(written.replace(/[^A-Za-z\d]/g, '').toUpperCase()) === 'valid';

/** An SSN has no check digit, so a label such as `order` outweighs its shape. */
function isSsn(subject: Subject, span: Span): boolean {
  const { text, label } = subject;
  if (!passes(checkSsn, text.slice(span.start, span.end)) || isQuantity(text, span)) return false;
  const before = text.slice(Math.max(0, span.start - 12), span.start);
  if (/(?:\b|_)id\W{0,4}$/i.test(before) || isUnderIdKey(subject, span)) return true;
  const cue = cueAt(text, span, label);
  return !(cue?.direct === true && !cue.vague && cue.topic !== 'IP') && !/[A-Z]-$/.test(before);
}

function numericIn(subject: Subject): Span[] {
  const spans: Span[] = [];
  for (
    let match = matchAt(NUMERIC, subject.text, subject.census.firstDigit);
    match;
    match = NUMERIC.exec(subject.text)
  ) {
    const span = { start: match.index, end: NUMERIC.lastIndex };
    if (match[1] === undefined ? passes(checkResidentId, match[0]) : isSsn(subject, span)) spans.push(span);
  }
  return spans;
}

function codiciFiscaliIn({ text, census }: Subject): Span[] {
  const spans: Span[] = [];
  for (let match = matchAt(CODICE_FISCALE, text, census.firstDigit); match; match = CODICE_FISCALE.exec(text)) {
    const span = { start: match.index + 1 - (match[1]?.length ?? 0), end: CODICE_FISCALE.lastIndex };
    if (passes(checkCodiceFiscale, text.slice(span.start, span.end))) spans.push(span);
  }
  return spans;
}

/** Whether one finding holds every digit of a text, as in `SSN: 536-90-4399`, so that no search can find more. */
const isAllFound = (text: string, [only, other]: Span[]) =>
  only !== undefined && !other && text.search(/\d/) >= only.start && !matchAt(DIGIT, text, only.end);

function namedIn(text: string, keyLength: number, census: Census): Span[] {
  const documents = census.mayNameDocument ? namedDocumentsIn(text) : [];
  if (!census.mayNameNationalId || isAllFound(text, documents)) return documents;
  return joined(documents, nationalIdsIn(text, keyLength));
}

/** The numbers that a word in the text names, or the key above a text that is short enough to be one. */
function namedByWordOrKey({ text, key, census }: Subject): Span[] {
  if (key === '' || text.length > MAX_NUMBER_LENGTH) return namedIn(text, 0, census);
  const label = `${key}: `;
  return namedIn(label + text, key.length, censusOf(label + text))
    .map(({ start, end }) => ({ start: start - label.length, end: end - label.length }))
    .filter(({ start }) => start >= 0);
}

/** Whether a key or a header names an identity document or a national id. */
export const namesGovId = (key: string) => namesDocument(`${key}: `) || namesNationalId(key);

export const govId: Detector = {
  type: 'GOV_ID',
  minDigits: 1,
  find(subject) {
    const { digits, hasSeries, mayHoldIdNumber } = subject.census;
    const numeric = digits >= SSN_DIGITS ? numericIn(subject) : [];
    const byForm = joined(numeric, hasSeries ? codiciFiscaliIn(subject) : []);
    return mayHoldIdNumber && !isAllFound(subject.text, byForm) ? joined(byForm, namedByWordOrKey(subject)) : byForm;
  },
};
