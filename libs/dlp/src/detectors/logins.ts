import { anyOf } from '../any-of.js';
import type { Span } from '../finding.js';
import { matchAt } from '../match-at.js';
import { looksRandom, readsAsWords } from './readability.js';
import { isStandIn } from './secret-values.js';
import { valueAt } from './written-values.js';

/** A syntax in which a secret has a fixed place, and so needs no name. */
interface Form {
  /** Global. Its group is the secret and ends the match. Without a group, the secret is the value after the match. */
  pattern: RegExp;
  isSecret: (value: string) => boolean;
}

const { raw } = String;

const isPassword = (value: string) => value.length >= 3 && !isStandIn(value);

/** Not the next word of a sentence, nor the name of a signing scheme. */
const isBearerToken = (value: string) =>
  !isStandIn(value) &&
  !value.startsWith('AWS4-') &&
  ((/\d/.test(value) && !readsAsWords(value)) || (value.length >= 16 && looksRandom(value)));

const isEncodedLogin = (value: string) => /^[ -9;-~]{2,}:[ -~]*$/.test(Buffer.from(value, 'base64').toString('latin1'));

const form = (source: string, isSecret = isPassword): Form => ({ pattern: new RegExp(source, 'g'), isSecret });

/** A user may be an address. After a port, what looks like a password is the path. */
const URL_USER = raw`://[^\s/:"'<>?#[]{0,128}:(?!\d{2,5}/|(?:80|443|\d{4,5})[?#,;"')])`;
/** A password may hold an `@` of its own, so it runs to the last one before the host or the next URL ends. */
const URL_PASSWORD = raw`(?:(?!://|["'],["']|@[a-z\d.-]{4,64}(?::\d{1,5})?[/?,"'])\S){1,256}`;
const LOGIN_CALL = raw`auth ?= ?|asic_?[Aa]uth|(?:Network|Password)Credentials?|\.login|getConnection`;
const AUTH_SCHEME = raw`[Bb]earer|BEARER|uthorization["']?[:,] ?["']?(?:[Tt]oken |Api-?Key |Bot |SSWS |OAuth |NTLM |Negotiate )?`;

/** A new form needs its mark in `LOGIN_MARKS`. */
const FORMS: Form[] = [
  form(raw`${URL_USER}(${URL_PASSWORD})(?=@[\w[$\{<])`),
  // A token in the user's place: `https://…@github.com`.
  form(raw`://([\w-]{20,256})(?=(?::x-oauth-basic|:)?@\w)`, isBearerToken),
  // As Go's drivers write it: `app:…@tcp(db:3306)/shop`.
  form(raw`:(?<=(?:^|[\s"'=\x60])\w{1,32}:)(?!//)(\S{1,128}?)(?=@tcp\()`),
  form(raw`(?:${AUTH_SCHEME})(?: ["'] ?\+ ?["']|[ +]{0,4})((?=[\w.~+/|-]{8})[\w.~+/|-]*[\w~+/-]={0,2})`, isBearerToken),
  form(raw`(?:[Bb]asic|BASIC)[ +]([A-Za-z\d+/]{7,4096}={0,2})`, isEncodedLogin),
  form(
    raw`(?:IDENTIFIED|identified) (?:(?:WITH|with) \w{1,32} )?(?:BY (?!PASSWORD|VALUES|RANDOM)(?=\S{0,64}\d)|(?:BY|(?<=\b(?:user|grant) .{1,200})by) (?=["']))`,
  ),
  form(raw`jdbc:oracle:\w{1,8}:\w{1,32}/(\S{1,128})(?=@)`),
  form(raw`echo ["']?(?:\w{1,32}:)?(\S{1,128}?)(?=["']? ?\| ?(?:sudo )?(?:chpasswd|[^\n|]{1,128}--password-stdin))`),
  // A user and a password as the last two arguments: `auth=("mia", "…")`, `smtp.login("mia", "…")`.
  form(raw`(?:${LOGIN_CALL})\((?:[^\s,()]{1,256},\s{0,32}){1,2}(?=["'][^\n]{1,128}?["']\))`),
];

/** Most texts have no form, and one search shows that faster than many. */
const ANY_FORM = anyOf(...FORMS.map(({ pattern }) => pattern));

/** The secrets in URLs, authorization headers, connection strings and the calls that sign in. */
export function loginsIn(text: string): Span[] {
  if (!ANY_FORM.test(text)) return [];
  const spans: Span[] = [];
  for (const { pattern, isSecret } of FORMS) {
    for (let match = matchAt(pattern, text, 0); match; match = pattern.exec(text)) {
      const [group, end] = [match[1], pattern.lastIndex];
      const value = group === undefined ? valueAt(text, end) : { text: group, start: end - group.length, end };
      if (value === undefined) continue;
      if (isSecret(value.text)) spans.push({ start: value.start, end: value.end });
      pattern.lastIndex = value.end;
    }
  }
  return spans;
}
