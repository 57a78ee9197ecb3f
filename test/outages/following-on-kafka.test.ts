import { expect, it } from 'vitest';
import { expectArrived, expectNothingDoubled, expectStatus, sharedBy } from '../support/following.js';
import { ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { startServer } from '../support/server.js';
import { describeKafka } from '../kafka/broker.js';
import { cluster } from '../kafka/cluster.js';

describeKafka('a follower with three registry instances', () => {
  it('doubles nothing and never goes back, though one instance is paused and another killed', async () => {
    const skillog = cluster();
    const [publisher, ...instances] = await Promise.all([
      startServer({ args: ['--rate-limit', '0'] }),
      ...[1, 2, 3].map(() => skillog.start(['registry'], { ownProcess: true })),
    ]);
    const [from, to] = [await createOrg(publisher.operator), await createOrg(instances[0].operator)];
    await ok(
      instances[0].operator.post(`/api/orgs/${to.id}/subscriptions`, { url: publisher.url, key: from.admin.key }),
    );
    const skills = await Promise.all([0, 1, 2, 3, 4].map((i) => createSkill(from.admin, `s${i}`, { scope: 'global' })));

    const [, paused, killed] = instances;
    for (let round = 0; round < 30; round++) {
      if (round % 10 === 2) paused.child.kill('SIGSTOP');
      if (round % 10 === 7) paused.child.kill('SIGCONT');
      if (round === 15) await killed.stop('SIGKILL');
      for (const { id } of skills) await ok(from.admin.patch(`/api/skills/${id}`, { template: `round ${round}` }));
      await expectArrived(to.admin, await sharedBy(from.admin));
    }
    await expectStatus(to.admin.at(paused.url), { state: 'following', skills: 5 });
    await expectNothingDoubled(to.admin);
    expect(await sharedBy(to.admin)).toEqual({});
  });
});
