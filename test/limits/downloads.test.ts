import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { get } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, it, vi } from 'vitest';
import { ok } from '../support/http.js';
import { createOrg, draft } from '../support/org.js';
import { startServer } from '../support/server.js';
import { downloaded, sha256, upload } from '../support/skill-files.js';

it('refuses a download while the stalled ones of its org hold too much memory', async () => {
  const { admin } = await createOrg((await startServer()).operator);
  const large = randomBytes(10 * 2 ** 20);
  const { id } = await ok(upload(admin, draft('a'), { large }));
  const headers = { authorization: `Bearer ${admin.key}` };
  const open = async () => (await once(get(`${admin.url}/api/skills/${id}/files/large`, { headers }), 'response'))[0];
  const responses = await Promise.all(Array.from({ length: 130 }, open));
  const refused = responses.filter(({ statusCode }) => statusCode !== 200);
  expect(await Promise.all(refused.map(json))).toMatchObject(Array(2).fill({ code: 'rate_limited' }));
  for (const response of responses) response.destroy();
  await vi.waitFor(async () => expect(await downloaded(admin, id, 'large')).toBe(sha256(large)), 30_000);
});
