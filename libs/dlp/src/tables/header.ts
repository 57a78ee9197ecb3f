import { cueOfKey, isSensitive, REACH } from '../context.js';
import type { KeyContext } from '../detector.js';
import { namesGovId } from '../detectors/gov-id.js';
import { secretKindOfKey } from '../detectors/secret-names.js';

/** A column whose header says something about its cells. */
export interface Column {
  place: KeyContext;
  /** The header names a number that is nobody's secret, as `meter_id` and `version` do. */
  isHarmless: boolean;
  /** The header names a password or a key, so a cell may be any word. */
  isSecret: boolean;
  namesGovId: boolean;
}

const MAX_NAME_LENGTH = 300;
const VALUE_OR_CODE = /\d{5}|\w@\w|[={}]|^[^(]*\)|\([^)]*$|^[^[]*\]|\[[^\]]*$/;
const YEAR_OR_DATE = /^(?:\d{4}|\d{4}-\d\d(?:-\d\d)?|\d\d?\/\d\d?\/\d{2,4})$/;

/** Whether a cell can be part of a header. An index column has no name, and a time series has dates for names. */
export function isName(cell: string): boolean {
  if (cell.length > MAX_NAME_LENGTH || VALUE_OR_CODE.test(cell)) return false;
  return /\p{L}/u.test(cell) || !/\d/.test(cell) || YEAR_OR_DATE.test(cell);
}

const SENTENCE_WORD = /(?:^| )(?:I|me|my|us|we|is|are|was|at|please|hi|hello|dear|thanks)(?: |$)|[:!]$/i;

/** Whether a cell reads as part of a sentence, as `call me at` does. */
export const isProse = (cell: string) => SENTENCE_WORD.test(cell);

/** `Here they are: `, `csv = '`, or the opening of a code span. */
const LEAD_IN = /^.*(?:[:!?：]\s|\p{L}{5}\.\s|[:：](?=\p{L})|[=(]\s?['"`]+|\s['"`]+(?=\S)|^['"`]+)/su;

/** The first name of a header, without the words that stand before it on its line. */
export const withoutLeadIn = (cell: string) => cell.slice(-REACH).replace(LEAD_IN, '').trim();

function columnUnder(key: string): Column | undefined {
  const label = cueOfKey(key);
  const isSecret = secretKindOfKey(key) !== undefined;
  const isGovId = namesGovId(key);
  if (!label && !isSecret && !isGovId) return undefined;
  // `caller_id` and `card_ref` may well hold a phone and a card.
  const words = key.split(/[ _.-]|(?<=[a-z])(?=[A-Z])/);
  const mayBePersonal = isSensitive(label) || words.some((word) => isSensitive(cueOfKey(word)));
  return { place: { key, label }, isHarmless: label?.direct === true && !mayBePersonal, isSecret, namesGovId: isGovId };
}

const MAX_REMEMBERED = 4096;

/** Reads the names of one text's headers. Tables repeat their words, so it remembers what each means. */
export class HeaderReader {
  private readonly columnByName = new Map<string, Column | undefined>();

  /** None if the name says nothing. Markup does not count, nor does a remark, as in `**Password** (old)`. */
  columnOf(name: string): Column | undefined {
    if (this.columnByName.has(name)) return this.columnByName.get(name);
    const key = name
      .slice(-REACH)
      .replace(/[*`"'?:]+(?!\p{L})|^[*`"']+/gu, '')
      .replace(/\\(?=_)/g, '')
      .replace(/\s+/g, ' ');
    const remark = key.indexOf(' (');
    const column = columnUnder(key) ?? (remark > 0 ? columnUnder(key.slice(0, remark)) : undefined);
    if (this.columnByName.size < MAX_REMEMBERED) this.columnByName.set(name, column);
    return column;
  }
}
