import { tokensOf } from '../context.js';
import type { Subject } from '../detector.js';
import { isQuantity } from '../digit-runs.js';
import type { Span } from '../finding.js';
import { matchAt } from '../match-at.js';
import { MEANINGS } from '../vocabulary.js';

/** A new word needs its mark in `DOCUMENT_MARKS`. */
const SSN_WORDS = String.raw`ssn(?!ame)|ss ?#|s\.s\.n|soc(?:ial|\.)?[-_ ]?sec(?:urity)?|social(?= is |:| #)|itin(?![a-z])|社保号|社会安全号`;
const DOCUMENT_WORDS = [
  'passport|passaporto|passeport|pasaporte|passaporte|reisepass|passnummer|паспорта?|护照|護照|パスポート|旅券|여권',
  String.raw`driv(?:er|ing)(?:'?s|s')?[-_ ]?(?:lic(?:en[cs]e)?|permit)|licen[cs]e[-_ ]?(?:num(?:ber)?|no(?![a-z])|nr|#)`,
  String.raw`(?:my|his|her) licen[cs]e(?= is |:|, (?:its|the|number))|dln?(?=[-_ ]?(?:n[ou]|#|:|=|is |[a-z]\d{6}|\d{7}))|d\.l\.|d/l(?![a-z])`,
  'patente|führerschein|permis de conduire|licencia de conducir|驾驶证|驾照|駕照|免許|운전면허',
  String.raw`(?:national|state|government|resident|tax(?:payer)?|citizen)[-_ ]?(?:id(?:entity|entification)?|insurance)(?![a-z])`,
  String.raw`id(?:entity)?[-_ ]?card|codice[-_ ]?fiscale|carta d'identit[àa]|personalausweis|身份证|身份證|身分證|证件号`,
];
const KEYWORD = new RegExp(`(${SSN_WORDS})|${DOCUMENT_WORDS.join('|')}`, 'gi');
const STARTS_WORD = /(?<![A-Za-z])|(?<=[a-z])[A-Z]|[^\0-~]/y;
const OTHER_LICENCE = /(?<=(?:software|product|business|export|trade|server|site|MIT|seat|premises)[-_ ]?)[Ll]icen/y;

const GROUP = String.raw`[A-Z]{0,4}\d[A-Z\d]{0,17}`;
/** Groups that each hold a digit, after the letters of a series. Only capitals go on after a space. */
const CANDIDATE = new RegExp(
  String.raw`(?<![A-Za-z\d])(?:(?!NO|NR|ID|IS|DL|SSN|US|UK)[A-Z]{1,3}[- ])?[A-Za-z]{0,7}\d[A-Za-z\d]{0,19}` +
    String.raw`(?:(?:-(?:\r?\n)?| (?=\w\w)| - |\.(?=\d\d))${GROUP}(?![a-z\d]|[/:]\d)){0,5}(?:(?<= \d\d \d\d) [A-D])?(?![A-Za-z\d])`,
  'g',
);
const NINE_DIGITS = /^\d(?:[-. \r\n]{0,3}\d){8}(?!\d)/;
const DATE_OR_SUM =
  /^(?:(?:19|20)\d\d(?:[-.]\d\d?[-.]\d\d?(?:T\d\d)?|-(?:19|20)?\d\d|(?:0[1-9]|1[0-2])[0-3]\d)|\d\d?[-.]\d\d?[-.](?:19|20)\d\d|\d+\.\d+(?:\.\d+)?|\d{1,3}(?:[ .]000)+|\d+0000|\d{1,4}x\d{1,4}\w*|\d+(?:px|dpi|[KkMm][Bb]?)|1[5-9]\d{8}(?:\d{3})?|(?:ISO|RFC|CVE|ICAO).*)$/;

/** How far after its word a number can start, and how many other words can stand between. */
const REACH = 64;
const MAX_WORDS = 7;
const MIN_DIGITS = 4;
const MIN_LENGTH = 6;
const MAX_LENGTH = 48;
/** The letters that make up for too few digits. */
const HAS_SERIES = /\d(?:[A-Za-z]|(?<=(?:[A-Za-z]|[A-Z][- ])\d))/;
/** They name other numbers elsewhere, but here belong to the document. */
const OWN_WORDS = /^(?:ids?|card|carta|serial|卡|编号|号码|號碼)$/;
/** What is handled about a document has numbers of its own. */
const OTHER_THINGS =
  /\b(?:application|appointment|fees?|office|form|flight|plate|key|line|pr|issued to)\b|^-[a-z]{3}(?!b)|申请|费/i;
const NEXT_IN_LIST = /^(?:, ?| and | or |, and | ?\/ ?|、|", ?")$/;
const LEADS_TO_WORD =
  /^(?: \(| - |,? (?:is|was|è) (?:(?:my|his|her|their|the|your|our|il|la|mio|mia|new|old|[A-Z]{2}|\w+'s) ){0,3}|是[我他她]?的?)$/;

function isNumber(written: string): boolean {
  const length = written.replace(/[^A-Za-z\d]/g, '').length;
  return (
    length >= MIN_LENGTH &&
    length <= 20 &&
    written.replace(/\D/g, '').length >= MIN_DIGITS &&
    !DATE_OR_SUM.test(written)
  );
}

function numberOf(
  text: string,
  { 0: written, index }: RegExpExecArray,
  offset: number,
  isSsn: boolean,
): Span | undefined {
  const length = isSsn ? NINE_DIGITS.exec(written)?.[0].length : isNumber(written) ? written.length : undefined;
  if (length === undefined) return undefined;
  const span = { start: offset + index, end: offset + index + length };
  const isPiece = text[span.start - 1] === '+' || /^[.,]\d{1,3}\b|^@/.test(text.slice(span.end, span.end + 5));
  return isPiece || isQuantity(text, span) ? undefined : span;
}

function keepsTheTie(gap: string): boolean {
  if (/[;!。}]|\w{5}\.\s|\n[^]*\n[^]*\n/.test(gap)) return false;
  const words = tokensOf(gap).map((word) => word.toLowerCase());
  const namesOther = (word: string) =>
    MEANINGS.has(word) && MEANINGS.get(word)?.topic !== 'IP' && !OWN_WORDS.test(word);
  return (
    words.filter((word) => /^[a-z]{2}/.test(word)).length <= MAX_WORDS &&
    !words.some(namesOther) &&
    !OTHER_THINGS.test(gap)
  );
}

function numbersAfter(text: string, from: number, isSsn: boolean): Span[] {
  const near = text.slice(from, from + REACH + MAX_LENGTH);
  const spans: Span[] = [];
  for (let match = matchAt(CANDIDATE, near, 0); match && match.index <= REACH; match = CANDIDATE.exec(near)) {
    const span = numberOf(text, match, from, isSsn);
    if (!span) continue;
    const gap = text.slice(spans.at(-1)?.end ?? from, span.start);
    if (!(spans.length > 0 ? NEXT_IN_LIST.test(gap) : keepsTheTie(gap))) break;
    spans.push(span);
  }
  return spans;
}

function numberBefore(text: string, to: number, isSsn: boolean): Span[] {
  const from = Math.max(0, to - REACH);
  CANDIDATE.lastIndex = 0;
  const last = Array.from(text.slice(from, to).matchAll(CANDIDATE)).at(-1);
  const span = last && numberOf(text, last, from, isSsn);
  return span && LEADS_TO_WORD.test(text.slice(span.end, to)) ? [span] : [];
}

function namedIn(text: string): Span[] {
  const spans: Span[] = [];
  for (let word = matchAt(KEYWORD, text, 0); word; word = KEYWORD.exec(text)) {
    if (!matchAt(STARTS_WORD, text, word.index) || matchAt(OTHER_LICENCE, text, word.index)) continue;
    const isSsn = word[1] !== undefined;
    spans.push(...numbersAfter(text, KEYWORD.lastIndex, isSsn), ...numberBefore(text, word.index, isSsn));
  }
  return spans;
}

/** Numbers that only a word or a key shows to be those of a passport, a licence or another identity document. */
export function namedDocumentsIn({ text, key, census }: Subject): Span[] {
  if (!census.mayNameDocument && key === '') return [];
  if (census.digits < MIN_DIGITS || (census.digits < MIN_LENGTH && !HAS_SERIES.test(text))) return [];
  if (key === '' || text.length > MAX_LENGTH) return namedIn(text);
  const label = `${key}: `;
  return namedIn(label + text)
    .map(({ start, end }) => ({ start: start - label.length, end: end - label.length }))
    .filter(({ start }) => start >= 0);
}
