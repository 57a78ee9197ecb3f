import { type CountryCode, getCountries, getCountryCallingCode, Metadata } from 'libphonenumber-js/max';

/*
 * libphonenumber compiles its patterns anew at every call, and tries the countries of a calling code one by one.
 * Here its data is compiled once for each calling code. A test holds the result to the library's own answer.
 */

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

/** How the numbers that match `pattern` are written at home. `template` is a replacement such as `0$1 $2 $3`. */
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

/** `assigned` lies in a range that is in use; `possible` only has a right length. */
export type Fit = 'assigned' | 'possible' | undefined;

/** How well digits that start with a calling code fit its plan. A trunk zero after the code is forgiven. */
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

/**
 * Whether these are the digits of an assigned number as it is dialled within a calling code's countries.
 * If they were written in groups, the first must end where the area code does, or at another usual break.
 */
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
