// Finds where a value ends. A password can hold any character, and people paste it without escapes,
// so a quote or a symbol ends the value only if the surrounding syntax agrees.
import type { Span } from '../finding.js';
import { matchAt, raw, testAt } from '../regex.js';
import { readsAsWords } from './readability.js';

const MAX_QUOTED = 4096;

/** These strings have an unambiguous end: `"""…"""`, `\"…\"`, `“…”`. The group is the value. */
const PLAIN_STRINGS = [
  raw`"{3}([^\n]{1,512}?)"{3}`,
  raw`\\"([^\n]{1,${MAX_QUOTED}}?)(?<!\\\\)\\"(?![\w!#$%(*=?@^~-])`,
  raw`\\{3}"([^\n]{1,512}?)\\{3}"`,
  raw`'{3}([^\n]{1,512}?)'{3}(?![^\s,;)])`,
  raw`&quot;([^\n]{1,512}?)&quot;`,
  raw`[“‘「]([^”'」\n]{1,512})[”'」]`,
].map((source) => new RegExp(source, 'y'));

/** Matches up to the next quote that is not escaped or doubled, or else up to any next quote. */
const TO_NEXT_QUOTE = new RegExp(
  raw`(["'\x60])(?:(?:(?!\1)[^\\\n]|\\.|\1\1|'\\''){0,${MAX_QUOTED}}|(?:(?!\1).){0,512})(?=\1)`,
  'y',
);

const REST_OF_RUN = /[!-~]{0,128}/y;
/** The next item of a list or the next tag: `","`, `"},{"`, `"/><`. */
const NEXT_ITEM = /^(?:[)\]}]{0,4}[,;]\\?[{[]{0,2}["']|\/?><|<\/)/;
/** Matches the end of a phrase or of terse code after a string: `).`, `,n=1)`, `+s;`. */
const TRAILING_PUNCTUATION = /^(?:[.,;:!?)\]}/>\\"'`*|]{0,8}|[)\]}]{0,4}[+,;&.][a-z\d_(),;.=+:\]}]{1,32})$/;

function canFollowString(rest: string, quote: string): boolean {
  if (NEXT_ITEM.test(rest)) return true;
  const next = rest.indexOf(quote);
  if (next < 0 && TRAILING_PUNCTUATION.test(rest)) return true;
  const code = next < 0 ? rest : rest.slice(0, next);
  if (next >= 0 && /^[,;&+][a-z]{1,8}[=+]$/.test(code)) return true;
  return /^[+|)\]},;<>&.%?](?:[+|)\]},;<>&.%]|->)*[\w$]/.test(code) && readsAsWords(code);
}

/** Finds the first quote, from `index` to the next space, after which a string could end. */
function closingQuoteFrom(text: string, index: number): number | undefined {
  const quote = text.charAt(index);
  const run = matchAt(REST_OF_RUN, text, index)?.[0] ?? '';
  for (let at = 0; at >= 0; at = run.indexOf(quote, at + 1)) {
    if (canFollowString(run.slice(at + 1), quote)) return index + at;
  }
  return undefined;
}

/** Finds the content of the quoted string that opens at `index`. */
function stringAt(text: string, index: number): Span | undefined {
  if (!'"\'`\\&“‘「'.includes(text.charAt(index))) return undefined;
  for (const pattern of PLAIN_STRINGS) {
    const [written, value] = matchAt(pattern, text, index) ?? [];
    if (written === undefined || value === undefined) continue;
    const start = index + (written.length - value.length) / 2;
    return { start, end: start + value.length };
  }
  const opened = matchAt(TO_NEXT_QUOTE, text, index)?.[0];
  if (opened === undefined) return undefined;
  const next = index + opened.length;
  const end = closingQuoteFrom(text, next) ?? (opened.includes(' ') ? next : undefined);
  return end === undefined ? undefined : { start: index + 1, end };
}

export interface ParsedValue extends Span {
  text: string;
  /** Quotes or tags delimit the value, so it can hold spaces and is not code. */
  isQuoted: boolean;
}

/** How far back a line is read for the brackets and quotes that are open. */
const LOOK_BACK = 160;
const MAX_FIELD_NAME = 48;

const ELEMENT_TEXT =
  /(?<=>\s{0,64})(?!<!\[)[^\n]{1,512}?(?=\s{0,64}<\/[\w:.-]{1,64}>)|(?<=CDATA\[)[^\n]{1,512}?(?=\]\]>)/y;
/** White space ends a value, as do typographic symbols and scripts written without spaces. */
const IN_RUN = raw`[^\s\u0e00-\u0e7f\u2000-\u206f\u3000-\ud7a3]`;
/** A long run is usually many short fields, so only its start is read at first. */
const RUNS = [128, 8192].map((limit) => ({ limit, pattern: new RegExp(`${IN_RUN}{1,${limit}}`, 'y') }));
/** Matches the start of the next field: `&user=`, `;User Id=`, `,ssl=`. */
const NEXT_FIELD = /[&;,](?:amp;)?([A-Za-z_][\w .-]{0,31})=/g;
const MARKUP_AFTER = /<\/[a-z]{1,16}>|<br ?\/?>|\)?\]\((?:http|[./#])/;
/** Matches a JSON number, also in JSON inside a string: `"pin":1234,`, `\"pin\":1234}`. */
const JSON_NUMBER = /(?<=": ?)\d{1,64}(?=[}\]]|,\\{0,3}")/y;
const ESCAPED_BREAK = /\\{1,8}[nrt]/;
const OPENER_OF: Record<string, string> = { ')': '(', ']': '[', '}': '{' };

/** What the line before a value shows about the characters that can end it. */
interface Surroundings {
  line: string;
  /** The quote of a string that holds both the name and the value: `-e "PASSWORD=…"`. */
  quote: string | undefined;
  /** The character between the fields of a query, a connection string or a list. */
  separator: string | undefined;
  /** The line is one setting, as in an env, INI or YAML file. */
  isSetting: boolean;
}

const OPEN_QUOTE = /(?:^|[\s(=,:[{+]|\b[fr])\\?(["'`])(?![,;)])[^"'`]*$/;
const SEPARATOR = /(?:([?&])[\w.[\]-]+=|([;,]) ?["']?[\w .-]{1,40}["']? ?[=:] ?)$/;
const SETTING = /^\s*(?:- |export |ENV |set )?[\w.-]+(?: *[?:]?= *|: +)$/;

function surroundingsOf(text: string, start: number): Surroundings {
  const before = text.slice(Math.max(0, start - LOOK_BACK), start);
  const line = before.slice(before.lastIndexOf('\n') + 1);
  const [, inQuery, inList] = SEPARATOR.exec(line.slice(-MAX_FIELD_NAME)) ?? [];
  return { line, quote: OPEN_QUOTE.exec(line)?.[1], separator: inQuery ? '&' : inList, isSetting: SETTING.test(line) };
}

/** Finds where the next field of a query or a connection string starts in a run. */
function nextFieldIn(text: string, start: number, length: number, { separator }: Surroundings): number | undefined {
  // The name of the next field can hold a space, and so reach past the run.
  const ahead = text.slice(start, start + length + MAX_FIELD_NAME);
  for (let field = matchAt(NEXT_FIELD, ahead, 1); field && field.index < length; field = NEXT_FIELD.exec(ahead)) {
    const [written, name = ''] = field;
    const isInQuery = separator === '&' && written.startsWith('&');
    if (isInQuery || (readsAsWords(name) && !name.endsWith(' ')) || /^(?:uid|db)$/i.test(name)) return field.index;
  }
  return undefined;
}

/** Measures a run up to the next field, escaped line break, closing quote or markup. */
function fieldLength(text: string, start: number, run: string, surroundings: Surroundings): number {
  const { line, quote } = surroundings;
  let length = MARKUP_AFTER.exec(run)?.index ?? run.length;
  length = nextFieldIn(text, start, length, surroundings) ?? length;

  const lineBreak = ESCAPED_BREAK.exec(run)?.index ?? length;
  const isEscapedText = quote === '"' || line.includes('\\n');
  if (lineBreak < length && (isEscapedText || endsLineAt(run, lineBreak))) length = lineBreak;

  const first = quote === undefined ? -1 : run.indexOf(quote);
  const closing = first < 0 ? undefined : closingQuoteFrom(text, start + first);
  if (closing === undefined) return length;
  const isEscaped = text[closing - 1] === '\\' && line.includes(`\\${quote}`);
  return Math.min(length, closing - start - Number(isEscaped));
}

/** Whether a `\n` in a run is an escaped line break, and not two characters of a password. */
function endsLineAt(run: string, index: number): boolean {
  const rest = run.slice(index).replace(ESCAPED_BREAK, '');
  if (/^["',;)]*$/.test(rest)) return !/[[\]{}<>|\\^`~"']/.test(run.slice(0, index));
  return /^(?:\\[nrt]|[A-Z]{2,}[A-Z_]*=)/.test(rest) || readsAsWords(rest.replace(/[=:\\].*/, ''));
}

const count = (text: string, character: string) => text.split(character).length - 1;

/** Drops the punctuation that belongs to the sentence, list or brackets around a value. */
function withoutClosers(field: string, { line, separator, isSetting }: Surroundings, endsLine: boolean): string {
  const core = field.replace(/(?<![.,;:)\]}])[.,;:)\]}]+$/, '');
  // A password seldom ends in punctuation, unless it is full of other symbols too.
  const mayEndInSymbol = !/^[\w+/=.-]*$/.test(core) || (isSetting && line.endsWith('=') && core.length < 20);
  if (isSetting && endsLine && mayEndInSymbol) return field;

  let value = field;
  const last = value.slice(-1);
  const isListed = endsLine && /= ?$/.test(line) && !line.includes(' ') && separator !== last && last !== ';';
  if ('.,;:'.includes(last) && !(isListed && mayEndInSymbol)) value = value.slice(0, -1);
  while (value.length > core.length && value.length > field.length - 8) {
    const closer = value.slice(-1);
    const opener = OPENER_OF[closer];
    if (mayEndInSymbol && (opener === undefined || count(line, opener) <= count(line, closer))) break;
    value = value.slice(0, -1);
  }
  // A final `?` or `!` is not part of a plain word, as in `is the password sunflower?`.
  return isSetting ? value : value.replace(/^(\p{Ll}+)[?!]$/u, '$1');
}

const LINE_END = /[ \t]*(?:$|[\r\n])|[ \t]+#\s/y;
/** The rest of a setting's line, up to a comment. */
const REST_OF_LINE = /(?: {1,2}(?!#\s)[!-~]{1,64}){1,8}(?=[ \t]*(?:$|[\r\n])|[ \t]+#\s)/y;
/** Matches the rest of a value in a connection string, as in `Password=two words;`. */
const REST_OF_FIELD = /(?: [^\s;=]{1,64}){1,8}(?=;)/y;
/** Matches a passphrase such as `correct horse battery staple` or `Blue Sky 42!`. */
const PASSPHRASE = /^[a-z]+(?: [a-z]+){2,}$|^[A-Z][a-z]+(?: [A-Za-z]+)* [A-Za-z]*\d{2,4}[!?]?$/;
const PROSE_OR_CODE_WORD =
  /\b(?:the|an?|to|for|is|are|be|of|and|or|if|in|not|must|with|as|it|this|your|new|await|pass\w*)\b/;

/** Returns the text after a value's first space, if it can only be more of the value. */
function restAfterSpace(text: string, end: number, first: string, { isSetting, separator }: Surroundings): string {
  if (separator === ';') return matchAt(REST_OF_FIELD, text, end)?.[0] ?? '';
  const rest = (isSetting ? matchAt(REST_OF_LINE, text, end)?.[0] : undefined) ?? '';
  const whole = first + rest;
  const isPassphrase = PASSPHRASE.test(whole) && !PROSE_OR_CODE_WORD.test(whole);
  const isNoise = (piece: string) =>
    /[^a-z]/.test(piece) && !readsAsWords(piece) && !/^(?:[-+*/%<>=!&|?:\\]{1,3}|--?[a-z]+|[A-Z_]+=.*)$/.test(piece);
  return isPassphrase || (whole.split(/ +/).every(isNoise) && !/[,;]$/.test(first)) ? rest : '';
}

function unquotedAt(text: string, start: number, surroundings: Surroundings): string {
  let run = '';
  for (const { limit, pattern } of RUNS) {
    run = matchAt(pattern, text, start)?.[0] ?? '';
    const length = fieldLength(text, start, run, surroundings);
    if (length < run.length || run === '') return run.slice(0, length);
    if (run.length < limit) break;
  }
  const value = run + restAfterSpace(text, start + run.length, run, surroundings);
  return withoutClosers(value, surroundings, testAt(LINE_END, text, start + value.length));
}

/** Reads the value that starts at `start`, without its quotes. */
export function valueAt(text: string, start: number): ParsedValue | undefined {
  const inElement = matchAt(ELEMENT_TEXT, text, start)?.[0];
  if (inElement !== undefined) return { text: inElement, start, end: start + inElement.length, isQuoted: true };

  const surroundings = surroundingsOf(text, start);
  // In `"password: " + input`, the quote closes a string and opens none.
  const quoted = text[start] === surroundings.quote ? undefined : stringAt(text, start);
  if (quoted) return { ...quoted, text: text.slice(quoted.start, quoted.end), isQuoted: true };

  const value = matchAt(JSON_NUMBER, text, start)?.[0] ?? unquotedAt(text, start, surroundings);
  return value === '' ? undefined : { text: value, start, end: start + value.length, isQuoted: false };
}
