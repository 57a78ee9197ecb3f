import { readFileSync } from 'node:fs';
import { defaultOf, type FlagName, type GivenFlags, variableOf } from './flags.js';

/** Reads a setting's text, or throws an error that says what is wrong with it. */
export type Parser<T> = (text: string) => T;

/** Reads a setting from its flag, else its variable, else its default. Errors name the setting. */
export class SettingSource {
  constructor(
    private readonly flags: GivenFlags,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  optional<T>(name: FlagName, parse: Parser<T>): T | undefined {
    const text = this.flags[name] ?? this.variable(name) ?? defaultOf(name);
    return text === undefined ? undefined : parsed(describe(name), text, parse);
  }

  get<T>(name: FlagName, parse: Parser<T>): T {
    const value = this.optional(name, parse);
    if (value === undefined) throw new Error(`${describe(name)} is required.`);
    return value;
  }

  /** Secrets have no flag, because any user of the machine can see a command line. */
  secret<T>(name: string, parse: Parser<T>): T | undefined {
    const text = this.variable(name);
    return text === undefined ? undefined : parsed(variableOf(name), text, parse);
  }

  /** An empty variable counts as unset, as Compose and Helm leave them. */
  private variable(name: string): string | undefined {
    const text = this.env[variableOf(name)]?.trim();
    return text === '' ? undefined : text;
  }
}

export const describe = (name: FlagName): string => `--${name} (${variableOf(name)})`;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

function parsed<T>(setting: string, text: string, parse: Parser<T>): T {
  try {
    return parse(text);
  } catch (error) {
    throw new Error(`${setting}: ${messageOf(error)}`, { cause: error });
  }
}

export const anyText: Parser<string> = (text) => {
  if (text === '') throw new Error('must not be empty.');
  return text;
};

export const fileContents: Parser<Buffer> = (path) => readFileSync(path);

export const wholeNumber =
  (minimum: number, maximum: number): Parser<number> =>
  (text) => {
    if (/^\d+$/.test(text) && Number(text) >= minimum && Number(text) <= maximum) return Number(text);
    throw new Error(`must be a whole number from ${minimum} to ${maximum}, not "${text}".`);
  };

export const choice =
  <const T extends string>(values: readonly T[]): Parser<T> =>
  (text) => {
    const value = values.find((value) => value === text.toLowerCase());
    if (value === undefined) throw new Error(`must be one of ${values.join(', ')}, not "${text}".`);
    return value;
  };

export const onOrOff: Parser<boolean> = (text) =>
  ['true', '1', 'on'].includes(choice(['true', 'false', '1', '0', 'on', 'off'])(text));

export const listOf =
  <T>(parse: Parser<T>): Parser<T[]> =>
  (text) =>
    [...new Set(text.split(',').map((item) => item.trim()))].filter((item) => item !== '').map(parse);
