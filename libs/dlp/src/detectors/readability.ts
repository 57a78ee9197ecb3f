// Tells generated secrets from names, placeholders and prose, which are made of words.

/** Each letter, then the letters that usually follow it in English and in identifiers. */
const FOLLOWERS = `a:bcdfgiklmnprstuvwxy b:aceijlorsuy c:acehiklorstuy d:abcdegilorstuy e:abcdefghilmnopqrstuvwxy
  f:aefilorstuy g:aeghilmnorstu h:aeimorstuy i:abcdefgklmnoprstvxz j:aeosu k:aeins l:abdefilnopstuvy m:abdeilmnopsuy
  n:acdefgiklmnopstuvy o:abcdefgiklmnoprstuvwx p:adehilmoprstuy q:u r:abcdefgiklmnoprstuvwy s:acefhiklmnopqrstuwy
  t:acdefhilmoprstuwy u:abcdefgilmnprst v:aeio w:aehinorsw x:aceipt y:ceilmnopst z:aeio`;

const USUAL_PAIRS = new Set(
  FOLLOWERS.split(/\s+/).flatMap((entry) => Array.from(entry.slice(2), (next) => entry.charAt(0) + next)),
);

/** These words are too short, or have too few vowels, to be recognized by their letter pairs. */
const SHORT_WORDS = new Set(
  `an as at be by db do id if in io is it js my no of ok on or os pg pw to up cfg cmd ctx dsn ftp gcp http https jdbc
  json jwt kms ldap mqtt mysql npm psk ptr pwd sdk smtp sql src ssh ssl std str tls tmp txt utf xml
  aes api msg md asn csrf dsl uuid hmac jwk oauth oidc pbkdf pkcs rsa saml sha uint url 256 509 512`.split(/\s+/),
);

/** A number, or a word in any case: `getHTTPToken2` has `get`, `HTTP`, `Token` and `2`. */
const PIECE = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
const LETTERS_PER_ODD_PAIR = 7;
const MIN_SHARE_IN_WORDS = 0.7;
const MIN_MEAN_PIECE_LENGTH = 3;
/** Only this many characters of a text are examined. */
const MAX_JUDGED = 128;

function isWord(piece: string): boolean {
  const word = piece.toLowerCase();
  if (SHORT_WORDS.has(word)) return true;
  if (word.length < 3 || !/[aeiouy]/.test(word)) return false;
  let oddPairs = 0;
  for (let at = 1; at < word.length; at++) if (!USUAL_PAIRS.has(word.slice(at - 1, at + 1))) oddPairs++;
  return oddPairs * LETTERS_PER_ODD_PAIR <= word.length;
}

/** Whether a text is mostly words: `req.body.newPassword` is, and `iWucUgMm.aE7` is not. */
export function readsAsWords(text: string): boolean {
  const pieces = text.slice(0, MAX_JUDGED).match(PIECE) ?? [];
  let total = 0;
  let inWords = 0;
  for (const piece of pieces) {
    total += piece.length;
    if (isWord(piece)) inWords += piece.length;
  }
  return inWords >= MIN_SHARE_IN_WORDS * total && total >= MIN_MEAN_PIECE_LENGTH * pieces.length && total > 0;
}

/** Whether letters alternate with digits, or capitals stand more densely than in a name. */
export const looksRandom = (text: string) =>
  (/\d[A-Za-z]+\d|[A-Za-z]\d+[A-Za-z]/.test(text) || (text.match(/[a-z][A-Z]/g)?.length ?? 0) * 7 > text.length + 6) &&
  !readsAsWords(text);
