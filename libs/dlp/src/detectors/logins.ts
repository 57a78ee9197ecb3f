// Finds secrets by their position: in URLs, authorization headers, commands and cookies.
import type { Span } from '../finding.js';
import { anyOf, matchAt, raw } from '../regex.js';
import { isExpression, isPlaceholder } from './non-secrets.js';
import { looksRandom, readsAsWords } from './readability.js';
import { valueAt } from './value-parser.js';

/** A syntax in which a secret has a fixed place, and so needs no name. */
interface LoginSyntax {
  /** A global pattern. The secret is its final group, or else the value after the match. */
  pattern: RegExp;
  isSecret: (value: string) => boolean;
}

const isPassword = (value: string) => value.length >= 3 && !isPlaceholder(value);

/** Rejects the next word of a sentence (`Bearer tokens`) and a scheme (`AWS4-HMAC-SHA256`). */
const isBearerToken = (value: string) =>
  !isPlaceholder(value) &&
  !value.startsWith('AWS4-') &&
  ((/\d/.test(value) && !readsAsWords(value)) || (value.length >= 16 && looksRandom(value)));

const isEncodedLogin = (value: string) => /^[ -9;-~]{2,}:[ -~]*$/.test(Buffer.from(value, 'base64').toString('latin1'));

const syntax = (source: string, isSecret = isPassword): LoginSyntax => ({ pattern: new RegExp(source, 'g'), isSecret });

/** Matches `://user:`, but not `://host:8080/`, where a port follows the colon. */
const URL_USER = raw`://[^\s/:"'<>?#[]{0,128}:(?!\d{2,5}/|(?:80|443|\d{4,5})[?#,;"')])`;
/** A password may contain `@`, so it runs to the last `@` before the host. */
const URL_PASSWORD = raw`(?:(?!://|["'],["']|@[a-z\d.-]{4,64}(?::\d{1,5})?[/?,"'])\S){1,256}`;
const LOGIN_CALL = raw`auth ?= ?|asic_?[Aa]uth|(?:Network|Password)Credentials?|\.login|getConnection`;
const AUTH_SCHEME = raw`[Bb]earer|BEARER|uthorization["']?[:,] ?["']?(?:[Tt]oken |Api-?Key |Bot |SSWS |OAuth |NTLM |Negotiate )?`;

/** A new syntax also needs an entry in `LOGIN_NGRAMS`, or texts that have it are skipped. */
const SYNTAXES: LoginSyntax[] = [
  syntax(raw`${URL_USER}(${URL_PASSWORD})(?=@[\w[$\{<])`),
  // A token can stand in the user's place: `https://…@github.com`.
  syntax(raw`://([\w-]{20,256})(?=(?::x-oauth-basic|:)?@\w)`, isBearerToken),
  // Go's database drivers write a login as `app:…@tcp(db:3306)/shop`.
  syntax(raw`:(?<=(?:^|[\s"'=\x60])\w{1,32}:)(?!//)(\S{1,128}?)(?=@tcp\()`),
  syntax(
    raw`(?:${AUTH_SCHEME})(?: ["'] ?\+ ?["']|[ +]{0,4})((?=[\w.~+/|-]{8})[\w.~+/|-]*[\w~+/-]={0,2})`,
    isBearerToken,
  ),
  syntax(raw`(?:[Bb]asic|BASIC)[ +]([A-Za-z\d+/]{7,4096}={0,2})`, isEncodedLogin),
  syntax(
    raw`(?:IDENTIFIED|identified) (?:(?:WITH|with) \w{1,32} )?(?:BY (?!PASSWORD|VALUES|RANDOM)(?=\S{0,64}\d)|(?:BY|(?<=\b(?:user|grant) .{1,200})by) (?=["']))`,
  ),
  syntax(raw`jdbc:oracle:\w{1,8}:\w{1,32}/(\S{1,128})(?=@)`),
  syntax(raw`echo ["']?(?:\w{1,32}:)?(\S{1,128}?)(?=["']? ?\| ?(?:sudo )?(?:chpasswd|[^\n|]{1,128}--password-stdin))`),
  // The last two arguments are a user and a password: `smtp.login("mia", "…")`.
  syntax(raw`(?:${LOGIN_CALL})\((?:[^\s,()]{1,256},\s{0,32}){1,2}(?=["'][^\n]{1,128}?["']\))`),
];

/** Most texts match no syntax, and one combined search shows that fastest. */
const ANY_SYNTAX = anyOf(...SYNTAXES.map(({ pattern }) => pattern));

/** Finds secrets in URLs, authorization headers, connection strings and login calls. */
export function loginsIn(text: string): Span[] {
  if (!ANY_SYNTAX.test(text)) return [];
  const spans: Span[] = [];
  for (const { pattern, isSecret } of SYNTAXES) {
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

/** Matches the space between arguments, with the line continuations of sh, cmd and PowerShell. */
const GAP = raw`(?:[ \t]|[\\^\x60] ?\r?\n){1,32}`;
const USER = raw`["']?[^\s:%"']{0,64}`;
/** Matches an API key that is given as the user, with an empty password: `-u KEY:`. */
const KEY_AS_USER = raw`["']?(?=[\w+/=.-]{20,256}:[Xx]?(?:["'\s]|$))`;

// Each row has commands and what precedes their password, as in `curl -u mia:…` or `mysql -p…`. A
// new row also needs an entry in `LOGIN_NGRAMS`.
const PASSWORD_OPTIONS = [
  ['curl', raw`(?:-[sSkvLfiI]{0,5}[uU]|--user|--proxy-user)(?:=|${GAP})?(?:${KEY_AS_USER}|${USER}:)`],
  ['http https', raw`(?:-a|--auth)${GAP}${USER}:`],
  ['mysql mysqladmin mysqldump mysqlimport mariadb', '-p'],
  ['login mongo mongosh mongodump mongorestore mongoexport mongoimport', `-p${GAP}`],
  ['sshpass', `(?<=sshpass )-p(?:${GAP})?`],
  ['redis-cli', `-a${GAP}`],
  ['sqlcmd mosquitto_pub mosquitto_sub zip unzip', `-P${GAP}`],
  ['ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami', `-w${GAP}`],
  ['smbclient', `-U(?:${GAP})?${USER}%`],
  ['htpasswd', raw`-[A-Za-z]{0,3}b[A-Za-z]{0,3} (?:[^\s-]\S{0,128} ){1,2}(?=[^\s|>])`],
  ['sqlplus', raw`\w{1,32}/`],
  ['ConvertTo-SecureString', `(?<=String )(?=["'])`],
] as const;

const OPTION_BY_COMMAND = new Map(
  PASSWORD_OPTIONS.flatMap(([commands, source]) => {
    const option = new RegExp(raw`(?<=\s)${source}(?=\S)`, 'g');
    return commands.split(' ').map((command) => [command, option] as const);
  }),
);
const COMMAND = new RegExp(raw`\b(${[...OPTION_BY_COMMAND.keys()].join('|')})(?:\.exe)?(?=[ \t])`, 'g');
/** Matches a command's arguments, up to the end of its line or the next `|`, `&&` or `;`. */
const ARGUMENTS = /(?:[\\^`] ?\r?\n| '[^']{0,2048}'|(?! \| | && |; )[^\n]){0,2048}/y;
const MIN_PASSWORD = 3;

/** Finds passwords among the arguments of well-known commands. */
export function commandPasswordsIn(text: string): Span[] {
  const spans: Span[] = [];
  /** This keeps arguments from being read twice, so `curl curl curl …` takes linear time. */
  const readTo = new Map<RegExp, number>();
  for (let command = matchAt(COMMAND, text, 0); command; command = COMMAND.exec(text)) {
    const option = OPTION_BY_COMMAND.get(command[1] ?? '');
    if (option === undefined || command.index < (readTo.get(option) ?? 0)) continue;
    const line = command[0] + (matchAt(ARGUMENTS, text, COMMAND.lastIndex)?.[0] ?? '');
    readTo.set(option, command.index + line.length);
    while (option.test(line)) {
      const value = valueAt(text, command.index + option.lastIndex);
      if (value && value.text.length >= MIN_PASSWORD && !isPlaceholder(value.text)) {
        spans.push({ start: value.start, end: value.end });
      }
      option.lastIndex = Math.max(option.lastIndex + 1, (value?.end ?? 0) - command.index);
    }
  }
  return spans;
}

/** Matches the start of a cookie list: `Cookie: `, `"set-cookie": ["`, `cookies={`, `-b '`. */
const LIST_START =
  /cookies?(?:[-_]?(?:header|string|jar))?[\\"'\]]{0,3}[ \t]{0,8}(?:=>|:=|[:=,(]|\s)[\s\\"'`[{$]{0,24}| -b \$?["']?/gi;
/** One cookie or attribute, as `name=value` or as `"name": "value"`. */
const COOKIE = /([\w.$%[\]-]{1,128})(?:(?:=\\?"?|["']: ?["'])([^\s;,"'`\\]{0,4096}))?/y;
const SEPARATOR = /\\?["']?[;,][\s"']{0,24}/y;
/** The rest of a value that holds spaces or JSON, such as the date of `Expires`. */
const REST_OF_VALUE = /[^;\n]{1,256}; /y;

const SESSION_NAME = /sess|sid|auth|token|jwt|[cx]srf|login|logged|remember|identity|secret|ticket|key/i;
/** The attributes of `Set-Cookie`, and the cookies of web analytics, are never secrets. */
const HARMLESS_NAME = /^(?:path|domain|expires|max-age|samesite|_ga\w*|_gid|_gcl\w*|_fbp|__utm\w)$/i;
const MIN_SESSION = 6;
const MIN_RANDOM = 16;

function isSession(name: string, value: string): boolean {
  if (value.length < MIN_SESSION || HARMLESS_NAME.test(name) || isPlaceholder(value)) return false;
  if (isExpression(value)) return false;
  return SESSION_NAME.test(name)
    ? /\d/.test(value) || !readsAsWords(value)
    : value.length >= MIN_RANDOM && looksRandom(value);
}

/** Finds cookies that can sign someone in: those named like a session, or long and random. */
export function cookiesIn(text: string): Span[] {
  const spans: Span[] = [];
  for (let from = 0; matchAt(LIST_START, text, from);) {
    from = LIST_START.lastIndex;
    let isList = false;
    for (let cookie = matchAt(COOKIE, text, from); cookie; cookie = matchAt(COOKIE, text, from)) {
      const [written, name = '', value] = cookie;
      // A bare word such as `Cookie` may be the header of the next list.
      if (value === undefined && /cookie/i.test(name)) break;
      if (value !== undefined && isSession(name, value)) {
        const start = from + written.indexOf(value, name.length + 1);
        spans.push({ start, end: start + value.length });
      }
      from += written.length;
      isList ||= written.includes('=');
      const gap = matchAt(SEPARATOR, text, from) ?? (isList ? matchAt(REST_OF_VALUE, text, from) : null);
      from += gap?.[0].length ?? 0;
    }
  }
  return spans;
}
