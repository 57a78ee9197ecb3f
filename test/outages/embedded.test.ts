import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { auditExport } from '../support/backups.js';
import { HARMS } from '../support/checkpoints.js';
import { listAll, ok } from '../support/http.js';
import { expectSkills } from '../support/load.js';
import { createOrg, createSkill, draft } from '../support/org.js';
import { startServer, tempDir } from '../support/server.js';

describe('the embedded log across crashes', () => {
  it('has every acknowledged skill after five kill -9s under writes', async () => {
    const options = { cwd: tempDir(), args: ['--rate-limit', '0'], ownProcess: true };
    let server = await startServer(options);
    let { admin } = await createOrg(server.operator);
    const acknowledged: string[] = [];
    let count = 0;

    for (let kills = 1; kills <= 5; kills++) {
      const writing = Array.from({ length: 8 }, async () => {
        for (;;) {
          const answer = await admin.post('/api/skills', draft(`s${count++}`)).catch(() => undefined);
          if (answer === undefined) return;
          expect(answer.status).toBe(201);
          acknowledged.push(answer.body.slug);
        }
      });
      const target = acknowledged.length + 60;
      await vi.waitUntil(() => acknowledged.length >= target, { timeout: 60_000, interval: 1 });
      await server.stop('SIGKILL');
      await Promise.all(writing);
      server = await startServer({ ...options, ownProcess: kills < 5 });
      admin = admin.at(server.url);
    }

    const stored = (await listAll(admin, '/api/skills?origin=custom')).map(({ slug }) => slug);
    expect(acknowledged.filter((slug) => !stored.includes(slug))).toEqual([]);
    const palette = await ok(admin.get('/api/workspaces/general/palette'));
    expect(palette.items.map(({ slug }) => slug)).toEqual(stored);
    expect(await ok(admin.get('/api/quota'))).toMatchObject({ current: stored.length });
  });

  it('loses nothing when the other files are deleted or damaged, while it runs and after a crash', async () => {
    let server = await startServer({ ownProcess: true });
    const { admin } = await createOrg(server.operator);
    const data = join(server.cwd, '.skillog');
    const slugs: string[] = [];
    for (const slug of ['deleted', 'cut', 'overwritten']) {
      const harmAllBut = (spared: RegExp) => {
        const files = readdirSync(data).filter((file) => !spared.test(file) && !file.endsWith('.new'));
        for (const file of files) HARMS[slug](join(data, file), 0.5);
        return files;
      };
      const create = () => createSkill(admin.at(server.url).with({ 'idempotency-key': slug }), slug);
      const created = await create();
      expect(harmAllBut(/^journal|^credentials/)).toEqual(expect.arrayContaining(['history.db', 'lock', 'reserve']));
      slugs.push(slug, (await createSkill(admin.at(server.url), `${slug}-after`)).slug);
      const audit = await auditExport(admin.at(server.url));

      await server.stop('SIGKILL');
      expect(harmAllBut(/^journal.db(-wal)?$|^credentials/)).toContain('journal.db-shm');
      server = await startServer({ cwd: server.cwd, ownProcess: true });
      expect(await create()).toEqual(created);
      expect(await auditExport(admin.at(server.url))).toBe(audit);
      await expectSkills(admin.at(server.url), slugs);
    }
  });
});
