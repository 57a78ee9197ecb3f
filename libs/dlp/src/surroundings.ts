import type { Subject } from './detector.js';
import type { Span } from './finding.js';

/*
 * What the characters around a number say of it. Programs print numbers in ways that people do not
 * type a phone or a card: with a sign, as part of a name, or as an operand.
 */

/** Builds a test of what stands right before a span. */
function before(...choices: string[]): (text: string, span: Span) => boolean {
  const pattern = new RegExp(`(?<=${choices.join('|')})`, 'y');
  return (text, { start }) => {
    pattern.lastIndex = start;
    return pattern.test(text);
  };
}

/** Builds a test of what stands right after a span. */
function after(...choices: string[]): (text: string, span: Span) => boolean {
  const pattern = new RegExp(choices.join('|'), 'y');
  return (text, { end }) => {
    pattern.lastIndex = end;
    return pattern.test(text);
  };
}

/** `{-N`, `x = -N`, `blk_-N`. After a word or at the start of a line, a hyphen may be a dash or a bullet. */
export const isNegative = before(String.raw`[([{,=_\d] ?-(?<!\d-)`, ': -');

const followsPoint = before(String.raw`\d\.`);
const precedesPoint = after(String.raw`\.\d`);

/** `0.N`, `N.5` */
export const isInDecimal = (text: string, span: Span) => followsPoint(text, span) || precedesPoint(text, span);

/** `job-N`, `blk_N`, `runs/N`, `part.N`, `#N`; but not `Mia-N`, which is how some list a contact. */
export const endsName = before(String.raw`[A-Za-z\d][-_.](?<!\b[A-Z][a-z]{1,12}[-.])`, '[A-Za-z]/', '# ?');

/** `N-zoom`, `N_2`, `N.example.org`, and the date of `N-22:15` */
export const beginsName = after(String.raw`[-_][a-z\d]`, String.raw`\.[a-z]{2}`);

const followsOperator = before(
  String.raw`[\w)\]](?: {1,2}[*<%^] |\*|<| ?(?:<<|\*\*) )`,
  String.raw`\w[([]`,
  String.raw`\d: \*`, // the number of a connection in nginx's log
  String.raw`\{ ?`,
  String.raw`(?<!\b[A-Z][a-z]{1,12} )[-=]> `,
  '[ \t]-(?<!\n[ \t]{1,8}-)',
);
const precedesOperator = after(String.raw` (?:[*%^]|<<|>>|[=!<>]=) [\w(]`);

/** `3 * N`, `f(N`, `{N`, `-> N`, `N << 2`; but not Markdown's `* N` and `**N**`, nor `Mia -> N`. */
export const isOperand = (text: string, span: Span) => followsOperator(text, span) || precedesOperator(text, span);

const followsName = before('= ?', `["']: ?`, String.raw`(?:[a-z]_|\b[a-z]{1,20}[A-Z])[a-z]{1,20}(?<!umber): ?`);
const followsParty = before(String.raw`\b(?:[Tt]o|[Ff]rom|[Nn]umber|[Rr]ecipient|[Ss]ender)(?: ?=|["']:) ?`);

/**
 * `limit = N`, `"n": N`, and `bytes_read: N` or `heapUsed: N`, whose label is no person's name.
 * `to=N` and the like do not count, because that is how a message names its recipient.
 */
export const isAssigned = (text: string, span: Span) => followsName(text, span) && !followsParty(text, span);

/** `[1, N`, `{2, -3, N`, or a line that holds nothing but such items. */
export const isListItem = before(String.raw`(?:[[{]|,\r?\n)[-\d\s,]{0,96}`);

/** The line is from `ls -l`, where a file's size follows its mode, owner and group. */
export const isFileSize = before(String.raw`[-dl](?:[-r][-w][-xsStT]){3}[.+@]?(?: {1,12}[^\s]{1,32}){1,3} {1,16}`);

/** The status and size of a response in an access log, as in `HTTP/1.1" 206 5242880`. */
export const isResponse = before(String.raw`HTTP/[\d.]{1,3}" `);

/** A time with seconds stands earlier on the line, as in a log. */
export const isInLogLine = before(String.raw`\d:\d\d:\d\d[^\n]{0,200}`);

/** `id`, `customer_id`, `userIds`. Prose such as `Order ID` is no key, and a tracer's ids are always random. */
const ID_KEY = String.raw`(?<![A-Za-z] |(?:[Ss]pan|[Tt]race)[-_.]?)(?:(?<![A-Za-z])id|I[Dd])s?`;
const ENDS_IN_ID = new RegExp(`${ID_KEY}$`);
const followsIdKey = before(String.raw`${ID_KEY}\W{0,6}`);

/**
 * The number is the value of a key that ends in `id`, in the text or above it. Programs use anything as an id, so such
 * a key does not speak against a number whose form is telling.
 */
export const isUnderIdKey = ({ text, key }: Subject, span: Span) => followsIdKey(text, span) || ENDS_IN_ID.test(key);
