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

/** A flag of one of these commands, on the command's own line or one that continues it. */
const flagOf = (commands: string, flag: string) =>
  raw` (?:${flag})(?<=\b(?:${commands})\b(?:[^\n]|[\\^\x60] ?\r?\n){0,1000}?)`;

/** A user may be an address. After a port, what looks like a password is the path. */
const URL_USER = raw`://[^\s/:"'<>?#[]{0,128}:(?!\d{2,5}/|(?:80|443|\d{4,5})[?#,;"')])`;
/** A password may hold an `@` of its own, so it runs to the last one before the host or the next URL ends. */
const URL_PASSWORD = raw`(?:(?!://|["'],["']|@[a-z\d.-]{4,64}(?::\d{1,5})?[/?,"'])\S){1,256}`;
const LOGIN_NAME = raw`[^\s:"']{0,64}:`;
const AUTH_SCHEME = raw`[Bb]earer|BEARER|uthorization["']?[:,] ?["']?(?:[Tt]oken |Api-?Key |Bot |SSWS |OAuth )?`;

/** A new form needs its mark in `LOGIN_MARKS`. */
const FORMS: Form[] = [
  form(raw`${URL_USER}(${URL_PASSWORD})(?=@[\w[$\{<])`),
  // As Go's drivers write it: `app:…@tcp(db:3306)/shop`.
  form(raw`(?<=^|[\s"'=\x60])\w{1,32}:(?!//)(\S{1,128}?)(?=@tcp\()`),
  form(raw`(?:${AUTH_SCHEME})[ +]{0,4}([\w.~+/|-]{7,}[\w~+/-]={0,2})`, isBearerToken),
  form(raw`(?:[Bb]asic|BASIC)[ +]([A-Za-z\d+/]{7,}={0,2})`, isEncodedLogin),
  form(raw`${flagOf('curl', '-[uU]|--user|--proxy-user')}[ =]?["']?${LOGIN_NAME}`),
  form(raw` -p(?<=\b(?:mysql|mariadb)\w{0,8} (?:(?:[^\n|;&]|\\\n){0,200} )?-p)(?=\S)`),
  form(raw` -p (?<=\bsshpass -p |\b(?:(?:docker|podman|az|oc|cf) login|mongo[a-z]{0,8}) (?:[^\n|;&]{0,200} )?-p )`),
  form(raw`${flagOf('redis-cli', '-a')} `),
  form(raw`${flagOf('sqlcmd|mosquitto_[ps]ub', '-P')} `),
  form(raw`${flagOf('ldap[a-z]{3,8}', '-w')} `),
  form(raw`(?:IDENTIFIED|identified) (?:(?:WITH|with) \w{1,32} )?(?:BY|by) (?=["'])`),
  form(raw`ConvertTo-SecureString (?:-String )?(?=["'])`),
  // A user and a password as two arguments: `auth=("mia", "…")`, `NetworkCredential("mia", "…")`.
  form(raw`(?:\bauth ?= ?|[Bb]asic_?[Aa]uth|(?:Network|Password)Credentials?)\([^\s,()]{1,64}, ?(?=["'])`),
];

/** The secrets in URLs, authorization headers and the logins of common commands. */
export function loginsIn(text: string): Span[] {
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
