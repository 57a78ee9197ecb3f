// A named secret is a name, a tie and a value, as in `password`, ` = ` and `hunter2`. This file judges the value.
import { anyOf } from '../any-of.js';
import type { Subject } from '../detector.js';
import type { Span } from '../finding.js';
import { matchAt } from '../match-at.js';
import { looksRandom, readsAsWords } from './readability.js';
import { nextSecretName, type SecretName, type Sort, secretKindOfKey } from './secret-names.js';
import { runLinkedTo, type Tie, tieAfter } from './secret-ties.js';
import { isDescription, isExpression, isIdentifier, isInflected, isMessage, isStandIn } from './secret-values.js';
import { valueAt } from './written-values.js';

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
const MIN_ID: Record<Tie, number> = { set: 16, assigned: 20, said: 20, adjacent: 20 };
const MIN_DIGITS = 20;
const MAX_UNDER_KEY = 4096;
const MAX_READ_AGAIN = 64;

const CLAUSE_END = /[.,;!]?(?:[ \t]*(?:$|[\r\n#])|[&;"'<\u3000-\ud7a3])|[.,] | and | --?[a-z]/y;
const NOT_A_KEY = anyOf(
  /^[a-z]+(?:[-_./][a-z]+)+[-_.]?v?\d{0,4}$|^[a-z]{2,12}\d?(?:[-_][a-z]+)+$/, // a name with a number in it
  /^[A-Z]{1,12}\d{0,3}(?:_[A-Z]{2,12}\d{0,3})+$/, // a constant, such as `UINT16_BE`
  /^v?\d+\.\d+(?:$|[.-])|^\d{4}-\d\d-\d\d/, // a version or a date
  /^-?0x[\da-fA-F]{1,40}L?$/, // an address in memory or on a blockchain
  /^[A-Za-z][\w.$]*[a-z]{3}(?:@[\da-f]{5,8}|\{[\da-f]{5,8})(?![\w])/, // an object as Java prints it
);
const UUID = /^[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;
const TOKEN_CHARACTERS = /^[\w+/=.~:|%-]+$/;

const isMixed = (value: string) => /\p{L}/u.test(value) && /[\d!@#$%^&*+=?~]/.test(value);
/** Letters of both cases that form no words. */
const isJumble = (value: string) =>
  value.length >= 10 && /[a-z]/.test(value) && /[A-Z]/.test(value) && !readsAsWords(value);
const isNoiseWithMarks = (value: string) => isMixed(value) && looksRandom(value) && !/ [a-z]{2,} /.test(value);
const isFirm = (tie: Tie) => tie === 'set' || tie === 'assigned';

function isPassword({ value, tie, isQuoted, endsClause }: Candidate): boolean {
  if (tie === 'adjacent' && !/^\d+$/.test(value)) {
    if (value.includes(' ') || value.length < MIN_WORD) return false;
    if (isQuoted) return isMixed(value) || looksRandom(value);
    return isJumble(value) || (/^[^-/_.:,;()[\]"'?=]/.test(value) && isMixed(value) && /\d/.test(value));
  }
  if (isQuoted && tie !== 'adjacent') return !isMessage(value);
  if (/^\d+$/.test(value)) return isFirm(tie) || (value.length >= MIN_WORD && (tie === 'said' || endsClause));
  if (tie === 'set' || isMixed(value)) return true;
  if (value.length < MIN_WORD) return false;
  if (/^\p{L}[\p{L} _.-]+$/u.test(value) && endsClause) return !isInflected(value);
  return !readsAsWords(value) && (value.length >= 8 || looksRandom(value));
}

function isKey(sort: Sort, { value, tie, isQuoted }: Candidate): boolean {
  if (value.length < (sort === 'id' ? MIN_ID[tie] : MIN_KEY[tie]) || NOT_A_KEY.test(value)) return false;
  if (sort === 'key' && isFirm(tie)) {
    if (!readsAsWords(value)) return /\D/.test(value) || value.length >= MIN_DIGITS;
    return !value.includes(' ') && (isMixed(value) || ((isQuoted || tie === 'set') && /^[a-z]{12,}$/.test(value)));
  }
  if (/\s/.test(value)) return sort === 'token' && isQuoted && isFirm(tie) && isNoiseWithMarks(value);
  if (sort !== 'id' && isFirm(tie)) {
    if (looksRandom(value) || (isMixed(value) && /\d|^[A-Za-z]+!$/.test(value))) return true;
    return isJumble(value) && (isQuoted || tie === 'set' || !/[.(<[]/.test(value));
  }
  if (sort === 'id' && (/=[^=]/.test(value) || (tie !== 'set' && UUID.test(value)))) return false;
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

const isCode = (value: string) => isExpression(value) || isIdentifier(value.replace(/\??[,;]?$/, ''));

const lettersOf = (text: string) => text.replace(/[-_. ]/g, '').toLowerCase();

/** Whether a constant only spells its own name, as in `IS_STRONG_PASSWORD = "isStrongPassword"`. */
function spellsName(text: string, name: Span, value: string): boolean {
  const letters = lettersOf(value);
  const before = text.slice(Math.max(0, name.end - 2 * value.length), name.end);
  return letters.length > name.end - name.start && lettersOf(before).endsWith(letters);
}

/** Where the syntax is unknown, only a long random value counts. */
function linkedSecret(text: string, name: SecretName): Span | undefined {
  const run = name.sort === 'pin' ? undefined : runLinkedTo(text, name);
  if (run === undefined) return undefined;
  const value = text.slice(run.start, run.end);
  const candidate: Candidate = { value, tie: 'adjacent', isQuoted: false, endsClause: true };
  return isSecret(name.sort === 'id' ? 'id' : 'token', candidate) ? run : undefined;
}

/** The secret that a name is tied to, if any, and how far the text was read for it. */
function readValue(text: string, name: SecretName): { secret?: Span; readTo: number } {
  const tied = tieAfter(text, name);
  const written = tied && valueAt(text, tied.valueStart);
  if (written) {
    const { text: value, start, end, isQuoted } = written;
    const endsClause = matchAt(CLAUSE_END, text, end) !== null;
    if (isSecret(name.sort, { value, tie: tied.tie, isQuoted, endsClause }) && !spellsName(text, name, value)) {
      return { secret: { start, end }, readTo: end };
    }
  }
  const linked = linkedSecret(text, name);
  if (linked) return { secret: linked, readTo: linked.end };
  // A value that is no secret may hold the next name. A long run is not read again, which keeps the scan linear.
  const isLongRun = written !== undefined && !written.isQuoted && written.text.length > MAX_READ_AGAIN;
  return { readTo: isLongRun ? written.end - MAX_READ_AGAIN : name.start };
}

function namedIn(text: string): Span[] {
  const spans: Span[] = [];
  for (let name = nextSecretName(text, 0); name;) {
    const { secret, readTo } = readValue(text, name);
    if (secret) spans.push(secret);
    name = nextSecretName(text, Math.max(readTo, name.start + 1));
  }
  return spans;
}

/** Whether a text is one secret, by the key that it stands under. Several lines of words are read as a document. */
function isSecretUnder(key: string, text: string): boolean {
  const sort = key === '' || text.length > MAX_UNDER_KEY ? undefined : secretKindOfKey(key);
  if (sort === undefined) return false;
  const value = text.trim();
  if (value.includes('\n') && value.includes(' ')) return false;
  return isSecret(sort, { value, tie: 'assigned', isQuoted: true, endsClause: true });
}

/** The values that a word such as `password` or `token` names: in settings, code, commands and prose, or as a key. */
export function passwordsIn({ text, key }: Pick<Subject, 'text' | 'key'>): Span[] {
  return isSecretUnder(key, text) ? [{ start: 0, end: text.length }] : namedIn(text);
}
