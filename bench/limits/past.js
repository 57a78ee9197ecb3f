import {
  chat,
  create,
  filled,
  invoke,
  KIB,
  MIB,
  nested,
  policy,
  preview,
  prose,
  said,
  schemaOf,
  times,
} from './requests.js';

const schema = (x) => create({ inputSchema: schemaOf(x) });
const refs = (count, link) => {
  const $defs = Object.fromEntries(times(count, (i) => [`d${i}`, link({ $ref: `#/$defs/d${i + 1}` })]));
  return create({ inputSchema: { ...schemaOf({ $ref: '#/$defs/d0' }), $defs: { ...$defs, [`d${count}`]: {} } } });
};
const terms = (list) => policy({ terms: [{ type: 'TERM', terms: list }] });
const patterns = (count, pattern) => policy({ patterns: times(count, (i) => ({ type: `T${i}`, pattern })) });
const toolCall = (text) => ({ role: 'assistant', tool_calls: [{ function: { name: 'f', arguments: text } }] });

/**
 * Input past each stated limit, most of it as large as a body may be: the limit, the refusal's code, and the requests.
 * The last request is the one to be refused, and those before it set it up in a new org.
 */
export const PAST_LIMITS = [
  ['Body', 'too_large', () => [invoke(prose(2 * MIB))]],
  ['Slug', 'invalid_request', () => [create({ slug: filled('a-', 1.9 * MIB) })]],
  ['Name', 'invalid_request', () => [create({ name: prose(1.9 * MIB) })]],
  ['Description', 'invalid_request', () => [create({ description: prose(1.9 * MIB) })]],
  ['Note', 'invalid_request', () => [create({ note: prose(1.9 * MIB) })]],
  ['Template', 'invalid_request', () => [create({ template: filled('{{x}}', 1.9 * MIB) })]],
  ['Schema size', 'invalid_schema', () => [schema({ enum: times(690_000, () => ({})) })]],
  ['Schema depth', 'invalid_schema', () => [schema({ const: nested(1000) })]],
  ['Subschemas', 'invalid_schema', () => [schema({ anyOf: times(20_000, () => ({})) })]],
  ['$ref chain', 'invalid_schema', () => [refs(1000, (next) => next)]],
  ['$ref repeats', 'invalid_schema', () => [refs(40, (next) => ({ allOf: [next, next] }))]],
  ['Pattern length', 'invalid_schema', () => [schema({ pattern: filled('a', 60 * KIB) })]],
  ['Pattern size', 'invalid_schema', () => [schema({ pattern: filled('a{1000}', 2000) })]],
  ['Defaults size', 'invalid_schema', () => [create({ defaultParams: { x: times(690_000, () => ({})) } })]],
  ['Defaults depth', 'invalid_schema', () => [create({ defaultParams: nested(1000) })]],
  ['Value depth', 'invalid_params', () => [preview({}, nested(1000))]],
  [
    'Validation steps',
    'invalid_params',
    () => [
      preview(
        { inputSchema: schemaOf({ items: { allOf: times(500, (minimum) => ({ minimum: -minimum })) } }) },
        times(900_000, () => 1),
      ),
    ],
  ],
  [
    'Prompt',
    'too_large',
    () => [create({ slug: 'a', template: filled('{{x}}', 500 * KIB) }), invoke(`/a ${prose(1.9 * MIB)}`)],
  ],
  ['User id', 'invalid_request', () => [['POST', '/api/keys', { userId: prose(1.9 * MIB) }]]],
  [
    'Guests',
    'invalid_request',
    () => [['POST', '/api/keys', { service: true, name: 'a', guests: times(500_000, () => 'a') }]],
  ],
  ['Unknown fields', 'invalid_request', () => [create(Object.fromEntries(times(160_000, (i) => [`a${i}`, 1])))]],
  [
    'Versions in an erasure',
    'invalid_request',
    () => [['POST', '/api/skills/a/erase', { reason: 'a', versions: times(1e6, () => 1) }]],
  ],
  ['Page', 'invalid_request', () => [['GET', '/api/skills?limit=1001']]],
  ['Wait', 'invalid_request', () => [['GET', '/api/feed?wait=31']]],
  ['MCP batch', 'invalid_request', () => [['POST', '/api/workspaces/general/mcp', times(690_000, () => ({}))]]],
  ['Policy size', 'invalid_request', () => [terms(times(9000, (i) => prose(150) + i))]],
  ['Policy terms', 'invalid_request', () => [terms(times(100_000, (i) => `t${i}`))]],
  ['Policy patterns', 'invalid_request', () => [patterns(10_000, 'a{400}')]],
  ['Policy pattern size', 'invalid_request', () => [patterns(32, filled('a{1000}', 1000))]],
  ['Text times pattern', 'too_large', () => [patterns(1, 'a{400}'), invoke(prose(1.9 * MIB))]],
  ['Pattern CPU time', 'too_large', () => [patterns(1, 'a+b|a'), invoke(filled('a', 200 * KIB))]],
  ['Chat body', 'too_large', () => [chat([said(prose(32 * MIB))])]],
  ['Chat messages', 'invalid_request', () => [chat(times(300_000, () => said('Hi')))]],
  ['Chat JSON depth', 'invalid_request', () => [chat([toolCall(filled('[', 31 * MIB))])]],
  ['Chat JSON tokens', 'too_large', () => [chat([said('Hi')], { stop: times(10e6, () => 1) })]],
  ['Chat texts', 'too_large', () => [chat([said(times(1e6, () => 'Hi'))])]],
  ['Chat characters', 'too_large', () => [chat([said(filled('1 ', 30 * MIB))])]],
  [
    'Chat defaults',
    'too_large',
    () => [create({ slug: 'a', defaultParams: { x: prose(500 * KIB) } }), chat(times(19_000, () => said('/a')))],
  ],
  ['Chat findings', 'too_large', () => [chat([said(filled('a@b.co ', 15 * MIB))])]],
  [
    'Chat calls compiled',
    'too_large',
    () => [create({ slug: 'a', template: prose(500 * KIB) }), chat(times(20_000, () => said('/a')))],
  ],
];
