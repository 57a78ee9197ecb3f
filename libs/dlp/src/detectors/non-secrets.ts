// Recognizes placeholders, code and prose where a secret could stand. A random password can start
// like any of them, so each rule needs the whole shape, or a text that reads as words.
import { anyOf, raw } from '../regex.js';
import { readsAsWords } from './readability.js';

const FILLER = /x{6}|X{6}|0{16}|EXAMPLE|REDACTED|PLACEHOLDER/;
/** These words suggest a placeholder, but a real password can hold one too: `Example2024!`. */
const FILLER_WORD = /Example|Redacted|Placeholder|(?<![A-Za-z])(?:example|redacted|placeholder)/;
/** Matches words joined like a token, such as `sk-ant-api03-some-long-name-in-plain-words`. */
const JOINED_WORDS = /^(?:(?:[a-z]{1,14}|[A-Z]{1,14})\d{0,2}[-_.]){3,64}(?:[a-z]{0,14}|[A-Z]{1,14})$/;
const YOURS = /(?:your|YOUR)[-_][A-Za-z]{3,12}[-_]|[-_](?:your|YOUR)[-_A-Z]/;

/** Whether a text in a token's format is only an example, such as `sk-xxxxxx…`, or a name. */
export const isPlaceholderToken = (token: string) =>
  FILLER.test(token) ||
  FILLER_WORD.test(token) ||
  JOINED_WORDS.test(token) ||
  YOURS.test(token) ||
  readsAsWords(token.slice(-32));

/** These are placeholders by their shape alone, such as `****` or `${TOKEN}`. */
const BLANK_OR_SLOT = anyOf(
  raw`^[*•●xX#._?-]+$|\*{4}|^[\w-]{0,8}\*{3}[\w-]{0,4}$|^[\w-]*(?:\.{3}|…)[\w-]*$|[-_](?:x{3}|X{3})`,
  raw`^\$(?:\d{1,2}|[A-Z]{1,4}|[a-z]{1,3})$|^\$[A-Z]+(?:\d[A-Z]*)?(?:_[A-Z\d]+)+$`, // $1, $PW, $S3_KEY
  raw`^[$#]?\{\w{0,3}\}$|^\$\{\w+(?::?[-=?][^}]*)?\}$|^\$?\{\{(?: .* |\.[a-z].*)\}\}$|^(?:\$?\{\{|<%=?|<\?=|\{%)-?$`,
  raw`^%(?:[sdvq@]|\.\*s)(?:\W{0,2}%[sd])*\W?$|^0x[\dA-Fa-f]{1,4}$`,
  raw`^\[[A-Z_]+_\d+\]$`, // a mask
  raw`^[A-Z]{2,}(?:_[A-Z]+\d?)+$`, // the name of a variable
  raw`^\^.*(?:\[(?:a-z|A-Z|0-9)|\\[dws][+*{]|\.\{\d)|^\[(?:a-z|A-Z|0-9)`, // a pattern
  raw`^HTTP/\d(?:\.\d)?"?$`, // what follows the path in a request's first line
  raw`^[a-z]{2,12}://|^(?:arn|env|file|vault|unix):|^%env\(`,
);
/** These are placeholders if they also read as words, such as `<your key>`. */
const REFERENCE = anyOf(
  raw`^\$(?:[A-Z_][A-Z\d_]*|[a-z_]+(?:[A-Z][a-z]+)*)$|^\$(?:env:|\w+::|[a-z_]+(?:->|\[|\.[a-z]))|^\${1,2}\(|[$#]\{|\{\{|<%`,
  raw`^\{[\w.:[\]'" -]*\}?$|^<[^>]*(?:>|$)|^\[[\w -]*\]?$|^%(?:\w+%|\(\w+\)?s?)$|^@\w+@$|^__\w+__$`,
  // Variables in a row, such as `$user:$password`, but not the password `$uper$ecret`.
  raw`^\$[a-z_]+(?:[:/@]\$[a-z_]+)+$|^\$[a-z][a-z\d]*_[a-z_]+(?:\$[a-z_]+)*$`,
  raw`^[a-z][a-z\d.-]+:\d{2,5}/`, // a URL without its scheme
  raw`^[:@!*&][a-z_]+$|^![A-Z][a-z]+$|^--?[a-z-]+$`, // a symbol, a YAML tag or a flag
  raw`^[a-z_]+(?:\|[a-z_]+(?::[\w,]+)?)+$`, // rules of validation, as in `required|min:8`
  raw`^(?:~|\.{1,2})/|^(?:/[a-z][\w.-]{0,24}){2,}/?$|^/[a-z]+$|^[A-Z]:\\`, // a path
  raw`^\s?[+.,] ?[\w$.()[\]]+ ?[+.,]\s?$`, // the code between two strings
);
/** Matches a real password that happens to stand between symbols, such as `<Tiger99!>`. */
const WORD_AND_NUMBER = /^[^\w$](?!Base64)[A-Z][a-z]+\d{2,4}\W{0,2}$/;
const INSTRUCTION = /(?:^|[-_. ])(?:your|insert|replace|enter|paste|put)[-_ ]|[-_ ]here$/i;
const QUALIFIERS =
  'my your the a an some new old test dummy fake sample user db api access auth client current confirm';
const NAMES_ITSELF = new RegExp(
  `^(?:(?:${QUALIFIERS.replaceAll(' ', '|')}|secure|strong)[-_ ]?){0,3}` +
    '(?:pass(?:word|wd|phrase)?|pwd?|secret|token|key|value|change[-_ ]?(?:me|it|this)|todo|tbd|n/a)$',
  'i',
);

const isInstruction = (value: string) =>
  (INSTRUCTION.test(value) || FILLER_WORD.test(value)) && !/\d\d|[!@#]/.test(value);

/** Whether a value only stands for a secret: a variable, a path, or `enter-key-here`. */
export const isPlaceholder = (value: string) =>
  BLANK_OR_SLOT.test(value) ||
  FILLER.test(value) ||
  NAMES_ITSELF.test(value) ||
  ((REFERENCE.test(value) || isInstruction(value)) && !WORD_AND_NUMBER.test(value) && readsAsWords(value));

const NAME = raw`[A-Za-z_$][A-Za-z_$]*(?:(?:_1|(?<=SHA)1|(?<=[Mm][Dd])5|2|4j|8|16|32|64|256|509|512)[A-Za-z_]*){0,2}`;
const MEMBER = raw`(?:[?!]?\.|->|::)${NAME}`;
const ARGUMENTS = raw`[([](?:$|[\])"'a-z_$&*:(@-]|\[[A-Za-z_]{3}|[A-Z_]{2}|[A-Z][A-Za-z]+(?:$|[(),.])|\d{1,3}(?:$|[\]),:]))`;
/** Matches the start of code: a call, an index, a generic type, a member or a bracket. */
const EXPRESSION = anyOf(
  raw`^[!&*@(]{0,2}${NAME}(?:${MEMBER})*(?:!?${ARGUMENTS}|<${NAME}[>,[])`,
  raw`^[!&*@(]{0,2}${NAME}(?:${MEMBER})+\d?(?:$|[!?,;)}|&@])`,
  raw`^[([{](?!\w+\d[)\]}]$)|^["'][+,;).]`,
);
/** Code whose names are too short to read as words: `pw[:-1]`, `e.pw`, `b64(s)`, `[]`. */
const TERSE_EXPRESSION = anyOf(
  raw`^[!&*]?(?:[a-z_]+\d{0,2}|[A-Z])(?:(?:\??\.|->)[A-Za-z_][a-z_]*|\[[a-z\d:+-]{0,8}\]?|\([a-z\d_,.'"]{0,12}\)?)+[,;)}]*$`,
  raw`^[a-z]{3,}(?:[-_][a-z]+)*\([a-z].*\)$`, // a whole call, whatever its arguments
  raw`^[()[\]{}"',;]+$`,
);
/** A piece of minified code, which has no spaces to end a value. */
const MINIFIED = /[,;{(=&][a-z]\.[a-z]{4}|[,;{][a-z]{4,}[A-Z][a-z]+:|[;}](?:let|var|const|return|if\(|function|else)/;
/** Generated passwords often contain these symbols, and expressions hardly ever do. */
const NOT_IN_CODE = /[#^~%]/;

/** Whether an unquoted value is code, such as `getToken()` or `req.body.password`. */
export const isExpression = (value: string) =>
  TERSE_EXPRESSION.test(value) ||
  MINIFIED.test(value) ||
  (EXPRESSION.test(value) &&
    !NOT_IN_CODE.test(value.slice(0, 12)) &&
    readsAsWords(value.replace(/\b\w\b|[@[].*/g, '')));

const IDENTIFIER =
  /^[_*&]?[A-Za-z][a-z]*(?:(?:_[a-z]+)+|(?:[A-Z][a-z]+|[A-Z](?=[A-Z])|(?<=[A-Z])[A-Z](?![A-Za-z]))+)\d?_?$/;
/** A type with a standard's number inside: `Uint8Array`, `OAuth2AccessToken`. */
const NUMBERED_TYPE = /^[A-Z][A-Za-z]*(?:(?:2|7|8|16|32|64|509)(?:[A-Z][a-z]*)+){1,2}$/;
const ABOUT_SECRETS = /^[A-Za-z_]*(?:pass(?:word|wd)?|pwd?|token|secret|key)\d?$/;
/** A variable that is named for its secret's encoding or size: `b64Pwd`, `aes256Key`. */
const ENCODED_SECRET = /^[a-z]{1,6}(?:32|64|128|256)(?:Pass(?:word|wd)?|Pwd|Token|Secret|Key)$/;

/** Whether a value could name a variable or a type: `hashed_pw`, `userInput`, `password2`. */
export const isIdentifier = (value: string) =>
  ENCODED_SECRET.test(value) ||
  ((IDENTIFIER.test(value) || NUMBERED_TYPE.test(value) || ABOUT_SECRETS.test(value)) &&
    readsAsWords(value.replace(/^[a-z](?=[A-Z_])/, '')));

const DESCRIPTIONS = new Set(
  `true false null none nil text string number boolean object varchar bigint integer buffer undefined optional required
  mandatory necessary unknown hidden empty invalid incorrect correct secure insecure unsafe strong stronger weaker longer
  shorter simple complex random unique private public absent present default secrets forgotten stolen broken chosen
  written unset always already before different identical similar enough better common obvious important sensitive
  temporary permanent current active inactive obsolete insufficient plaintext cleartext bcrypt argon2 argon2id scrypt
  pbkdf2 base64 sha256 sha512 utf-8 aes256 aes-256 sha-256 oauth2 prompt manual please contact failure success mismatch
  minimum maximum policy length change update forgot confirm create choose enter above below inside elsewhere somewhere
  anymore though either secret continue access proceed complete submit server database anyone someone everyone others
  nobody nothing something anything whatever credentials hashed encrypted enabled disabled errata sbagliata scaduta
  falsch abgelaufen incorrecta incorrecte obbligatoria obligatoire obligatoria contraseña`.split(/\s+/),
);
const MEASURE = /^\d+-?(?:char|digit|bit|byte|day|word|letter)[a-z-]*$|^\d{1,3}(?:\+|-\d{1,3})$|^n?(?:var)?char2?\(\d/i;

/** Whether a word describes a password, as in `password is invalid` or `password: string`. */
export const isDescription = (word: string) =>
  DESCRIPTIONS.has(word.toLowerCase().replace(/^\*(.*)\*$|\?,?$|\.$/, '$1')) || MEASURE.test(word);

/** Whether a word ends like an adjective or an adverb, as in `the password is expired`. */
export const isInflected = (word: string) =>
  /^[A-Za-z][a-z-]*(?:ed|ing|ly|ble|ive|less|tion|ment|ial|ical|ous|ful)$/.test(word) && readsAsWords(word);

const MESSAGE = anyOf(
  raw`^[,;)+]?\s|\s$|^\)[;,.]`, // the code between two strings
  '^[A-ZÀ-Þ][a-zß-ÿ]+(?: [A-Za-zÀ-ÿ]+)+[.!?:]',
  raw`[Pp]ass(?:word|wort|phrase)s?[ :]| [Pp]ass(?:word|wort|phrase)|[Mm]ot de passe|^Password$`,
  raw`^[A-Z][a-z]+ .*\b(?:the|is|be|to|not|of|least|must)\b`,
);

/** Whether a text in quotes is a label or a message, as in `"password": "Enter password"`. */
export const isMessage = (value: string) =>
  /^[\u3000-\ud7a3]+$/.test(value) ||
  (MESSAGE.test(value) && (readsAsWords(value) || /^\W{0,8} \w* \W{0,8}$|^\W+$/.test(value)));
