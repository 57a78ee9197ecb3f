import { expect, it } from 'vitest';
import { eventually, expectArrived, expectNothingDoubled, sharedBy } from '../support/following.js';
import { ok } from '../support/http.js';
import { createOrg, draft } from '../support/org.js';
import { startServer } from '../support/server.js';

async function registry() {
  let server = await startServer({ args: ['--rate-limit', '0'], ownProcess: true });
  const org = await createOrg(server.operator);
  async function crash() {
    await server.stop('SIGKILL');
    server = await startServer({
      cwd: server.cwd,
      args: ['--rate-limit', '0', '--port', new URL(server.url).port],
    });
  }
  return { ...org, url: server.url, operator: server.operator, crash };
}

it('brings three followers to converge through a kill -9 of each and of the publisher, in 1,000 changes', async () => {
  const [publisher, ...followers] = await Promise.all([registry(), registry(), registry(), registry()]);
  for (const { operator, id } of followers) {
    await ok(operator.post(`/api/orgs/${id}/subscriptions`, { url: publisher.url, key: publisher.admin.key }));
  }

  const ids = new Map<string, string>();
  const victims = new Map(
    [followers[0], publisher, followers[1], followers[2]].map((each, i) => [200 * (i + 1), each]),
  );
  const crashes = [];
  for (let i = 0; i < 1000; i++) {
    crashes.push(victims.get(i)?.crash());
    const slug = `s${(i * 7) % 41}`;
    const [id, admin] = [ids.get(slug), publisher.admin.with({ 'idempotency-key': `change-${i}` })];
    const change = () => {
      if (id === undefined) return admin.post('/api/skills', draft(slug, { scope: 'global', template: `${i}` }));
      return i % 6 === 0 ? admin.delete(`/api/skills/${id}`) : admin.patch(`/api/skills/${id}`, { template: `${i}` });
    };
    ids.set(slug, (await eventually(() => ok(change())))?.id);
  }
  await Promise.all(crashes);

  const shared = await sharedBy(publisher.admin);
  expect(Object.keys(shared).length).toBeGreaterThan(20);
  for (const { admin } of followers) {
    await expectArrived(admin, shared);
    await expectNothingDoubled(admin);
  }
});
