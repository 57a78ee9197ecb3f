import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { listAll, ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { SECRETS, startServer, tempDir } from '../support/server.js';

const YEAR_MS = 365 * 24 * 3600 * 1000;

/** Loaded before the server, it sets the process's clock a year ahead. */
const FAST_CLOCK = `
  const TrueDate = Date;
  globalThis.Date = class extends TrueDate {
    static now = () => TrueDate.now() + ${YEAR_MS};
    constructor(...given) { super(...(given.length > 0 ? given : [Date.now()])); }
  };`;

test('one write under a wrong clock dates no later one, is reported, and does not mislead asOf', async () => {
  const cwd = tempDir();
  writeFileSync(join(cwd, 'clock.cjs'), FAST_CLOCK);
  const wrong = await startServer({
    cwd,
    env: { ...SECRETS, NODE_OPTIONS: '--require ./clock.cjs' },
    ownProcess: true,
  });
  const org = await createOrg(wrong.operator);
  const { id } = await createSkill(org.admin, 'first');
  await wrong.stop();

  const { url, output } = await startServer({ cwd });
  const admin = org.admin.at(url);
  const reports = () => output.stderr.split('\n').filter((line) => line.includes('clock is wrong'));
  await vi.waitFor(() => expect(reports()).toEqual([expect.stringContaining(org.id)]), { timeout: 30_000 });

  const before = new Date().toISOString();
  const { updatedAt } = await ok(admin.patch(`/api/skills/${id}`, { template: 'Later' }));
  expect(updatedAt >= before && updatedAt <= new Date().toISOString()).toBe(true);
  for (const time of [updatedAt, new Date(Date.now() + 2 * YEAR_MS).toISOString()]) {
    expect(await listAll(admin, `/api/skills?origin=custom&asOf=${time}`)).toMatchObject([{ template: 'Later' }]);
  }
  expect(await listAll(admin, '/api/skills?origin=custom&asOf=2020-01-01')).toEqual([]);

  await createSkill(admin, 'second');
  expect((await admin.get('/metrics')).text).toContain('skillog_clock_faults_total 2\n');
});
