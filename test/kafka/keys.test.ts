import { expect, it, vi } from 'vitest';
import { ok } from '../support/http.js';
import { createOrg } from '../support/org.js';
import { describeKafka } from './broker.js';
import { cluster } from './cluster.js';

describeKafka("a key's last use on Kafka", () => {
  it('reaches a registry from an invocation service', async () => {
    const skillog = cluster();
    const [registry, invocation] = await Promise.all([
      skillog.start(['registry', 'projector']),
      skillog.start(['invocation']),
    ]);
    const { admin } = await createOrg(registry.operator);
    const { key } = await ok(admin.post('/api/keys', { name: 'laptop' }));
    const lastUse = async () => (await ok(admin.get('/api/keys?q=laptop'))).items[0].lastUsedAt;
    await vi.waitFor(async () => expect(await lastUse()).toBeNull(), { timeout: 30_000 });

    const before = new Date().toISOString();
    await ok(admin.at(invocation.url).as(key).invoke('Hi'));
    expect((await vi.waitUntil(lastUse, { timeout: 30_000 })) >= before).toBe(true);
  });
});
