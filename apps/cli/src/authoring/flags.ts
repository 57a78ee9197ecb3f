import { Option } from 'commander';
import { type Pair, pairs, repeated, type SkillogCommand } from '../arguments/declare.js';

/** The flags of `create` and `edit` that set a skill's text and parameters. */
export interface ContentFlags {
  template?: string;
  file?: string;
  plain?: boolean;
  name?: string;
  description?: string;
  tag?: string[];
  unsetTag?: string[];
  schema?: string;
  param?: Pair[];
  default?: Pair[];
  unsetDefault?: string[];
  strict?: boolean;
  note?: string;
  allowSecrets?: boolean;
}

export const withContentFlags = (command: SkillogCommand): SkillogCommand =>
  command
    .addOption(
      new Option('--template <text>', 'the template, with a {{placeholder}} for each parameter').conflicts('file'),
    )
    .option('--file <path>', 'read the template from a UTF-8 file; - is standard input')
    .addOption(
      new Option(
        '--plain',
        'take all braces as text, and end with an optional {{input}} for what the caller types',
      ).conflicts('schema'),
    )
    .option('--name <text>', 'the name that people see')
    .option('--description <text>', 'what the skill is for')
    .option('--tag <tag>', 'add a tag; repeatable', repeated)
    .option('--schema <json|path>', 'JSON Schema of the parameters; without it, each placeholder is a string')
    .option('--param <name=description>', 'describe a parameter; repeatable', pairs)
    .option('--default <name=value>', 'a value for a parameter that the caller leaves out; repeatable', pairs)
    .option('--strict', 'refuse unknown parameters, and never convert JSON ones')
    .option('--note <text>', 'why, for the journal')
    .option('--allow-secrets', 'save it even if it holds what looks like a token or a private key');
