import { isSupportedCountry } from 'libphonenumber-js/max';
import { DLP_ACTIONS, type DlpAction, type DlpPolicy, type Fault, refusalOf } from '#api';
import { isList, isObject, MAX_FAULTS, pathTo } from '#contract';
import { faultOfPattern, searchFormOf } from './custom-rules.js';
import { LITERAL } from './mask.js';

const MAX_POLICY_BYTES = 1024 * 1024;
const MAX_REGIONS = 32;
export const MAX_PATTERNS = 32;
const MAX_TERM_LISTS = 32;
export const MAX_TERMS = 20_000;
export const MAX_TERM_LENGTH = 200;
const MAX_TYPES = 100;
const MAX_TYPE_LENGTH = 32;

const BUILT_IN_TYPES = ['EMAIL', 'PHONE', 'CARD', 'IBAN', 'GOV_ID', 'IP', 'SECRET'];

/** Only a recognizer finds these. They are off unless a policy's `types` names them. */
export const RECOGNIZED_TYPES = ['PERSON', 'LOCATION'];

const allMasked = (types: string[]) => Object.fromEntries(types.map((type): [string, DlpAction] => [type, 'mask']));

export const DEFAULT_POLICY: DlpPolicy = {
  enabled: true,
  types: allMasked(BUILT_IN_TYPES),
  regions: ['US', 'GB', 'CN', 'IT'],
  patterns: [],
  terms: [],
  restoreInUrls: [],
};

/** Validates a policy from untrusted JSON, fills in defaults, and upper-cases types and regions. */
export function checkPolicy(asked: Partial<Record<keyof DlpPolicy, unknown>>): DlpPolicy {
  const { enabled = true, types = {}, regions = DEFAULT_POLICY.regions, patterns = [], terms = [] } = asked;
  const read = new PolicyReader();
  const own = {
    patterns: read.list(patterns, 'patterns', MAX_PATTERNS, (item, path) => read.pattern(item, path)),
    terms: read.list(terms, 'terms', MAX_TERM_LISTS, (item, path) => read.termList(item, path)),
  };
  if (typeof enabled !== 'boolean') read.fault('enabled', 'must be true or false');
  if (own.terms.reduce((count, list) => count + list.terms.length, 0) > MAX_TERMS) {
    read.fault('terms', `must hold at most ${MAX_TERMS} terms in all`);
  }
  const maskedTypes = [...BUILT_IN_TYPES, ...[...own.patterns, ...own.terms].map(({ type }) => type)];
  const knownTypes = [...maskedTypes, ...RECOGNIZED_TYPES];
  const inUrls = read.list(asked.restoreInUrls ?? [], 'restoreInUrls', MAX_TYPES, (item, path) =>
    read.type(item, path, knownTypes),
  );
  const policy = {
    enabled: enabled === true,
    types: read.actions(types, maskedTypes, knownTypes),
    regions: [...new Set(read.list(regions, 'regions', MAX_REGIONS, (item, path) => read.region(item, path)))],
    ...own,
    restoreInUrls: [...new Set(inUrls)],
  };
  if (Buffer.byteLength(JSON.stringify(policy)) > MAX_POLICY_BYTES) {
    read.fault('terms', `take the policy over ${MAX_POLICY_BYTES} bytes of JSON; list fewer`);
  }
  if (read.faults.length > 0) throw refusalOf('invalid_request', read.faults);
  return policy;
}

const UNKNOWN_TYPE = `is not ${[...BUILT_IN_TYPES, ...RECOGNIZED_TYPES].join(', ')} or a type of this policy`;

const upperCase = (value: unknown) => (typeof value === 'string' ? value.toUpperCase() : '');

/** Notes each fault and reads on, so that one refusal lists them all. */
class PolicyReader {
  readonly faults: Fault[] = [];

  fault(path: string, message: string): void {
    if (this.faults.length < MAX_FAULTS) this.faults.push({ path, message });
  }

  list<T>(value: unknown, path: string, limit: number, readItem: (item: unknown, path: string) => T): T[] {
    if (isList(value) && value.length <= limit) return value.map((item, index) => readItem(item, pathTo(path, index)));
    this.fault(path, `must be a list of at most ${limit} items`);
    return [];
  }

  region(value: unknown, path: string): string {
    const region = upperCase(value);
    if (!isSupportedCountry(region)) this.fault(path, 'must be a two-letter country code, such as US, GB or DE');
    return region;
  }

  type(value: unknown, path: string, known: string[]): string {
    const type = upperCase(value);
    if (!known.includes(type)) this.fault(path, UNKNOWN_TYPE);
    return type;
  }

  actions(value: unknown, maskedByDefault: string[], known: string[]): DlpPolicy['types'] {
    const actions = allMasked(maskedByDefault);
    if (!isObject(value)) this.fault('types', 'must be an object, such as {"CARD": "block"}');
    const seen = new Set<string>();
    for (const [name, asked] of isObject(value) ? Object.entries(value) : []) {
      const [type, path] = [upperCase(name), pathTo('types', name)];
      const action = DLP_ACTIONS.find((it) => upperCase(it) === upperCase(asked));
      if (!known.includes(type)) this.fault(path, UNKNOWN_TYPE);
      else if (seen.has(type)) this.fault(path, 'is given twice');
      else if (action === undefined) this.fault(path, 'must be mask, block or allow');
      else actions[type] = action;
      seen.add(type);
    }
    return actions;
  }

  pattern(value: unknown, path: string): DlpPolicy['patterns'][number] {
    const [type, pattern] = this.typed(value, path, 'pattern', 'x');
    const fault = typeof pattern === 'string' ? faultOfPattern(pattern) : 'must be a regular expression, as a string';
    if (fault !== undefined) this.fault(`${path}.pattern`, fault);
    return { type, pattern: typeof pattern === 'string' ? pattern : '' };
  }

  termList(value: unknown, path: string): DlpPolicy['terms'][number] {
    const [type, terms] = this.typed(value, path, 'terms', []);
    return { type, terms: this.list(terms, `${path}.terms`, MAX_TERMS, (term, at) => this.term(term, at)) };
  }

  private term(value: unknown, path: string): string {
    if (typeof value === 'string' && value.length <= MAX_TERM_LENGTH && searchFormOf(value) !== '') return value;
    this.fault(path, `must be a text of at most ${MAX_TERM_LENGTH} characters, and not blank`);
    return '';
  }

  /** Reads an entry's type and one field. `standIn` keeps a non-object to a single fault. */
  private typed(value: unknown, path: string, field: string, standIn: unknown): [string, unknown] {
    if (!isObject(value)) {
      this.fault(path, `must be an object with type and ${field}`);
      return [LITERAL, standIn];
    }
    for (const key of Object.keys(value)) {
      if (key !== 'type' && key !== field) this.fault(pathTo(path, key), `is unknown; give only type and ${field}`);
    }
    const type = upperCase(value.type);
    if (type === LITERAL) this.fault(`${path}.type`, 'is taken by Skillog; choose another name');
    else if (type.length > MAX_TYPE_LENGTH || !/^[A-Z][A-Z\d_]*$/.test(type)) {
      this.fault(`${path}.type`, `must be a name such as EMPLOYEE_ID: up to ${MAX_TYPE_LENGTH} of A-Z, 0-9 and _`);
    }
    return [type, value[field]];
  }
}
