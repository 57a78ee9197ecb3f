import { beforeAll, expect, test } from 'vitest';
import cases from './cases/invoke.json' with { type: 'json' };
import { type Answer, type Http, ok } from './support/http.js';
import { createOrg } from './support/org.js';
import { startServer } from './support/server.js';

let author: Http;

beforeAll(async () => {
  const { operator } = await startServer();
  author = await (await createOrg(operator)).addMember('ana');
  for (const [slug, skill] of Object.entries(cases.skills)) {
    await ok(author.post('/api/skills', { slug, description: 'A case', ...skill }));
  }
});

function expectAnswer({ status, body, text }: Answer, expected) {
  const { status: expectedStatus = 200, mentions = [], without = [], ...fields } = expected;
  expect(status, text).toBe(expectedStatus);
  expect(body).toMatchObject(fields);
  for (const word of mentions) expect(body.detail).toContain(word);
  for (const word of without) expect(status < 300 ? body.prompt + body.context.content : text).not.toContain(word);
}

test.each(cases.calls)('a call: $why', async ({ request, expect: expected }) => {
  const answer = await author.post('/api/workspaces/general/invoke', request);
  expectAnswer(answer, expected);
  if ('prompt' in expected) expect(answer.body.context.content).toContain(expected.prompt);
});

test.each(cases.creates.map((each, i) => ({ ...each, slug: `free-${i}` })))('a create: $why', async (each) => {
  const answer = await author.post('/api/skills', { slug: each.slug, description: 'A case', ...each.skill });
  expectAnswer(answer, each.expect);
});
