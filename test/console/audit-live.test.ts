import { expect, it } from 'vitest';
import { createOrg, createSkill } from '../support/org.js';
import { startServer } from '../support/server.js';
import { inBrowser, newTab, openAs } from './tab.js';

inBrowser('the audit view’s connection', () => {
  it('is not live while the server is stopped, and recovers by itself', async () => {
    const server = await startServer();
    const { admin } = await createOrg(server.operator);
    const { page, sees } = await openAs(admin, '/audit');
    // The browser logs each request that finds no server.
    page.removeAllListeners('console');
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
    const { page, field, button, link } = await newTab(admin.url);
    await page.goto('/');
    await field('Key').fill(admin.key!);
    await page.getByLabel('Remember me').check();
    await button('Sign in').click();
    await button('Sign out').waitFor();
    const tabs = await Promise.all(Array.from({ length: 8 }, () => page.context().newPage()));
    for (const tab of tabs) {
      await tab.goto('/audit');
      await tab.getByText('● Live').waitFor();
    }
    await createSkill(admin, 'seen');
    for (const tab of tabs) await tab.getByText('created /seen').waitFor();
    await page.reload();
    await link('/seen').waitFor();
  });
});
