// The first signs of a table, which cheap searches can see. Most texts show none, and are never split into cells.

/** The header of a table with one column has a few words. */
const LONE_NAME = String.raw`[\ufeff"]{0,2}(?:[\p{L}\d_#.-]{1,32} ){0,3}[\p{L}\d_#.-]{1,32}"?`;
/** With no delimiter to go by, a row is one word with a digit in it, or groups of digits and capitals. */
const LONE_CELL = String.raw`(?=[^\d\r\n]{0,64}\d)(?:[^\s,;]{1,512}|"?[-+()./\dA-Z ]{1,48}"?)`;
export const LONE_HEADER = new RegExp(`^ {0,64}${LONE_NAME} {0,64}$`, 'u');
export const LONE_VALUE = new RegExp(`^${LONE_CELL}$`);

const DELIMITERS = [',', ';', '\t', '|', '│', '  '];

/** Whether a sign stands on more than one line. */
function isOnTwoLines(text: string, sign: string, lineBreak: string): boolean {
  const first = text.indexOf(sign);
  const lineEnd = first < 0 ? -1 : text.indexOf(lineBreak, first);
  return lineEnd >= 0 && text.includes(sign, lineEnd);
}

/** A rule, or a lone value below a line that ends as a name does. */
const LONE_ROW = new RegExp(String.raw`[\r\n](?:[ +]?[-─]{2}|(?<=[^\d\s:]\d? ?[\r\n]{1,4}) {0,8}${LONE_CELL} ?$)`, 'm');

/** False if the text surely holds no table, neither as it is nor in a string that writes its line breaks as `\n`. */
export function mayHoldTable(text: string): boolean {
  const lineBreak = text.includes('\n') ? '\n' : text.includes('\r') ? '\r' : undefined;
  if (lineBreak === undefined) return text.includes('\\n');
  return DELIMITERS.some((sign) => isOnTwoLines(text, sign, lineBreak)) || LONE_ROW.test(text) || text.includes('\\n');
}
