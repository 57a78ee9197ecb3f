import { expect, it } from 'vitest';
import { describeFault, inConsoleWords } from './messages.js';

it.each([
  ['There is no such key. See yours: skillog key list', 'There is no such key.'],
  ['Ask for a review: skillog review request greet 2', 'Ask for a review.'],
  [
    'Delete one of yours (skillog delete SLUG), or lift the limit: skillog org set-tier acme enterprise',
    'Delete one of yours, or lift the limit.',
  ],
  [
    '{{inputSchema}} is not in inputSchema.properties; declare it there',
    '{{inputSchema}} is not a parameter; declare it',
  ],
  ['defaultParams.tone: is long; frontMatter: is long', 'Default of tone: is long; Front matter: is long'],
  ['Ask the operator to set --llm-url.', 'Ask the operator to set the LLM server’s address.'],
])('rewords %j', (text, expected) => expect(inConsoleWords(text)).toBe(expected));

it.each([
  'The parameter workspaceId has no description',
  'The group ops: skillog admins exists already.',
  'The member ana (skillog team) exists already.',
  'must be one of "--llm-url", "inputSchema", "2030-01-02T03:04:05.000Z"',
])('leaves a user’s own words in %j', (text) => expect(inConsoleWords(text)).toBe(text));

it.each([
  ['', 'must be short'],
  ['userId', 'The user id must be short.'],
  ['inputSchema.properties.tone.type', 'Parameter tone, type: must be short'],
  ['defaultParams.tone', 'Default of tone: must be short'],
  ['defaultParams["a.b"]', 'Defaults["a.b"]: must be short'],
  ['terms[0].type', 'Term list 1, type: must be short'],
])('names the place of a fault at %j', (path, expected) => {
  expect(describeFault({ path, message: 'must be short' })).toBe(expected);
});
