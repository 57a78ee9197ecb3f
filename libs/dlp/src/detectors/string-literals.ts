// Finds where a string in quotes ends. People paste passwords between quotes without escaping them, and languages
// differ in how they escape, so a quote closes a string only if what follows it could follow a string.
import type { Span } from '../finding.js';
import { matchAt } from '../match-at.js';
import { readsAsWords } from './readability.js';

const { raw } = String;
const MAX_QUOTED = 4096;

/** Strings whose end is not in doubt, with the value as their group: `"""…"""`, `\"…\"`, `“…”` and the like. */
const PLAIN_STRINGS = [
  raw`"{3}([^\n]{1,512}?)"{3}`,
  raw`\\"([^\n]{1,${MAX_QUOTED}}?)(?<!\\\\)\\"(?![\w!#$%(*=?@^~-])`,
  raw`\\{3}"([^\n]{1,512}?)\\{3}"`,
  raw`'{3}([^\n]{1,512}?)'{3}(?![^\s,;)])`,
  raw`&quot;([^\n]{1,512}?)&quot;`,
  raw`[“‘「]([^”'」\n]{1,512})[”'」]`,
].map((source) => new RegExp(source, 'y'));

/** From an opening quote to the next one that is neither escaped nor doubled, or else to the next one. */
const TO_NEXT_QUOTE = new RegExp(
  raw`(["'\x60])(?:(?:(?!\1)[^\\\n]|\\.|\1\1|'\\''){0,${MAX_QUOTED}}|(?:(?!\1).){0,512})(?=\1)`,
  'y',
);

const REST_OF_RUN = /[!-~]{0,128}/y;
/** The next item of a list or the next tag: `","`, `"},{"`, `"/><`. */
const NEXT_ITEM = /^(?:[)\]}]{0,4}[,;]\\?[{[]{0,2}["']|\/?><|<\/)/;
/** The end of a phrase, or code whose names are too short to read as words: `).`, `,n=1)`, `+s;`. */
const LAST_MARKS = /^(?:[.,;:!?)\]}/>\\"'`*|]{0,8}|[)\]}]{0,4}[+,;&.][a-z\d_(),;.=+:\]}]{1,32})$/;

function canFollowString(rest: string, quote: string): boolean {
  if (NEXT_ITEM.test(rest)) return true;
  const next = rest.indexOf(quote);
  if (next < 0 && LAST_MARKS.test(rest)) return true;
  const code = next < 0 ? rest : rest.slice(0, next);
  if (next >= 0 && /^[,;&+][a-z]{1,8}[=+]$/.test(code)) return true;
  return /^[+|)\]},;<>&.%?](?:[+|)\]},;<>&.%]|->)*[\w$]/.test(code) && readsAsWords(code);
}

/** The quote that closes a string: the one at `index`, or a later one with no white space before it. */
export function closingQuoteFrom(text: string, index: number): number | undefined {
  const quote = text.charAt(index);
  const run = matchAt(REST_OF_RUN, text, index)?.[0] ?? '';
  for (let at = 0; at >= 0; at = run.indexOf(quote, at + 1)) {
    if (canFollowString(run.slice(at + 1), quote)) return index + at;
  }
  return undefined;
}

/** What stands between the quotes of the string that opens at an index. */
export function stringAt(text: string, index: number): Span | undefined {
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
