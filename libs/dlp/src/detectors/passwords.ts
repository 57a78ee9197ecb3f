import type { Subject } from '../detector.js';
import type { Span } from '../finding.js';
import { matchAt } from '../match-at.js';
import { isCode, isDescription, isStandIn, looksRandom } from './secret-values.js';
import { KEY_WORDS, PASSWORD_WORDS } from './secret-words.js';

/** A password can be any word and a PIN is digits. `key` is for the words with other uses, whose value must look the part. */
type Sort = 'password' | 'pin' | 'key';

const KEYWORD = new RegExp([...PASSWORD_WORDS, ...KEY_WORDS].join('|'), 'gi');
/** Of all that is called a key, these are secret. */
const KIND_OF_KEY =
  /(?<=(?:api|access|secret|private|account|auth|master|signing|encryption|subscription|app|client|license|session|admin|service|openai|shared)[-_ ]?)/iy;
/** A token that is a place in a list. */
const KIND_OF_CURSOR = /(?<=(?:page|next|continuation|sync|pagination|cancellation|idempotency)[-_ ]?)/iy;
const STARTS_WORD = /(?<![A-Za-z])|(?<=[a-z])[A-Z]/y;

const SUFFIX = String.raw`(?:[-_ ]?(?:key(?:_base)?|value|code|confirm(?:ation)?|prod|dev|test|old|new)|_?\d{1,2}(?=["']?[=:]))?`;
const ASSIGNS = String.raw`\\?["'\]*\x60]{0,3}(?:: ?(?:str|string) | {0,16})(?::=|=>|===?|[=:])(?:\*\* )?[ \t]{0,16}`;
/** Only where that line holds nothing else, and is no key. */
const ASSIGNS_NEXT_LINE = String.raw`: ?\r?\n {0,8}(?=[^\s:]{0,63}[\d!][^\s:]{0,63}(?:$|[\r\n]))`;
const OF_WHAT = String.raw`(?: (?:for|of|on|to|del|della|di|per|für|de|du)(?: [\w@.'-]{1,40}){1,4}?)?`;
const VERB = String.raw`(?:is|was|(?:(?:is|was|has been) )?(?:set|reset|changed) to|should be|will be|to(?<=(?:chang|set|updat)\w{0,3} [\w ]{0,48})|è|ist|lautet|est|es|é)`;
const TIE = new RegExp(
  `${SUFFIX}(?:(${ASSIGNS_NEXT_LINE}|${ASSIGNS}|>(?=[^<\\s]{1,256}</)|\\((?=["'])(?<=set[-_a-z]{2,16}\\()|["'] value=(?=["'])|["']?\\r?\\n {0,32}value: )` +
    `|(${OF_WHAT}(?: ${VERB}(?: now| still)?:? |: |'s | - )|[已被]?(?:[修更]?改|重置|设置?)?[是为為成は는]:? ?)| ?)`,
  'iy',
);
const QUOTED =
  /\\?"((?:[^"\\\n]|\\[^"]|\\"(?![,}\s])){1,512})\\?"|'([^'\n]{1,512})'|`([^`\n]{1,512})`|[“‘「]([^”'」\n]{1,512})[”'」]/y;
const BARE = /[!-~¡-\u052f]{1,4096}/y;
/** Where a bare value gives way to the next field of a query, a connection string or markup. */
const NEXT_FIELD = /[&;,][A-Za-z_][\w ]{0,31}=|<\/|["'`](?:$|[,;)}\]>])|,["']|\)?\]\(/;
const CLAUSE_END = /[.,;!]?(?:[ \t]*(?:$|[\r\n#])|[&;"'<\u3000-\ud7a3])|[.,] | and /y;
const MIN_PASSWORD = 4;
const MIN_WORD = 6;
const MIN_KEY = 8;

/** How firmly a word is tied to the value: by a sign, by a verb, or only by standing next to it. */
type Tie = 'assigned' | 'said' | 'adjacent';

function sortOf(text: string, word: string, index: number): Sort | undefined {
  const lower = word.toLowerCase();
  if (PASSWORD_WORDS.includes(lower)) return 'password';
  if (lower === 'key') return matchAt(KIND_OF_KEY, text, index) ? 'key' : undefined;
  if (lower === 'token') return matchAt(KIND_OF_CURSOR, text, index) ? undefined : 'key';
  if (lower === 'secret') return word === 'SECRET' ? 'password' : 'key';
  if (!matchAt(STARTS_WORD, text, index)) return undefined;
  if (lower === 'pw' || (lower === 'pass' && text[index - 1] === '_')) return 'password';
  return lower === 'pin' ? 'pin' : 'key';
}

const isMixed = (value: string) => /\p{L}/u.test(value) && /[\d!@#$%^&*+=?~]/.test(value);

function isKey(value: string, tie: Tie): boolean {
  // A name with a number in it, a version, a date, or an account on a blockchain.
  if (
    /\s|^[a-z]+(?:[-_./][a-z]+)+[-_.]?v?\d{0,4}$|^v?\d+\.\d|^\d{4}-\d\d-\d\d|^[a-z]{2,12}\d?(?:[-_][a-z]+)+$|^0x[\da-fA-F]{1,40}$/.test(
      value,
    )
  )
    return false;
  if (tie === 'assigned') return value.length >= MIN_KEY && (isMixed(value) || looksRandom(value));
  return value.length >= (tie === 'said' ? 12 : 20) && looksRandom(value);
}

/** In quotes it can be anything, but for the text of a form or a message. */
const isQuotedPassword = (value: string) =>
  !/^[,;)+]?\s|^\)[;,.]|\s$|^\p{Lu}\p{Ll}+ \p{L}+[ .!]|pass(?:word|wort)[ :]| password|mot de passe|^contraseña$|^[\u3000-\ud7a3]+$/u.test(
    value,
  ) && !/^Password\b(?![!@#$])|^(?:true|false|null|none|text)$/.test(value);

function fits(sort: Sort, value: string, tie: Tie, isQuoted: boolean, endsClause: boolean): boolean {
  if (value.length < MIN_PASSWORD || isStandIn(value) || isDescription(value)) return false;
  if (sort === 'pin') return /^\d{4,8}$/.test(value) && (tie !== 'adjacent' || endsClause);
  if (!isQuoted && isCode(value)) return false;
  if (sort === 'key') return isKey(value, tie);
  if (isQuoted) return tie === 'adjacent' ? isMixed(value) && !value.includes(' ') : isQuotedPassword(value);
  if (/^\d+$/.test(value)) return tie === 'assigned' || (value.length >= MIN_WORD && (tie === 'said' || endsClause));
  if (tie === 'adjacent')
    return value.length >= MIN_WORD && /^[^-/_.:,;)\]"'?=]/.test(value) && isMixed(value) && /\d/.test(value);
  return (
    isMixed(value) || looksRandom(value) || (endsClause && value.length >= MIN_WORD && /^\p{L}[\p{L}-]+$/u.test(value))
  );
}

function trimmed(written: string): string {
  const field = written.slice(0, NEXT_FIELD.exec(written)?.index);
  const closers = /[([{]/.test(field) ? '.,;:' : '.,;:)]}';
  let end = field.length;
  while (end > 0 && closers.includes(field.charAt(end - 1))) end--;
  // The mark that ends a question or a cry is no part of a plain word.
  return field.slice(0, end).replace(/^(\p{L}+)[?!]$/u, '$1');
}

/** The secret that starts at an index, if any, and how far the text was read for it. */
function valueAt(text: string, index: number, sort: Sort, tie: Tie): { span?: Span; readTo: number } {
  const quoted = matchAt(QUOTED, text, index);
  const written = quoted ? (quoted[1] ?? quoted[2] ?? quoted[3] ?? quoted[4]) : matchAt(BARE, text, index)?.[0];
  if (written === undefined) return { readTo: index };
  const value = quoted ? written : trimmed(written);
  const start = index + (quoted ? (text[index] === '\\' ? 2 : 1) : 0);
  const end = start + value.length;
  const isSecret = fits(sort, value, tie, quoted !== null, matchAt(CLAUSE_END, text, end) !== null);
  if (isSecret) return { span: { start, end }, readTo: end };
  // A short value may itself be the next key. A long one is not read again, which keeps the scan linear.
  return { readTo: written.length > 256 ? end : index };
}

function tieAt(text: string, word: RegExpExecArray, wordEnd: number): Tie | undefined {
  const [tie = '', assigned, said] = matchAt(TIE, text, wordEnd) ?? [];
  if (assigned !== undefined || (word[0] === 'PASSWORD' && text.startsWith(" '", wordEnd))) return 'assigned';
  if (said !== undefined) return 'said';
  if (tie.endsWith(' '))
    return /--[a-z-]{0,16}$/.test(text.slice(Math.max(0, word.index - 18), word.index)) ? 'said' : 'adjacent';
  return word[0] >= '\u3000' ? 'said' : undefined;
}

function namedIn(text: string): Span[] {
  const spans: Span[] = [];
  for (let from = 0, word = matchAt(KEYWORD, text, from); word; word = matchAt(KEYWORD, text, from)) {
    from = word.index + word[0].length;
    const sort = sortOf(text, word[0], word.index);
    const tie = sort && tieAt(text, word, from);
    if (!sort || !tie) continue;
    const { span, readTo } = valueAt(text, TIE.lastIndex, sort, tie);
    if (span) spans.push(span);
    if (span || readTo > TIE.lastIndex) from = readTo;
  }
  return spans;
}

const ENDING_KEYWORD = new RegExp(`(${KEYWORD.source})s?${SUFFIX}\\d?$`, 'i');

/** What a parameter's name or a JSON key says that its whole value is. */
export function sortOfKey(key: string): Sort | undefined {
  const word = ENDING_KEYWORD.exec(key);
  return word ? sortOf(key, word[1] ?? '', word.index) : undefined;
}

/** The values that a word such as `password` or `token` names: in settings, code, commands and prose. */
export function passwordsIn({ text, key }: Pick<Subject, 'text' | 'key'>): Span[] {
  const sort = key === '' || text.length > 4096 || text.includes('\n') ? undefined : sortOfKey(key);
  return sort && fits(sort, text.trim(), 'assigned', true, true) ? [{ start: 0, end: text.length }] : namedIn(text);
}
