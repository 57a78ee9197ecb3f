import { chat, create, filled, invoke, KIB, MIB, policy, preview, prose, said, schemaOf, times } from './requests.js';

const fields = (count) => Object.fromEntries(times(count, (i) => [`p${i}`, { type: 'string', description: prose(1) }]));
const numbers = (length) => times(length, (i) => i);
// Each schema is new, since a compiled one is kept.
let schemas = 0;

/** What grows, a size that may be made ten times larger, and the request of a size. The skill `a` takes any text. */
export const BELOW_LIMITS = [
  ['Template, characters', 50 * KIB, (n) => create({ template: prose(n) })],
  ['Template, placeholders', 8000, (n) => create({ template: '{{x}}\n'.repeat(n) })],
  ['Template, backslashes and braces', 50 * KIB, (n) => create({ template: filled('\\{{ <', n) })],
  [
    'Schema, properties',
    50,
    (n) =>
      create({ inputSchema: { properties: { x: { $comment: `${schemas++}`, maxLength: schemas }, ...fields(n) } } }),
  ],
  ['Defaults, items', 7000, (n) => create({ defaultParams: { x: numbers(n) } })],
  ['Parameter, unique items', 25_000, (n) => preview({ inputSchema: schemaOf({ uniqueItems: true }) }, numbers(n))],
  ['Slash text, characters', 190 * KIB, (n) => invoke(`/a ${prose(n)}`)],
  ['Slash text, open quotes', 90 * KIB, (n) => invoke(`/a ${filled('y=“ ', n)}`)],
  ['Slash text, markers', 190 * KIB, (n) => invoke(`/a ${filled('<tool_call> ', n)}`)],
  ['Message, distinct addresses', 5000, (n) => invoke(times(n, (i) => `a${i}@example.com`).join(' '))],
  ['Chat, messages', 2000, (n) => chat(times(n, () => said(prose(200))))],
  ['Chat, characters in 1,000 messages', 1.5 * MIB, (n) => chat(times(1000, () => said(prose(n / 1000))))],
  [
    'Policy, terms',
    2000,
    (n) => policy({ terms: [{ type: 'TERM', terms: times(n, (i) => `term ${i} ${schemas++}`) }] }),
  ],
];
