import type { Span } from '../finding.js';
import { matchAt, testAt } from '../regex.js';

const words = (list: string) => list.split(' ');

/** These words name a password even inside another word, as in `PGPASSWORD`. */
export const PASSWORD_WORDS = [
  ...words('password passwd passphrase passcode passwort pwd kennwort contraseña senha пароль'),
  ...words(
    'requirepass masterauth storepass keypass wachtwoord pswd dbpass sqlpass sshpass userpass rootpass adminpass',
  ),
  ...words('密码 密碼 口令 パスワード 비밀번호'),
  'mot de passe',
];

/** These words can name a secret, but also have other uses. */
export const KEY_WORDS = [
  ...words('secret token key pass pw psk auth authorization credentials credential signature sig pin'),
  ...words('cookie session sessionid sessid sid _pat bearer 密钥 秘钥 令牌'),
];

/** Each Latin-script word above contains one of these. A text with none is not searched. */
export const SECRET_NGRAMS = words(
  'pass pw pswd nnwo seña enha htwo secr ntia toke key psk auth sig pin okie sess sid _pat arer',
);

/** Each syntax and command in `logins.ts` contains one of these, of 4 characters at most. */
export const LOGIN_NGRAMS = [
  ...words(':// @tcp tifi arer asic auth okie ntia jdbc chpa ogin etco'),
  ...words('curl http sql iadb ongo shpa is-c osqu zip ldap smbc htpa to-s'),
];

/**
 * What a name says its value is. A `password` is any text, and a `pin` is digits. A `key`, as under
 * `api_key`, is any text but plain words. A `token` has an ambiguous name, so it must look
 * generated. An `id`, as under `session` or `STRIPE_KEY`, is secret only if long and random.
 */
export type SecretKind = 'password' | 'pin' | 'key' | 'token' | 'id';

/** The name of a secret, from its keyword to its end: `TOKEN_PROD` in `API_TOKEN_PROD`. */
export interface SecretName extends Span {
  kind: SecretKind;
}

const KEYWORD = new RegExp([...PASSWORD_WORDS, ...KEY_WORDS].sort((a, b) => b.length - a.length).join('|'), 'gi');

/** Builds a sticky pattern that matches just after one of these words. */
const afterWord = (list: string) => new RegExp(`(?<=(?:${list.split(/\s+/).join('|')})[-_. ]?)`, 'iy');

const AFTER_SECRET_KIND = afterWord(`api access secret private account auth master signing encryption subscription app
  application client license licence session admin service openai shared bearer refresh bot consumer webhook hmac`);
/** After these words, a key or token is not secret, as in `page_token` and `cache_key`. */
const AFTER_HARMLESS_KIND = afterWord(`page next continuation sync pagination cancellation idempotency cache public pub
  primary foreign sort partition object row host gpg pgp websocket site publishable routing project`);
/** Matches the prefix of a flag that takes no value, such as `--no-password` or `--ask-pass`. */
const IN_SWITCH = /(?<=--(?:no|disabled?|skip|ask|without)-)/y;
const AFTER_PART_OF_NAME = /(?<=[A-Za-z\d][-_.]|[?&])|(?<=[a-z\d])K|(?<=[A-Z]{2})KEY/y;
/** A bare `key` usually names a hash or a map entry, so it needs a long value of mixed case. */
const KEY_OF_MIXED_CASE = /\b[Kk]ey["']? ?[=:] ?["']?(?=[\w-]{0,32}[A-Z])(?=[\w-]{0,32}[g-z])[\w+/-]{24}/y;
const STARTS_WORD = /(?<![A-Za-z])|(?<=[a-z])[A-Z]/y;

/** Matches letters that make a keyword part of another word, as in `keyboard` and `passed`. */
const LONGER_WORD = /(?!s(?![a-z])|key|value|code|confirm|prod|dev|test|old|new)[a-z]/y;
/** These leave a name's meaning as it is: `password_confirmation`, `secret key`, `PASSWORD2`. */
const PLAIN_SUFFIX =
  /(?:[-_. ]?(?:key(?:_base)?|value|code|confirm(?:ation)?|prod|dev|test|old|new)(?![a-z])|_?\d{1,2}(?=["']? ?[=:]|$))?/iy;
/** The rest of an identifier: `_FOR_CI` in `TOKEN_FOR_CI`, or a plural's `s`. */
const OTHER_SUFFIX = /[sS]?(?:(?:[-_][A-Za-z\d]{1,16}|(?<=[a-z])[A-Z][a-z\d]{1,15}){1,4})?(?![A-Za-z])/y;
/** These suffixes name something about a secret, as in `password_file` and `tokenType`. */
const ABOUT_A_SECRET = new RegExp(
  `file path dir url uri endpoint name id arn ref type kind hint len size count limit max min policy rule regex pattern
  format hash digest sha md5 alg method mode scheme enc expir ttl time date age at$ field label header param prefix
  version address error message provider class env var fingerprint user`
    .split(/\s+/)
    .join('|'),
  'i',
);

/** Classifies a keyword by the word before it: `api_key` is a secret, and `cache_key` is not. */
function kindOfWord(text: string, word: string, index: number): SecretKind | undefined {
  const holds = (pattern: RegExp) => testAt(pattern, text, index);
  const lower = word.toLowerCase();
  if (PASSWORD_WORDS.includes(lower) || word === 'SECRET') return 'password';
  switch (lower) {
    case 'key':
    case 'token':
    case 'secret':
      if (holds(AFTER_HARMLESS_KIND)) return undefined;
      if (holds(AFTER_SECRET_KIND)) return 'key';
      if (lower !== 'key') return 'token';
      return holds(AFTER_PART_OF_NAME) || holds(KEY_OF_MIXED_CASE) ? 'id' : undefined;
    case '_pat':
      return 'token';
    case 'session':
    case 'sessionid':
    case 'sessid':
      return 'id';
  }
  if (!holds(STARTS_WORD)) return undefined;
  if (lower === 'pw' || (lower === 'pass' && /\w[-_.]$/.test(text.slice(Math.max(0, index - 2), index))))
    return 'password';
  if (lower === 'pin') return 'pin';
  return ['sid', 'signature', 'cookie', 'authorization'].includes(lower) ? 'id' : 'token';
}

/** Extends a keyword to the whole name, whose suffix can weaken or cancel its meaning. */
function nameOf(text: string, { 0: word, index }: RegExpExecArray): SecretName | undefined {
  const wordEnd = index + word.length;
  if (word < '\u3000' && matchAt(LONGER_WORD, text, wordEnd)) return undefined;
  const kind = kindOfWord(text, word, index);
  if (kind === undefined || matchAt(IN_SWITCH, text, index)) return undefined;
  const plain = matchAt(PLAIN_SUFFIX, text, wordEnd)?.[0] ?? '';
  const other = matchAt(OTHER_SUFFIX, text, wordEnd + plain.length)?.[0] ?? '';
  const name = { start: index, end: wordEnd + plain.length + other.length };
  if (other === '' || word >= '\u3000') {
    return { start: index, end: wordEnd + plain.length, kind: kind === 'token' && /key/i.test(plain) ? 'key' : kind };
  }
  if (/^session[-_]?id$/i.test(word + other)) return { ...name, kind };
  if (ABOUT_A_SECRET.test(other) || kind === 'pin' || kind === 'id') return undefined;
  return { ...name, kind: kind === 'token' ? 'id' : 'token' };
}

/** Finds the next name of a secret, starting at the index `from`. */
export function nextSecretName(text: string, from: number): SecretName | undefined {
  for (let word = matchAt(KEYWORD, text, from); word; word = KEYWORD.exec(text)) {
    const name = nameOf(text, word);
    if (name) return name;
  }
  return undefined;
}

const MAX_KEY_LENGTH = 128;
/** What a column's header may have after its name: `Password (admin)`, `API key:`. */
const KEY_REMARK = /\s*(?:\([^()]*\))?[\s:*]*$/;

/** The kind of secret that a parameter name, JSON key or column header names, if any. */
export function secretKindOfKey(key: string): SecretKind | undefined {
  const text = key
    .slice(-MAX_KEY_LENGTH)
    .replace(KEY_REMARK, '')
    .replace(/(?<!s)s$/i, '');
  if (/cookie$/i.test(text)) return 'key';
  for (let name = nextSecretName(text, 0); name; name = nextSecretName(text, name.start + 1)) {
    if (name.end === text.length) return name.kind;
  }
  return undefined;
}
