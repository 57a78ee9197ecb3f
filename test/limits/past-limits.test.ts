import { expect, test } from 'vitest';
import { PAST_LIMITS } from '../../bench/limits/past.js';
import { ok } from '../support/http.js';
import { startLlmServer } from '../support/llm-server.js';
import { createOrg } from '../support/org.js';
import { SECRETS, startServer } from '../support/server.js';

const model = await startLlmServer();
const env = { ...SECRETS, NODE_OPTIONS: '--max-old-space-size=512' };
const { operator } = await startServer({ args: ['--rate-limit', '0', '--llm-url', model.url], env, ownProcess: true });

test.each(PAST_LIMITS)('%s past its limit is %s, under a 512 MiB heap', async (_limit, code, make) => {
  const { admin } = await createOrg(operator);
  const requests = make();
  for (const request of requests.slice(0, -1)) await ok(admin.send(...request));
  const { body, text } = await admin.send(...requests.at(-1));
  expect((body.error ?? body).code, text.slice(0, 500)).toBe(code);
  expect(text.length).toBeLessThan(20_000);
  expect(model.received).toEqual([]);
});
