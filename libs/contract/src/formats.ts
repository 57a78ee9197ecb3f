import { fullFormats } from 'ajv-formats/dist/formats.js';

/** Formats are checked by backtracking expressions, which only a bound on the text keeps quick. */
export const MAX_FORMATTED_LENGTH = 8192;

const EXAMPLES = [
  ['date', '2031-12-31'],
  ['time', '23:59:00Z'],
  ['date-time', '2031-12-31T23:59:00Z'],
  ['duration', 'P1DT12H'],
  ['email', 'name@host.example'],
  ['hostname', 'host.example'],
  ['ipv4', '192.0.2.1'],
  ['ipv6', '2001:db8::1'],
  ['uri', 'https://host.example/page'],
  ['uri-reference', '/page'],
  ['uuid', '01234567-89ab-4def-8123-456789abcdef'],
] as const;

function testOf(format: unknown): (text: string) => boolean {
  if (format instanceof RegExp) return (text) => format.test(text);
  if (typeof format === 'function') return format as (text: string) => boolean;
  return testOf((format as { validate: unknown }).validate);
}

/** The formats that are enforced. Any other is ignored. */
export const FORMATS = new Map<string, { example: string; fits: (text: string) => boolean }>(
  EXAMPLES.map(([name, example]) => [name, { example, fits: testOf(fullFormats[name]) }]),
);
