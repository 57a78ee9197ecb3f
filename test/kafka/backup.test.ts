import { join } from 'node:path';
import { expect, it } from 'vitest';
import { partitionOf } from '#journal';
import { auditExport, expectBackupUnderWrites } from '../support/backups.js';
import { cliOf } from '../support/cli.js';
import { ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { startServer, tempDir } from '../support/server.js';
import { describeKafka, kafkaAdmin } from './broker.js';
import { ALL_ROLES, cluster } from './cluster.js';

describeKafka('backup and load on Kafka', () => {
  it('moves every org from embedded to three partitions, to five, and back, byte for byte', async () => {
    const cli = cliOf({ cwd: tempDir() });
    const first = await startServer();
    const ids = ['org-a', 'org-b', 'org-c', 'org-d', 'org-e'];
    expect(new Set(ids.map((id) => partitionOf(id, 3))).size).toBe(3);
    const orgs = await Promise.all(
      ids.map(async (id) => {
        const { admin, addMember } = await createOrg(first.operator, 'enterprise', id);
        const skill = await createSkill(admin, 'echo', { scope: 'global' });
        await ok(admin.patch(`/api/skills/${skill.id}`, { template: 'é\u2028😀\r\n{{input}}' }));
        await ok(admin.post(`/api/skills/${skill.id}/erase`, { versions: [1], reason: 'a leak' }));
        return { admin, member: await addMember('ana') };
      }),
    );
    const stateAt = ({ url }) =>
      Promise.all(
        orgs.map(async ({ admin, member }) => ({
          audit: await auditExport(admin.at(url)),
          prompt: (await ok(member.at(url).invoke('/echo hi'))).prompt,
        })),
      );
    const original = await stateAt(first);
    await cli.ok('backup', 'b.jsonl', '--data', join(first.cwd, '.skillog'));

    const journalIds = new Set();
    for (const partitions of [3, 5]) {
      const skillog = cluster();
      const loaded = await cli.json('load', 'b.jsonl', ...skillog.store, '--partitions', String(partitions));
      expect(loaded).toMatchObject({ orgs: 5, partitions });
      journalIds.add(loaded.journalId);
      const server = await skillog.start(ALL_ROLES);
      expect(await stateAt(server)).toEqual(original);
      await cli.ok('backup', 'b.jsonl', ...skillog.store);
      expect(await cli.refusal('load', 'b.jsonl', ...skillog.store)).toMatch(/holds data[^]*--topic-prefix/);
      await server.stop();
    }
    expect(journalIds.size).toBe(2);

    const cwd = tempDir();
    await cli.ok('load', 'b.jsonl', '--data', join(cwd, '.skillog'));
    expect(await stateAt(await startServer({ cwd }))).toEqual(original);
  });

  it('holds all that was answered before it, and a true beginning of what was written meanwhile', async () => {
    const cwd = tempDir();
    const [cli, skillog] = [cliOf({ cwd }), cluster()];
    const { operator } = await skillog.start(['registry']);
    const backUp = () => cli.with({ ownProcess: true }).json('backup', 'b.jsonl', ...skillog.store);
    expect(await expectBackupUnderWrites(operator, join(cwd, 'b.jsonl'), backUp)).toMatchObject({
      orgs: 2,
      faults: [],
    });
    await cli.ok('load', 'b.jsonl', '--data', 'restored');
  });

  it('creates no topic for a backup', async () => {
    const skillog = cluster();
    const refusal = await cliOf({ cwd: tempDir() }).refusal('backup', 'b.jsonl', ...skillog.store);
    expect(refusal).toMatch(/does not exist. Check --kafka and --topic-prefix/);
    expect((await (await kafkaAdmin()).listTopics()).join()).not.toContain(skillog.topicPrefix);
  });
});
