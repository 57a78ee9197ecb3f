// A named secret is a name, a tie and a value, as in `password`, ` = ` and `hunter2`. This file judges the value.
import type { Subject } from '../detector.js';
import type { Span } from '../finding.js';
import { matchAt } from '../match-at.js';
import { looksRandom, readsAsWords } from './readability.js';
import { nextSecretName, type Sort, sortOfKey } from './secret-names.js';
import { type Tie, tieAfter } from './secret-ties.js';
import { isDescription, isExpression, isIdentifier, isInflected, isMessage, isStandIn } from './secret-values.js';
import { valueAt } from './written-values.js';

export { sortOfKey };

/** A value, with what its surroundings say of it. */
interface Candidate {
  value: string;
  tie: Tie;
  isQuoted: boolean;
  /** No more words follow it in its sentence or statement. */
  endsClause: boolean;
}

const MIN_PASSWORD = 4;
const MIN_WORD = 6;
const MIN_KEY: Record<Tie, number> = { set: 8, assigned: 8, said: 12, adjacent: 16 };
const MIN_ID = 20;
const MAX_UNDER_KEY = 4096;
const MAX_READ_AGAIN = 64;

const CLAUSE_END = /[.,;!]?(?:[ \t]*(?:$|[\r\n#])|[&;"'<\u3000-\ud7a3])|[.,] | and /y;
const NOT_A_KEY = new RegExp(
  [
    /^[a-z]+(?:[-_./][a-z]+)+[-_.]?v?\d{0,4}$|^[a-z]{2,12}\d?(?:[-_][a-z]+)+$/, // a name with a number in it
    /^v?\d+\.\d+(?:$|[.-])|^\d{4}-\d\d-\d\d/, // a version or a date
    /^0x[\da-fA-F]{1,40}L?$/, // an address in memory or on a blockchain
    /^[A-Za-z][\w.$]*[a-z]{3}(?:@[\da-f]{5,8}|\{[\da-f]{5,8})(?![\w])/, // an object as Java prints it
  ]
    .map(({ source }) => source)
    .join('|'),
);
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const TOKEN_CHARACTERS = /^[\w+/=.~:|%-]+$/;

const isMixed = (value: string) => /\p{L}/u.test(value) && /[\d!@#$%^&*+=?~]/.test(value);
const isFirm = (tie: Tie) => tie === 'set' || tie === 'assigned';

function isPassword({ value, tie, isQuoted, endsClause }: Candidate): boolean {
  if (tie === 'adjacent' && !/^\d+$/.test(value)) {
    if (value.includes(' ') || value.length < MIN_WORD) return false;
    if (isQuoted) return isMixed(value) || looksRandom(value);
    const isNoise = value.length >= 10 && !readsAsWords(value) && /[a-z]/.test(value) && /[A-Z]/.test(value);
    return isNoise || (/^[^-/_.:,;()[\]"'?=]/.test(value) && isMixed(value) && /\d/.test(value));
  }
  if (isQuoted && tie !== 'adjacent') return !isMessage(value);
  if (/^\d+$/.test(value)) return isFirm(tie) || (value.length >= MIN_WORD && (tie === 'said' || endsClause));
  if (tie === 'set' || isMixed(value)) return true;
  if (value.length < MIN_WORD) return false;
  if (/^\p{L}[\p{L} _.-]+$/u.test(value) && endsClause) return !isInflected(value);
  return !readsAsWords(value) && (value.length >= 8 || looksRandom(value));
}

function isKey(sort: Sort, { value, tie, isQuoted }: Candidate): boolean {
  if (value.length < (sort === 'id' ? MIN_ID : MIN_KEY[tie]) || NOT_A_KEY.test(value)) return false;
  if (sort === 'key' && isFirm(tie)) {
    if (!readsAsWords(value)) return /\D/.test(value) || value.length >= MIN_ID;
    return !value.includes(' ') && (isMixed(value) || ((isQuoted || tie === 'set') && /^[a-z]{12,}$/.test(value)));
  }
  if (/\s/.test(value)) return false;
  if (sort !== 'id' && isFirm(tie)) return looksRandom(value) || (isMixed(value) && /\d|^[A-Za-z]+!$/.test(value));
  if (sort === 'id' && UUID.test(value)) return false;
  return looksRandom(value) && TOKEN_CHARACTERS.test(value) && (tie !== 'adjacent' || /\d/.test(value));
}

function isSecret(sort: Sort, candidate: Candidate): boolean {
  const { value, tie, isQuoted, endsClause } = candidate;
  if (value.length < MIN_PASSWORD) return false;
  if (sort === 'pin') return /^\d{4,8}$/.test(value) && (tie !== 'adjacent' || endsClause);
  if (!(sort === 'password' ? isPassword(candidate) : isKey(sort, candidate))) return false;
  if (isStandIn(value) || isDescription(value)) return false;
  if (isQuoted) return true;
  if (tie === 'set') return !(/[([]|pass|secret|token|key|env/i.test(value) && isCode(value));
  return tie === 'said' ? !isExpression(value) : !isCode(value);
}

const isCode = (value: string) => isExpression(value) || isIdentifier(value);

function namedIn(text: string): Span[] {
  const spans: Span[] = [];
  for (let from = 0, name = nextSecretName(text, from); name; name = nextSecretName(text, from)) {
    from = name.start + 1;
    const tied = tieAfter(text, name);
    const written = tied && valueAt(text, tied.valueStart);
    if (!written) continue;
    const { text: value, start, end, isQuoted } = written;
    const endsClause = matchAt(CLAUSE_END, text, end) !== null;
    const isFound = isSecret(name.sort, { value, tie: tied.tie, isQuoted, endsClause });
    if (isFound) spans.push({ start, end });
    // A value that is no secret may hold the next name. A long run is not read again, which keeps the scan linear.
    if (isFound || (!isQuoted && value.length > MAX_READ_AGAIN))
      from = Math.max(from, isFound ? end : end - MAX_READ_AGAIN);
  }
  return spans;
}

/** The values that a word such as `password` or `token` names: in settings, code, commands and prose, or as a key. */
export function passwordsIn({ text, key }: Pick<Subject, 'text' | 'key'>): Span[] {
  const sort = key === '' || text.length > MAX_UNDER_KEY ? undefined : sortOfKey(key);
  const value = sort && text.trim();
  const isWhole =
    sort &&
    value &&
    !/\s.*\n|\n.*\s/.test(value.slice(0, 256)) &&
    isSecret(sort, { value, tie: 'assigned', isQuoted: true, endsClause: true });
  return isWhole ? [{ start: 0, end: text.length }] : namedIn(text);
}
