// A named secret has a name, a binding and a value: `password`, ` = ` and `hunter2`. This file
// decides whether the value is a secret.
import type { ScanTarget } from '../detector.js';
import type { Span } from '../finding.js';
import { anyOf, testAt } from '../regex.js';
import { isDescription, isExpression, isIdentifier, isInflected, isMessage, isPlaceholder } from './non-secrets.js';
import { looksRandom, readsAsWords } from './readability.js';
import { runLinkedTo, type Binding, bindingAfter } from './secret-bindings.js';
import { nextSecretName, secretKindOfKey, type SecretName, type SecretKind } from './secret-names.js';
import { valueAt } from './value-parser.js';

interface Candidate {
  value: string;
  binding: Binding;
  isQuoted: boolean;
  /** No more words follow the value in its sentence or statement. */
  endsClause: boolean;
}

const MIN_PASSWORD = 4;
const MIN_WORD = 6;
/** The weaker the binding is, the longer a key or an id must be to count as a secret. */
const MIN_KEY: Record<Binding, number> = { literal: 8, assigned: 8, stated: 12, adjacent: 16 };
const MIN_ID: Record<Binding, number> = { literal: 16, assigned: 20, stated: 20, adjacent: 20 };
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
/** Whether a value mixes upper and lower case without forming words, like `iWucUgMmaE`. */
const isRandomLetters = (value: string) =>
  value.length >= 10 && /[a-z]/.test(value) && /[A-Z]/.test(value) && !readsAsWords(value);
const isRandomWithSymbols = (value: string) => isMixed(value) && looksRandom(value) && !/ [a-z]{2,} /.test(value);
const isAssignment = (binding: Binding) => binding === 'literal' || binding === 'assigned';

/** A password can be any text, so a weak binding needs a value that is not an ordinary word. */
function isPassword({ value, binding, isQuoted, endsClause }: Candidate): boolean {
  if (binding === 'adjacent' && !/^\d+$/.test(value)) {
    if (value.includes(' ') || value.length < MIN_WORD) return false;
    if (isQuoted) return isMixed(value) || looksRandom(value);
    return isRandomLetters(value) || (/^[^-/_.:,;()[\]"'?=]/.test(value) && isMixed(value) && /\d/.test(value));
  }
  if (isQuoted && binding !== 'adjacent') return !isMessage(value);
  if (/^\d+$/.test(value))
    return isAssignment(binding) || (value.length >= MIN_WORD && (binding === 'stated' || endsClause));
  if (binding === 'literal' || isMixed(value)) return true;
  if (value.length < MIN_WORD) return false;
  if (/^\p{L}[\p{L} _.-]+$/u.test(value) && endsClause) return !isInflected(value);
  return !readsAsWords(value) && (value.length >= 8 || looksRandom(value));
}

/** Keys and tokens are generated, so the value must look random unless its name is clear. */
function isKey(kind: SecretKind, { value, binding, isQuoted }: Candidate): boolean {
  if (value.length < (kind === 'id' ? MIN_ID[binding] : MIN_KEY[binding]) || NOT_A_KEY.test(value)) return false;
  if (kind === 'key' && isAssignment(binding)) {
    if (!readsAsWords(value)) return /\D/.test(value) || value.length >= MIN_DIGITS;
    return (
      !value.includes(' ') && (isMixed(value) || ((isQuoted || binding === 'literal') && /^[a-z]{12,}$/.test(value)))
    );
  }
  if (/\s/.test(value)) return kind === 'token' && isQuoted && isAssignment(binding) && isRandomWithSymbols(value);
  if (kind !== 'id' && isAssignment(binding)) {
    if (looksRandom(value) || (isMixed(value) && /\d|^[A-Za-z]+!$/.test(value))) return true;
    return isRandomLetters(value) && (isQuoted || binding === 'literal' || !/[.(<[]/.test(value));
  }
  if (kind === 'id' && (/=[^=]/.test(value) || (binding !== 'literal' && UUID.test(value)))) return false;
  return looksRandom(value) && TOKEN_CHARACTERS.test(value) && (binding !== 'adjacent' || /\d/.test(value));
}

function isSecret(kind: SecretKind, candidate: Candidate): boolean {
  const { value, binding, isQuoted, endsClause } = candidate;
  if (value.length < MIN_PASSWORD) return false;
  if (kind === 'pin') return /^\d{4,8}$/.test(value) && (binding !== 'adjacent' || endsClause);
  if (!(kind === 'password' ? isPassword(candidate) : isKey(kind, candidate))) return false;
  if (isPlaceholder(value) || isDescription(value)) return false;
  if (isQuoted) return true;
  if (binding === 'literal') return !(/[([]|pass|secret|token|key|env/i.test(value) && isCode(value));
  return binding === 'stated' ? !isExpression(value) : !isCode(value);
}

const isCode = (value: string) => isExpression(value) || isIdentifier(value.replace(/\??[,;]?$/, ''));

const lettersOf = (text: string) => text.replace(/[-_. ]/g, '').toLowerCase();

/** Whether a constant only spells its own name, as in `IS_STRONG_PASSWORD = "isStrongPassword"`. */
function spellsName(text: string, name: Span, value: string): boolean {
  const letters = lettersOf(value);
  const before = text.slice(Math.max(0, name.end - 2 * value.length), name.end);
  return letters.length > name.end - name.start && lettersOf(before).endsWith(letters);
}

/** If no known syntax binds the name to a value, only a long random value counts. */
function linkedSecret(text: string, name: SecretName): Span | undefined {
  const run = name.kind === 'pin' ? undefined : runLinkedTo(text, name);
  if (run === undefined) return undefined;
  const value = text.slice(run.start, run.end);
  const candidate: Candidate = { value, binding: 'adjacent', isQuoted: false, endsClause: true };
  return isSecret(name.kind === 'id' ? 'id' : 'token', candidate) ? run : undefined;
}

/** Reads the secret that follows a name, if any, and says where the search should continue. */
function readValue(text: string, name: SecretName): { secret?: Span; readTo: number } {
  const bound = bindingAfter(text, name);
  const written = bound && valueAt(text, bound.valueStart);
  if (written) {
    const { text: value, start, end, isQuoted } = written;
    const endsClause = testAt(CLAUSE_END, text, end);
    if (
      isSecret(name.kind, { value, binding: bound.binding, isQuoted, endsClause }) &&
      !spellsName(text, name, value)
    ) {
      return { secret: { start, end }, readTo: end };
    }
  }
  const linked = linkedSecret(text, name);
  if (linked) return { secret: linked, readTo: linked.end };
  // A rejected value may hold the next name. Only its end is reread, to keep the scan linear.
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

/** Whether a whole text is a secret because of its key. Lines of prose are never one secret. */
function isSecretUnder(key: string, text: string): boolean {
  const kind = key === '' || text.length > MAX_UNDER_KEY ? undefined : secretKindOfKey(key);
  if (kind === undefined) return false;
  const value = text.trim();
  if (value.includes('\n') && value.includes(' ')) return false;
  return isSecret(kind, { value, binding: 'assigned', isQuoted: true, endsClause: true });
}

/** Finds the values that a word such as `password` or `token` names, in the text or as its key. */
export function passwordsIn({ text, key }: Pick<ScanTarget, 'text' | 'key'>): Span[] {
  return isSecretUnder(key, text) ? [{ start: 0, end: text.length }] : namedIn(text);
}
