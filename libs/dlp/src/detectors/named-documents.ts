import type { Span } from '../finding.js';
import { matchAt } from '../match-at.js';
import { hasSizeOfId, type NumberForm, numbersNamedBy, staysOnSubject } from './named-numbers.js';

/** A new word needs its mark in `DOCUMENT_MARKS`. */
const SSN_WORDS = String.raw`ssn(?!ame)|ss ?#|s\.s\.n|soc(?:ial|\.)?[-_ ]?sec(?:urity)?|social(?= is |:| #)|itin(?![a-z])|社保号|社会安全号`;
const DOCUMENT_WORDS = [
  'passport|passaporto|passeport|pasaporte|passaporte|reisepass|passnummer|паспорта?|护照|護照|パスポート|旅券|여권',
  String.raw`driv(?:er|ing)(?:'?s|s')?[-_ ]?(?:lic(?:en[cs]e)?|permit)|licen[cs]e[-_ ]?(?:num(?:ber)?|no(?![a-z])|nr|#)`,
  String.raw`(?:my|his|her) licen[cs]e(?= is |:|, (?:its|the|number))|dln?(?=[-_ ]?(?:n[ou]|#|:|=|is |[a-z]\d{6}|\d{7}))|d\.l\.|d/l(?![a-z])`,
  'patente|führerschein|permis de conduire|licencia de conducir|驾驶证|驾照|駕照|免許|운전면허',
  String.raw`(?:national|state|government|resident|tax(?:payer)?|citizen)[-_ ]?(?:id(?:entity|entification)?|insurance)(?![a-z])`,
  String.raw`id(?:entity)?[-_ ]?card|codice[-_ ]?fiscale|carta d'identit[àa]|personalausweis|nric(?![a-z])|マイナンバー|個人番号|身份证|身份證|身分證|证件号`,
];
const KEYWORD = new RegExp(`(${SSN_WORDS})|${DOCUMENT_WORDS.join('|')}`, 'gi');
const STARTS_WORD = /(?<![A-Za-z])|(?<=[a-z])[A-Z]|[^\0-~]/y;
const OTHER_LICENCE = /(?<=(?:software|product|business|export|trade|server|site|MIT|seat|premises)[-_ ]?)[Ll]icen/y;

/** The letters of a series, as in `AB 1234567`, unless they are a label. */
const SERIES = String.raw`(?!NO|NR|ID|IS|DL|SSN|US|UK)[A-Z]{1,3}[- ]`;
const FIRST_GROUP = String.raw`[A-Za-z]{0,7}\d[A-Za-z\d]{0,19}`;
const JOINT = String.raw`(?:-(?:\r?\n)?| (?=\w\w)| - |\.(?=\d\d))`;
/** It holds a digit and no small letter, and starts no date or time. */
const LATER_GROUP = String.raw`[A-Z]{0,4}\d[A-Z\d]{0,17}(?![a-z\d]|[/:]\d)`;
/** The last letter of a British National Insurance number, `QQ 12 34 56 C`. */
const SUFFIX = String.raw`(?<= \d\d \d\d) [A-D]`;
const CANDIDATE = new RegExp(
  String.raw`(?<![A-Za-z\d])(?:${SERIES})?${FIRST_GROUP}(?:${JOINT}${LATER_GROUP}){0,5}(?:${SUFFIX})?(?![A-Za-z\d])`,
  'g',
);
const NINE_DIGITS = /^\d(?:[-. \r\n]{0,3}\d){8}(?!\d)/;

const YEAR = String.raw`(?:19|20)\d\d`;
const OTHER_NUMBER = new RegExp(
  `^(?:${[
    String.raw`${YEAR}[-.]\d\d?[-.]\d\d?(?:T\d\d)?|\d\d?[-.]\d\d?[-.]${YEAR}`, // a date
    String.raw`${YEAR}(?:0[1-9]|1[0-2])[0-3]\d`, // a date without separators
    String.raw`${YEAR}-(?:19|20)?\d\d`, // a range of years
    String.raw`1[5-9]\d{8}(?:\d{3})?`, // seconds or milliseconds since 1970
    String.raw`\d+\.\d+(?:\.\d+)?`, // a decimal or a version
    String.raw`\d{1,3}(?:[ .]000)+|\d+0000`, // a round sum
    String.raw`\d{1,4}x\d{1,4}\w*|\d+(?:px|dpi|[KkMm][Bb]?)`, // the size of a photo
    '(?:ISO|RFC|CVE|ICAO).*', // a standard
  ].join('|')})$`,
);

const isDocumentNumber = (written: string) =>
  hasSizeOfId(written.replace(/[^A-Za-z\d]/g, '')) && !OTHER_NUMBER.test(written);

const DOCUMENT: NumberForm = {
  candidate: CANDIDATE,
  numberIn: (written) => (isDocumentNumber(written) ? { start: 0, end: written.length } : undefined),
  keepsTheTie: staysOnSubject,
};

const SSN: NumberForm = {
  ...DOCUMENT,
  numberIn(written) {
    const digits = NINE_DIGITS.exec(written)?.[0];
    return digits === undefined ? undefined : { start: 0, end: digits.length };
  },
};

function wordsIn(text: string): (Span & { form: NumberForm })[] {
  const words = [];
  for (let word = matchAt(KEYWORD, text, 0); word; word = KEYWORD.exec(text)) {
    if (!matchAt(STARTS_WORD, text, word.index) || matchAt(OTHER_LICENCE, text, word.index)) continue;
    words.push({ start: word.index, end: KEYWORD.lastIndex, form: word[1] === undefined ? DOCUMENT : SSN });
  }
  return words;
}

export const namesDocument = (text: string) => wordsIn(text).length > 0;

/** Numbers with no checksum, which only a word shows to be those of a passport, a licence or another document. */
export const namedDocumentsIn = (text: string): Span[] =>
  wordsIn(text).flatMap((word) => numbersNamedBy(text, word, word.form));
