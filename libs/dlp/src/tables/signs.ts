// The first signs of a table, which cheap searches can see. Most texts show none, and are never split into cells.

import type { Delimiter } from './lines.js';

/** How a line shows a delimiter. Where it has several, the earlier one is tried first. */
export interface Sign {
  delimiter: Delimiter;
  written: string;
}

const SIGNS: Sign[] = [
  { delimiter: 'tab', written: '\t' },
  { delimiter: 'pipe', written: '|' },
  { delimiter: 'pipe', written: '│' },
  { delimiter: 'semicolon', written: ';' },
  { delimiter: 'comma', written: ',' },
  { delimiter: 'spaces', written: '  ' },
];

/** The line must be trimmed, since a tab or a gap at its start only indents it. */
export const signsIn = (line: string) => SIGNS.filter(({ written }) => line.includes(written));

/** No name follows the delimiter, or the pairs of JSON do, or three signs of a value or of code. */
const NO_NAMES = /^.\s*$|":|=>|^(?:[^@={}]*[@={}]){3}/;
/** A sign of code or of a value, a comma before `and` or at the end of the line, or five words in a row. */
const NO_SHORT_NAMES = /[<>*;:`\\[\]@={}]|\d{5}|,(?: and | or | but |$)| \w+ \w+ \w+ \w+ \w/;
/** The tabs and gaps in a line of a block comment only lay out its text. */
const IN_COMMENT = /^\*\s/;

/**
 * Whether a line with no rule below it can be a header, by what follows its first delimiter and its lead-in.
 * Prose and code have spaces after their commas and between their words, so such a line must have short, plain names.
 */
export function mayBeHeader(line: string, { delimiter, written }: Sign): boolean {
  if ((delimiter === 'tab' || delimiter === 'spaces') && IN_COMMENT.test(line)) return false;
  const afterLeadIn = line.indexOf(written, line.lastIndexOf(': '));
  const names = line.slice(afterLeadIn >= 0 ? afterLeadIn : line.indexOf(written));
  if (NO_NAMES.test(names)) return false;
  const isLoose = delimiter === 'spaces' || (names[1] === ' ' && (delimiter === 'comma' || delimiter === 'semicolon'));
  if (isLoose && line.startsWith(written)) return false;
  return !isLoose || !NO_SHORT_NAMES.test(delimiter === 'semicolon' ? names.replaceAll(';', ',') : names);
}

const MAX_LONE_NAME = 64;
const LONE_NAME = /^\s*"?[\p{L}\d_#.-]+(?: [\p{L}\d_#.-]+){0,3}"?\s*$/u;

/** The header of a table with one column has a few words, perhaps after a lead-in. */
export function isLoneName(line: string): boolean {
  const name = line.slice(line.lastIndexOf(': ') + 1);
  return name.length <= MAX_LONE_NAME && LONE_NAME.test(name);
}

/** With no delimiter to go by, a row is one word with a digit in it, or groups of digits and capitals. */
const LONE_CELL = String.raw`(?=[^\d\r\n]{0,64}\d)(?:[^\s,;]{1,512}(?<!:)|"?[-+()./\dA-Z ]{1,48}"?)`;
export const LONE_VALUE = new RegExp(`^${LONE_CELL}$`);

/** Whether a sign stands on two lines, on the first of them where a header would have it. */
function isOnTwoLines(text: string, sign: Sign, lineBreak: string): boolean {
  for (let at = text.indexOf(sign.written); at >= 0;) {
    const start = text.lastIndexOf(lineBreak, at) + 1;
    const end = text.indexOf(lineBreak, at);
    at = end < 0 ? -1 : text.indexOf(sign.written, end);
    const line = at < 0 ? '' : text.slice(start, end).trim();
    if (line.includes(sign.written) && mayBeHeader(line, sign)) return true;
  }
  return false;
}

const RULE = String.raw`[ \t|+:>├]{0,64}[-=─]`;
/** A few words that fill their line, or follow a lead-in, a command or one of its pairs. */
const NAME_ABOVE = String.raw`(?<=(?:^|:|=[A-Za-z]{1,64} |^/[a-z\d-]{1,64} ) {0,8}(?:[^\s,:]{1,64} ){0,3}[^\s,:]{1,64}\s+)`;
/** The first test only spares the others below a line that ends in a number, as the lines of an address do. */
const LONE_ROW = String.raw`(?<=[^\d\s:]\d? ?\r?[\r\n]) {0,8}(?=${LONE_CELL} ?$)${NAME_ABOVE}`;
const RULE_OR_LONE_ROW = new RegExp(String.raw`[\r\n](?:${RULE}|${LONE_ROW})`, 'm');

/** False if the text surely holds no table, neither as it is nor in a string that writes its line breaks as `\n`. */
export function mayHoldTable(text: string): boolean {
  const lineBreak = text.includes('\n') ? '\n' : text.includes('\r') ? '\r' : undefined;
  if (lineBreak === undefined) return text.includes('\\n');
  return (
    SIGNS.some((sign) => isOnTwoLines(text, sign, lineBreak)) || RULE_OR_LONE_ROW.test(text) || text.includes('\\n')
  );
}
