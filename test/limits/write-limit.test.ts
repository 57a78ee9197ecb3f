import { expect, test } from 'vitest';
import { listAll, ok } from '../support/http.js';
import { createOrg, createSkill, draft } from '../support/org.js';
import { refused } from '../support/problem.js';
import { startServer } from '../support/server.js';

/** JSON takes six bytes for each of these characters, so every version of the skill is stored as 2 MB. */
const LARGE = { template: `${'\u0001'.repeat(333_000)} {{input}}` };

test('a user who toggles a large skill is stopped under every key, and can still take things away', async () => {
  const server = await startServer();
  const { admin, addMember, keyFor } = await createOrg(server.operator);
  const ana = await addMember('ana');
  const { id } = await createSkill(ana, 'large', LARGE);
  let toggles = 0;
  const toggle = (caller = ana) => caller.patch(`/api/skills/${id}`, { enabled: toggles % 2 === 1 });
  while (toggles < 100 && (await toggle()).status === 200) toggles++;
  expect(toggles).toBeGreaterThan(60);

  const service = (await keyFor({ service: true, name: 'chat' })).with({ 'on-behalf-of': 'ana' });
  // The limit may have room for one more by now, but never for two in a row.
  const twice = (caller) => toggle(caller).then(({ status }) => ((toggles += Number(status === 200)), toggle(caller)));
  for (const caller of [ana, await keyFor({ userId: 'ana' }), service]) {
    const { retryAfter } = await refused(twice(caller), 429, 'rate_limited');
    expect(retryAfter).toBeLessThanOrEqual(85);
  }
  await ok(admin.post('/api/skills', draft('large', LARGE)));
  await ok(ana.delete(`/api/keys/${(await listAll(ana, '/api/keys')).at(-1).id}`));

  await server.stop();
  const { url } = await startServer({ cwd: server.cwd, args: ['--rate-limit', '0'] });
  await ok(twice(ana.at(url)));
});
