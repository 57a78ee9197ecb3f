import type { Span } from '../finding.js';
import { exactlyOneOf, matchAt, raw, testAt } from '../regex.js';
import { hasSizeOfId, type NumberFormat, numbersNamedBy, staysOnTopic } from './named-numbers.js';

/** A new word here or in the next list also needs an entry in `DOCUMENT_PREFIXES`. */
const SSN_WORDS = raw`ssn(?!ame)|ss ?#|s\.s\.n|soc(?:ial|\.)?[-_ ]?sec(?:urity)?|social(?= is |:| #)|itin(?![a-z])|社保号|社会安全号`;
const DOCUMENT_WORDS = [
  'passport|passaporto|passeport|pasaporte|passaporte|reisepass|passnummer|паспорта?|护照|護照|パスポート|旅券|여권',
  raw`driv(?:er|ing)(?:'?s|s')?[-_ ]?(?:lic(?:en[cs]e)?|permit)|licen[cs]e[-_ ]?(?:num(?:ber)?|no(?![a-z])|nr|#)`,
  raw`(?:my|his|her) licen[cs]e(?= is |:|, (?:its|the|number))|dln?(?=[-_ ]?(?:n[ou]|#|:|=|is |[a-z]\d{6}|\d{7}))|d\.l\.|d/l(?![a-z])`,
  'patente|führerschein|permis de conduire|licencia de conducir|驾驶证|驾照|駕照|免許|운전면허',
  raw`(?:national|state|government|resident|tax(?:payer)?|citizen)[-_ ]?(?:id(?:entity|entification)?|insurance)(?![a-z])`,
  raw`id(?:entity)?[-_ ]?card|codice[-_ ]?fiscale|carta d'identit[àa]|personalausweis|nric(?![a-z])|マイナンバー|個人番号|身份证|身份證|身分證|证件号`,
];
const KEYWORD = new RegExp(`(${SSN_WORDS})|${DOCUMENT_WORDS.join('|')}`, 'gi');
const STARTS_WORD = /(?<![A-Za-z])|(?<=[a-z])[A-Z]|[^\0-~]/y;
const OTHER_LICENCE = /(?<=(?:software|product|business|export|trade|server|site|MIT|seat|premises)[-_ ]?)[Ll]icen/y;

/** Matches the letters before a number, as in `AB 1234567`, but not a label such as `NO`. */
const SERIES = raw`(?!NO|NR|ID|IS|DL|SSN|US|UK)[A-Z]{1,3}[- ]`;
const FIRST_GROUP = raw`[A-Za-z]{0,7}\d[A-Za-z\d]{0,19}`;
const GAP = raw`(?:-(?:\r?\n)?| (?=\w\w)| - |\.(?=\d\d))`;
/** A later group has a digit and no small letter, and does not start a date or a time. */
const LATER_GROUP = raw`[A-Z]{0,4}\d[A-Z\d]{0,17}(?![a-z\d]|[/:]\d)`;
/** The last letter of a British National Insurance number, `QQ 12 34 56 C`. */
const SUFFIX = raw`(?<= \d\d \d\d) [A-D]`;
const CANDIDATE = new RegExp(
  raw`(?<![A-Za-z\d])(?:${SERIES})?${FIRST_GROUP}(?:${GAP}${LATER_GROUP}){0,5}(?:${SUFFIX})?(?![A-Za-z\d])`,
  'g',
);
const NINE_DIGITS = /^\d(?:[-. \r\n]{0,3}\d){8}(?!\d)/;

const YEAR = raw`(?:19|20)\d\d`;
const OTHER_NUMBER = exactlyOneOf([
  raw`${YEAR}[-.]\d\d?[-.]\d\d?(?:T\d\d)?|\d\d?[-.]\d\d?[-.]${YEAR}`, // a date
  raw`${YEAR}(?:0[1-9]|1[0-2])[0-3]\d`, // a date without separators
  raw`${YEAR}-(?:19|20)?\d\d`, // a range of years
  raw`1[5-9]\d{8}(?:\d{3})?`, // seconds or milliseconds since 1970
  raw`\d+\.\d+(?:\.\d+)?`, // a decimal or a version
  raw`\d{1,3}(?:[ .]000)+|\d+0000`, // a round sum
  raw`\d{1,4}x\d{1,4}\w*|\d+(?:px|dpi|[KkMm][Bb]?)`, // the size of a photo
  '(?:ISO|RFC|CVE|ICAO).*', // a standard
]);

const isDocumentNumber = (written: string) =>
  hasSizeOfId(written.replace(/[^A-Za-z\d]/g, '')) && !OTHER_NUMBER.test(written);

const DOCUMENT: NumberFormat = {
  candidate: CANDIDATE,
  numberIn: (written) => (isDocumentNumber(written) ? { start: 0, end: written.length } : undefined),
  allowsGap: staysOnTopic,
};

const SSN: NumberFormat = {
  ...DOCUMENT,
  numberIn(written) {
    const digits = NINE_DIGITS.exec(written)?.[0];
    return digits === undefined ? undefined : { start: 0, end: digits.length };
  },
};

function wordsIn(text: string): (Span & { format: NumberFormat })[] {
  const words = [];
  for (let word = matchAt(KEYWORD, text, 0); word; word = KEYWORD.exec(text)) {
    if (!testAt(STARTS_WORD, text, word.index) || matchAt(OTHER_LICENCE, text, word.index)) continue;
    words.push({ start: word.index, end: KEYWORD.lastIndex, format: word[1] === undefined ? DOCUMENT : SSN });
  }
  return words;
}

export const namesDocument = (text: string) => wordsIn(text).length > 0;

/** Finds numbers with no checksum that a word such as `passport` or `licence` identifies. */
export const namedDocumentsIn = (text: string): Span[] =>
  wordsIn(text).flatMap((word) => numbersNamedBy(text, word, word.format));
