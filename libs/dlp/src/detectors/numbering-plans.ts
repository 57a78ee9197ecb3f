import { type CountryCode, getCountries, getCountryCallingCode, Metadata } from 'libphonenumber-js/max';

// Compiles libphonenumber's data once for each calling code, because the library itself recompiles
// its patterns on every call. A test checks that both give the same answers.

/** The part of the library's numbering plan that its typings leave out. */
interface PlanData {
  possibleLengths(): number[];
  type(name: string): { pattern(): string } | undefined;
  formats(): FormatData[];
}

interface FormatData {
  pattern(): string;
  leadingDigitsPatterns(): string[];
  format(): string;
  nationalPrefixFormattingRule(): string | 0 | undefined;
}

/** How matching numbers are written nationally. `template` is a string like `0$1 $2 $3`. */
interface Format {
  pattern: RegExp;
  template: string;
}

interface Plan {
  formats: Format[];
  lengths: ReadonlySet<number>;
  assigned: RegExp;
}

const LINE_TYPES = ['FIXED_LINE', 'MOBILE', 'TOLL_FREE', 'PREMIUM_RATE', 'PERSONAL_NUMBER', 'UAN', 'VOIP'];

const countriesByCode = new Map<string, CountryCode[]>();
for (const country of getCountries()) {
  const code = getCountryCallingCode(country);
  countriesByCode.set(code, [...(countriesByCode.get(code) ?? []), country]);
}
const plans = new Map<string, Plan>();

function compileFormat(data: FormatData): Format {
  const withTrunkPrefix = data.nationalPrefixFormattingRule();
  return {
    pattern: new RegExp(`^(?=${data.leadingDigitsPatterns().at(-1) ?? ''})(?:${data.pattern()})$`),
    template: withTrunkPrefix ? data.format().replace(/(\$\d)/, withTrunkPrefix) : data.format(),
  };
}

function dataOf(countryOrCode: string): PlanData {
  const metadata = new Metadata();
  metadata.selectNumberingPlan(countryOrCode as CountryCode);
  return metadata.numberingPlan as unknown as PlanData;
}

function planOf(code: string): Plan | undefined {
  const known = plans.get(code);
  const countries = countriesByCode.get(code);
  if (known || !countries) return known;

  const data = countries.map(dataOf);
  const patterns = new Set(data.flatMap((plan) => LINE_TYPES.map((name) => plan.type(name)?.pattern())));
  const plan = {
    formats: dataOf(code).formats().map(compileFormat),
    lengths: new Set(data.flatMap((plan) => plan.possibleLengths())),
    assigned: new RegExp(`^(?:${[...patterns].filter(Boolean).join('|')})$`),
  };
  plans.set(code, plan);
  return plan;
}

const isAssigned = ({ lengths, assigned }: Plan, number: string) => lengths.has(number.length) && assigned.test(number);

/** An `assigned` number is in a range in use. A `possible` one only has a valid length. */
export type Fit = 'assigned' | 'possible' | undefined;

/** Checks digits that start with a calling code. An extra 0, as in `+44 020…`, is allowed. */
export function internationalFit(digits: string): Fit {
  for (let length = 1; length <= 3; length++) {
    const plan = planOf(digits.slice(0, length));
    if (!plan) continue;
    const rest = digits.slice(length);
    const withoutTrunk = rest.startsWith('0') ? rest.slice(1) : undefined;
    if (isAssigned(plan, rest) || (withoutTrunk !== undefined && isAssigned(plan, withoutTrunk))) return 'assigned';
    return plan.lengths.has(rest.length) || plan.lengths.has(withoutTrunk?.length ?? 0) ? 'possible' : undefined;
  }
  return undefined;
}

/** Whether digits are a national number in use, whose first group ends at a usual break. */
export function isNational(code: string, digits: string, firstGroupLength: number): boolean {
  const plan = planOf(code);
  if (!plan) return false;
  // The trunk prefix, where a country has one, is 0 or 8.
  const mayHaveTrunk = digits.startsWith('0') || digits.startsWith('8');
  let number = digits;
  if (!isAssigned(plan, number) && !(mayHaveTrunk && isAssigned(plan, (number = digits.slice(1))))) return false;
  const format = plan.formats.find(({ pattern }) => pattern.test(number));
  const usualGroups = (format ? number.replace(format.pattern, format.template) : number).match(/\d+/g) ?? [];
  let length = 0;
  return usualGroups.join('') === digits && usualGroups.some((group) => (length += group.length) === firstGroupLength);
}
