import kafkajs from 'kafkajs';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { openKafkaLog } from '#log';
import { describeOwnBroker, freshPrefix } from '../kafka/broker.js';
import { ALL_ROLES, cluster } from '../kafka/cluster.js';
import { freePort, kafkaAt, LocalBroker } from '../kafka/local-broker.js';
import { ok } from '../support/http.js';
import { change, sideOf, until } from '../support/log-contract.js';
import { createOrg, createSkill } from '../support/org.js';
import { usageAt } from '../support/usage.js';

const { AclOperationTypes, AclPermissionTypes, AclResourceTypes, ConfigResourceTypes, ResourcePatternTypes } = kafkajs;

describeOwnBroker('the side topic, on a broker that has ACLs and compacts at once', () => {
  let broker: LocalBroker;
  let admin: kafkajs.Admin;

  beforeAll(async () => {
    broker = new LocalBroker(await freePort(), {
      'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
      'allow.everyone.if.no.acl.found': 'true',
      'log.cleaner.enable': 'true',
      'log.cleaner.backoff.ms': 50,
    });
    await broker.start();
    admin = kafkaAt(broker.address).admin();
    await admin.connect();
  });
  afterAll(async () => {
    await admin.disconnect();
    await broker.remove();
  });

  async function open(settings?: Record<string, string>) {
    const topicPrefix = freshPrefix();
    const topic = `${topicPrefix}.side`;
    const configEntries = Object.entries(settings ?? {}).map(([name, value]) => ({ name, value }));
    if (settings) await admin.createTopics({ topics: [{ topic, configEntries }], waitForLeaders: false });
    const log = await openKafkaLog({ brokers: [broker.address], topicPrefix, partitions: 1, logger: { warn() {} } });
    onTestFinished(() => log.close());
    return { log, topic };
  }

  it('is made compacted, and again after it was deleted', async () => {
    const { log, topic } = await open();
    const { store, view } = sideOf(log);
    await store.put([change('a/1', 'lost'), change('a/2', 'lost')]);
    await view.catchUp();
    await admin.deleteTopics({ topics: [topic] });
    await until(() => expect(view.values.size).toBe(0));
    await until(() => store.put([change('a/3', 'new')]));
    await until(() => view.catchUp());
    expect([...view.values.keys()]).toEqual(['a/3']);
    const resources = [{ type: ConfigResourceTypes.TOPIC, name: topic, configNames: ['cleanup.policy'] }];
    const { configEntries } = (await admin.describeConfigs({ resources, includeSynonyms: false })).resources[0];
    expect(configEntries).toMatchObject([{ configValue: 'compact' }]);
  });

  it.each(['delete', 'compact,delete'])('is not used with cleanup.policy=%s', async (policy) => {
    const { store, view, warnings } = sideOf((await open({ 'cleanup.policy': policy })).log);
    await expect(store.put([change('a/1', 'a')])).rejects.toThrow(/set cleanup.policy=compact/);
    await expect(view.catchUp()).rejects.toThrow(/set cleanup.policy=compact/);
    expect(warnings).toEqual([expect.stringMatching(/set cleanup.policy=compact/)]);
  });

  it('is read across the holes that compaction leaves, also at the end of a segment', async () => {
    // A segment takes one put and no second, and is too full to be joined with the next.
    const eager = { 'cleanup.policy': 'compact', 'segment.bytes': '1048576', 'min.cleanable.dirty.ratio': '0' };
    const { log } = await open({ ...eager, 'delete.retention.ms': '0' });
    const { store } = sideOf(log);
    const large = 'x'.repeat(400_000);
    for (let n = 0; n < 8; n++) {
      await store.put([change(`a/${n}`, large), change('a/count', String(n)), change(`a/gone-${n}`, null)]);
    }
    await until(async () => {
      const late = sideOf(log);
      await late.view.catchUp().finally(() => late.store.close());
      expect([late.view.values.size, late.view.values.get('a/count')]).toEqual([9, '7']);
      expect(late.changes).not.toContainEqual(change('a/count', '1'));
      expect(late.changes).not.toContainEqual(change('a/gone-1', null));
    });
  });

  it('holds up nothing else while an ACL denies it, and gets the counts that waited once it is allowed', async () => {
    const skillog = cluster(broker.address);
    const denial = {
      resourceType: AclResourceTypes.TOPIC,
      resourceName: `${skillog.topicPrefix}.side`,
      resourcePatternType: ResourcePatternTypes.LITERAL,
      principal: 'User:ANONYMOUS',
      host: '*',
      operation: AclOperationTypes.ALL,
      permissionType: AclPermissionTypes.DENY,
    };
    await admin.createAcls({ acl: [denial] });
    await until(async () => expect((await admin.describeAcls(denial)).resources).toHaveLength(1));
    const { operator, output } = await skillog.start(ALL_ROLES);
    const { admin: root } = await createOrg(operator);
    const { id } = await createSkill(root, 'echo');
    await ok(root.invoke('/echo hi'));
    await until(() => expect(output.stderr).toMatch(/usage counts cannot be stored/));
    await ok(root.invoke('/echo hi'));
    expect(output.stderr).toMatch(/denies access to \S+\.side\. Allow this user Create, Describe/);
    expect((await root.get(`/api/skills/${id}/usage`)).body.code).toBe('unavailable');
    expect((await ok(root.get('/api/keys'))).items[0]).not.toHaveProperty('lastUsedAt');

    await admin.deleteAcls({ filters: [denial] });
    await usageAt(root, id, 2);
  });
});
