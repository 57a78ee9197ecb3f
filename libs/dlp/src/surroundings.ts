import type { ScanTarget } from './detector.js';
import type { Span } from './finding.js';
import { after, before, raw, testAt } from './regex.js';

// Tests the characters around a number, written `N` here. Programs print numbers in ways that
// people do not type a phone or a card: with a sign or a unit, in a name, or as an operand.

/** Matches `{-N`, `x = -N` and `blk_-N`, but not a dash after a word, or a bullet. */
export const isNegative = before(raw`[([{,=_\d] ?-(?<!\d-)`, ': -');

const followsPoint = before(raw`\d\.`);
const precedesPoint = after(raw`\.\d`);

/** Matches `0.N` and `N.5`. */
export const isInDecimal = (text: string, span: Span) => followsPoint(text, span) || precedesPoint(text, span);

/** Matches `job-N`, `blk_N`, `runs/N`, `part.N` and `#N`, but not the contact `Mia-N`. */
export const endsName = before(raw`[A-Za-z\d][-_.](?<!\b[A-Z][a-z]{1,12}[-.])`, '[A-Za-z]/', '# ?');

/** Matches `N-zoom`, `N_2`, `N.example.org`, and the date in `N-22:15`. */
export const beginsName = after(raw`[-_][a-z\d]`, raw`\.[a-z]{2}`);

const followsOperator = before(
  raw`[\w)\]](?: {1,2}[*<%^] |\*|<| ?(?:<<|\*\*) )`,
  raw`\w[([]`,
  raw`\d: \*`, // the number of a connection in nginx's log
  raw`\{ ?`,
  raw`(?<!\b[A-Z][a-z]{1,12} )[-=]> `,
  '[ \t]-(?<!\n[ \t]{1,8}-)',
);
const precedesOperator = after(raw` (?:[*%^]|<<|>>|[=!<>]=) [\w(]`);

/** Matches `3 * N`, `f(N`, `-> N` and `N << 2`, but not Markdown's `* N`, nor `Mia -> N`. */
export const isOperand = (text: string, span: Span) => followsOperator(text, span) || precedesOperator(text, span);

const followsName = before('= ?', `["']: ?`, raw`(?:[a-z]_|\b[a-z]{1,20}[A-Z])[a-z]{1,20}(?<!umber): ?`);
const followsParty = before(raw`\b(?:[Tt]o|[Ff]rom|[Nn]umber|[Rr]ecipient|[Ss]ender)(?: ?=|["']:) ?`);

/** Matches `limit = N`, `"n": N` and `heapUsed: N`, but not a recipient such as `to=N`. */
export const isAssigned = (text: string, span: Span) => followsName(text, span) && !followsParty(text, span);

/** Matches `[1, N`, `{2, -3, N`, and a line that holds only such items. */
export const isListItem = before(raw`(?:[[{]|,\r?\n)[-\d\s,]{0,96}`);

/** The line is from `ls -l`, where a file's size follows its mode, owner and group. */
export const isFileSize = before(raw`[-dl](?:[-r][-w][-xsStT]){3}[.+@]?(?: {1,12}[^\s]{1,32}){1,3} {1,16}`);

/** The status and size of a response in an access log, as in `HTTP/1.1" 206 5242880`. */
export const isResponse = before(raw`HTTP/[\d.]{1,3}" `);

/** A time with seconds stands earlier on the line, as in a log. */
export const isInLogLine = before(raw`\d:\d\d:\d\d[^\n]{0,200}`);

/** Matches `id`, `customer_id` and `userIds`, but not the prose `Order ID`, nor `traceId`. */
const ID_KEY = raw`(?<![A-Za-z] |(?:[Ss]pan|[Tt]race)[-_.]?)(?:(?<![A-Za-z])id|I[Dd])s?`;
const ENDS_IN_ID = new RegExp(`${ID_KEY}$`);
const followsIdKey = before(raw`${ID_KEY}\W{0,6}`);

/** Whether a number's key ends in `id`. Anything can be an id, so that is weak evidence. */
export const isUnderIdKey = ({ text, key }: ScanTarget, span: Span) => followsIdKey(text, span) || ENDS_IN_ID.test(key);

// A number with a currency or a unit is a quantity, and not a phone or a card.

const CURRENCY_BEFORE = /(?<=(?:[$€£¥₹￥]|\b(?:USD|EUR|GBP|CNY|RMB|JPY|CHF)) ?)/y;
const CURRENCIES =
  'USD EUR GBP CNY RMB JPY CHF SEK NOK DKK PLN CZK HUF RUB INR IDR VND KRW BRL CAD AUD kr euros? dollars';
const CURRENCY_AFTER = new RegExp(raw` ?(?:[$€£¥₹元円](?!\d)|(?:${CURRENCIES.replaceAll(' ', '|')})\b)`, 'iy');
/** Matches the cents of `1234567,89`. After ten digits, the comma more likely ends a field. */
const CENTS_AFTER = /(?<!\d{10}),\d\d(?![\d,])/y;

const UNITS = `secs? (?:nano|micro|milli)?seconds [KMGT]i?B bytes bits blocks sectors packets [kMG]?Hz km kg
  rows records items users people requests tokens units views times files downloads`;
const UNIT_AFTER = new RegExp(raw` ?(?:${UNITS.replace(/\s+/g, '|')})\b`, 'iy');
/** These units are lower case, unlike `US` and `Ms`. After a Chinese mobile, 万 is a surname. */
const SHORT_UNIT_AFTER = / ?[nuµm]s\b|(?<!\b1[3-9]\d{9}) ?[个次条人万](?!\d)/y;

export const hasUnit = (text: string, { end }: Span): boolean =>
  testAt(UNIT_AFTER, text, end) || testAt(SHORT_UNIT_AFTER, text, end);

export const isMoney = (text: string, { start, end }: Span): boolean =>
  testAt(CURRENCY_BEFORE, text, start) ||
  testAt(CURRENCY_AFTER, text, end) ||
  (text[start - 1] !== ',' && testAt(CENTS_AFTER, text, end));

export const isQuantity = (text: string, span: Span): boolean => isMoney(text, span) || hasUnit(text, span);
