import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { refusalToStart, SECRETS, startServer } from '../support/server.js';
import { brokers, describeKafka, freshPrefix } from '../kafka/broker.js';
import { cluster } from '../kafka/cluster.js';

const mainOf = (role: string) => ({
  ownProcess: true,
  program: [fileURLToPath(new URL(`../../dist/apps/${role}/src/main.js`, import.meta.url))],
});

describeKafka("a service's own main", () => {
  it('runs its role alone, from flags or variables, and stops cleanly', async () => {
    const topicPrefix = freshPrefix();
    const args = cluster(brokers, topicPrefix).flags();
    const env = { SKILLOG_KAFKA: brokers, SKILLOG_TOPIC_PREFIX: topicPrefix };
    const [registry, projector, invocation] = await Promise.all([
      startServer({ ...mainOf('registry'), args }),
      startServer({ ...mainOf('projector'), env }),
      startServer({ ...mainOf('invocation'), env: { ...env, ...SECRETS } }),
    ]);
    for (const [role, { output }] of Object.entries({ registry, projector, invocation })) {
      expect(output.stdout).toContain(`(${role}; Kafka at ${brokers})`);
    }

    const { admin } = await createOrg(registry.operator);
    await createSkill(admin, 'echo', { scope: 'global', template: 'Say {{input}}' });
    const call = () => ok(admin.at(invocation.url).invoke('/echo ana@example.com'));
    await expect.poll(call, { timeout: 60_000 }).toMatchObject({ prompt: 'Say [EMAIL_1]' });

    expect((await admin.invoke('/echo x')).status).toBe(404);
    expect((await admin.at(invocation.url).get('/api/skills')).status).toBe(404);
    expect((await admin.at(projector.url).get('/api/quota')).status).toBe(404);
    await ok(admin.at(projector.url).get('/readyz'));
    expect(await Promise.all([registry, projector, invocation].map(({ stop }) => stop()))).toEqual([0, 0, 0]);
  });

  it('refuses the embedded log, and says what to do', async () => {
    expect(await refusalToStart(mainOf('projector'))).toMatch(
      /^error: The embedded log needs all three roles.*--kafka.*skillog serve/,
    );
  });

  it("refuses another service's role", async () => {
    const args = cluster().flags('--role', 'registry');
    expect(await refusalToStart({ ...mainOf('projector'), args })).toMatch(/cannot run the role registry/);
  });
});
