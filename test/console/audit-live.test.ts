import { expect, it } from 'vitest';
import { createOrg, createSkill } from '../support/org.js';
import { startServer } from '../support/server.js';
import { inBrowser, openAs, type Tab, tabBeside } from './tab.js';

inBrowser('the audit view’s connection', () => {
  it('is not live while the server is stopped, and recovers by itself', async () => {
    const server = await startServer();
    const { admin } = await createOrg(server.operator);
    const { page, sees } = await openAs(admin, '/audit');
    // The browser logs each request that finds no server.
    page.context().removeAllListeners('console');
    await sees('● Live');
    await server.stop();
    await sees('Not live');
    await startServer({ cwd: server.cwd, args: ['--port', new URL(server.url).port] });
    await createSkill(admin, 'later');
    await sees('created /later');
    await sees('● Live');
    expect(await page.getByRole('alert').count()).toBe(0);
  });

  it('is not live while the server takes requests and answers none', async () => {
    const { admin } = await createOrg((await startServer()).operator);
    const { page, sees } = await openAs(admin, '/audit');
    await sees('● Live');
    await page.route('**/api/audit/head', () => undefined);
    await sees('Not live');
  });

  it('leaves the browser connections for other views, with eight tabs open', async () => {
    const { admin } = await createOrg((await startServer()).operator);
    const first = await openAs(admin);
    const tabs: Tab[] = [];
    while (tabs.length < 8) {
      const tab = await tabBeside(first, '/audit');
      await tab.sees('● Live');
      tabs.push(tab);
    }
    await createSkill(admin, 'seen');
    for (const { sees } of tabs) await sees('created /seen');
    await first.page.reload();
    await first.link('/seen').waitFor();
  });
});
