const FILLER = /x{6}|X{6}|0{16}|EXAMPLE|[Ee]xample|REDACTED|[Rr]edacted|PLACEHOLDER|[Pp]laceholder/;
const INSTRUCTION = /(?:^|[-_. ])(?:your|insert|replace|enter|paste|put)[-_ ]|[-_ ]here$/i;
/** `sk-ant-api03-some-long-name-in-plain-words` */
const WORDS = /^(?:(?:[a-z]{1,14}|[A-Z]{1,14})\d{0,2}[-_.]){3,64}(?:[a-z]{0,14}|[A-Z]{1,14})$/;

/** Whether a text in a token's form only shows where one would go. */
export const marksAPlace = (token: string) =>
  FILLER.test(token) || WORDS.test(token) || /(?:your|YOUR)[-_][A-Za-z]{3,12}[-_]|[-_](?:your|YOUR)[-_A-Z]/.test(token);

/** Letters mixed with digits, or capitals more densely than in a name. */
export const looksRandom = (text: string) =>
  /\d[A-Za-z]+\d|[A-Za-z]\d+[A-Za-z]/.test(text) || (text.match(/[a-z][A-Z]/g)?.length ?? 0) * 7 > text.length + 6;

const REFERENCE = new RegExp(
  [
    String.raw`^\$(?:[A-Z_][A-Z\d_]*|[a-z_]+(?:[A-Z][a-z]+)*|\d{1,2})$|^\$(?:env:|[a-z_]+(?:->|\[|\.[a-z]))|^\$\(|[$#]\{|\{\{|<%`,
    String.raw`^\{[\w.:[\]'" ]*\}?$|^<[^>]*(?:>|$)|^\[[\w -]*\]?$|^%(?:\w+%|\(\w+\)?s?|[sdvq](?:\W{0,2}%[sd])*)$|^0x[\dA-Fa-f]{1,4}$|^[:@!*&][a-z_]+$|^![A-Z][a-z]+$`,
    String.raw`^[A-Z]+(?:_[A-Z]+\d?)+$|^--?[a-z-]+$`, // the name of a variable or a flag
    String.raw`^(?:~|\.{1,2})/|^(?:/[a-z][\w.-]{0,24}){2,}/?$|^/[a-z]+$|^[A-Z]:\\|^[a-z]+://|^(?:arn|env|file|vault):`,
    String.raw`^\^|\\[dws][+*{]|\[[aA0]-[zZ9]`, // a pattern
  ].join('|'),
);
const BLANKED = /^[*•●xX#._?-]+$|\*{3}|\.\.\.|…|[-_](?:x{3}|X{3})/;
const NAMES_ITSELF =
  /^(?:(?:my|your|the|a|an|some|new|old|test|dummy|fake|sample|user|db|api|access|auth|client|current|confirm|secure|strong)[-_ ]?){0,3}(?:pass(?:word|wd|phrase)?|pwd?|secret|token|key|value|change[-_ ]?(?:me|it|this)|todo|tbd|n\/a)$/i;

/** Whether a value only stands for a secret: a variable, a path, a blank or a word of instruction. */
export const isStandIn = (value: string) =>
  REFERENCE.test(value) ||
  BLANKED.test(value) ||
  FILLER.test(value) ||
  INSTRUCTION.test(value) ||
  NAMES_ITSELF.test(value);

const NAME = String.raw`[A-Za-z_$][A-Za-z_]*(?:(?:2|32|64|256|512)[A-Za-z_]*)?`;
const EXPRESSION = new RegExp(
  String.raw`^[!&*@(]{0,2}(?:${NAME}(?:(?:[?!]?\.|->|::)${NAME})*(?:[([](?:$|[\])"'a-z_]|[A-Z_]{2}|[A-Z][a-z]+[(),.]|\d{1,3}[\]),:]|\d+$)|<[A-Za-z]+[>,[])` +
    String.raw`|${NAME}(?:(?:[?!]?\.|->|::)${NAME})+\d?!?$)|^[([{]`,
);
/** `hashed_pw`, `userInput`, `password2` */
const VARIABLE =
  /^_?[a-z]+(?:(?:_[a-z]+)+|(?:[A-Z][a-z]+)+)$|^(?:[A-Z][a-z]+){2}$|^[a-z_]*(?:pass(?:word|wd)?|pwd?|token|secret|key)\d?$/;

/** Whether a value without quotes is a call, a member or a variable. */
export const isCode = (value: string) => EXPRESSION.test(value) || VARIABLE.test(value);

const SAID_OF_PASSWORDS = new Set(
  `string number boolean object varchar bigint integer buffer undefined optional mandatory necessary unknown hidden
  invalid incorrect correct secure insecure unsafe strong stronger weaker longer shorter simple complex random unique
  private public absent present default secrets forgotten stolen broken chosen written unset always already before
  different identical similar enough better common obvious important sensitive temporary permanent current active
  inactive obsolete insufficient plaintext cleartext bcrypt argon2 argon2id scrypt pbkdf2 base64 sha256 sha512 utf-8
  aes256 aes-256 sha-256 oauth2 prompt manual please contact failure success mismatch minimum maximum policy length
  change update forgot confirm create choose enter above below inside elsewhere somewhere anymore though either secret
  continue access proceed complete submit server database anyone someone everyone others nobody nothing something
  anything whatever credentials errata sbagliata scaduta falsch abgelaufen incorrecta incorrecte obbligatoria`.split(
    /\s+/,
  ),
);

/** Whether a word describes a password or names its type, as in `the password is expired` or `password: string`. */
export const isDescription = (word: string) =>
  SAID_OF_PASSWORDS.has(word.toLowerCase()) ||
  /^[A-Za-z][a-z-]*(?:ed|ing|ly|ble|ive|less|tion|ment|ial|ical|ous|ful)$|^\d+-?(?:char|digit|bit|byte|day|word|letter)|^\d{1,3}(?:\+|-\d{1,3})$/.test(
    word,
  );
