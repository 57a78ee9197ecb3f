import { expect, it } from 'vitest';
import { ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { usageAt, usageOf } from '../support/usage.js';
import { describeKafka } from './broker.js';
import { cluster } from './cluster.js';

describeKafka('usage on Kafka', () => {
  it('is summed over invocation services that come and go, by any registry', async () => {
    const skillog = cluster();
    const [registry, ...callers] = await Promise.all([
      skillog.start(['registry', 'projector']),
      skillog.start(['invocation']),
      skillog.start(['invocation']),
    ]);
    const { admin } = await createOrg(registry.operator);
    const { id } = await createSkill(admin, 'echo');
    const callAll = () => Promise.all(callers.map(({ url }) => ok(admin.at(url).invoke('/echo hi'))));
    await callAll();
    await usageAt(admin, id, 2);

    callers.push(await skillog.start(['invocation']));
    await callAll();
    await Promise.all([registry, ...callers].map((server) => server.stop()));
    const { url } = await skillog.start(['registry']);
    expect(await usageOf(admin.at(url), id)).toMatchObject({ calls: 5, byWorkspace: { general: 5 } });
  });
});
