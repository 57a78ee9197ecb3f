import { expect, it } from 'vitest';
import { SkillogClient } from '#client';
import { createOrg, createSkill } from '../support/org.js';
import { startServer } from '../support/server.js';

it('changes labels only if they are as `ifLabels` says', async () => {
  const { admin } = await createOrg((await startServer()).operator);
  const { versions } = new SkillogClient({ url: admin.url, key: admin.key! });
  const { id } = await createSkill(admin, 'greet');
  await versions.setLabel(id, 'live', 1, { ifLabels: {} });
  await versions.setLabel(id, 'beta', 1, { ifLabels: { live: 1 } });
  for (const ifLabels of [{}, { live: 1 }, { live: 1, beta: 2 }] as Record<string, number>[]) {
    const conflict = { code: 'version_conflict' };
    await expect(versions.setLabel(id, 'live', 1, { ifLabels })).rejects.toMatchObject(conflict);
    await expect(versions.removeLabel(id, 'beta', { ifLabels })).rejects.toMatchObject(conflict);
    await expect(versions.rollback(id, { version: 1 }, { ifLabels })).rejects.toMatchObject(conflict);
  }
  await versions.removeLabel(id, 'beta', { ifLabels: { live: 1, beta: 1 } });
  expect((await admin.delete(`/api/skills/${id}/labels/live?ifLabels=live`)).status).toBe(400);
});
