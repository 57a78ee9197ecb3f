import { randomBytes } from 'node:crypto';
import { expect, it } from 'vitest';
import { ok } from '../support/http.js';
import { connect, connectSkills, createFolder, REVISIONS, TRANSPORTS } from '../support/mcp.js';
import { createOrg, createSkill } from '../support/org.js';
import { describeKafka } from './broker.js';
import { ALL_ROLES, cluster } from './cluster.js';

describeKafka('MCP on Kafka', () => {
  it('tells a client of a write that another process took, and needs no session', async () => {
    const skillog = cluster();
    const [writer, reader] = await Promise.all([skillog.start(ALL_ROLES), skillog.start(['invocation'])]);
    const { admin } = await createOrg(writer.operator);
    const entry = TRANSPORTS.http(admin.at(reader.url));
    const clients = await Promise.all(REVISIONS.map((revision) => connect(revision, entry)));

    const { id } = await createSkill(admin, 'echo');
    for (const { hears, names, client } of clients) {
      await hears(1);
      expect(await names()).toEqual(['echo']);
      expect(client.transport.sessionId).toBeUndefined();
    }
    await ok(admin.patch(`/api/skills/${id}`, { template: 'Edited' }));
    for (const { client } of clients) {
      expect((await client.getPrompt({ name: 'echo' })).messages[0].content.text).toContain('Edited');
    }
  });

  it('serves files from an invocation service that runs alone', async () => {
    const skillog = cluster();
    const [writer, reader] = await Promise.all([
      skillog.start(['registry', 'projector']),
      skillog.start(['invocation']),
    ]);
    const { admin } = await createOrg(writer.operator);
    const folder = {
      'SKILL.md': '---\nname: atlas # As imported\ndescription: The skill atlas\n---\nRead the map.\n',
      'map.bin': randomBytes(3 * 2 ** 20),
    };
    await createFolder(admin, 'atlas', folder);

    for (const revision of REVISIONS) {
      const { skills } = await connectSkills(revision, TRANSPORTS.http(admin.at(reader.url)));
      const [entry] = (await skills.list()).skills;
      expect((await skills.read(entry)).text).toBe(folder['SKILL.md']);
      expect(folder['map.bin'].equals((await skills.read(entry, 'map.bin')).bytes)).toBe(true);
    }
  });
});
