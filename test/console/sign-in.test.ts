import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { ok } from '../support/http.js';
import { createOrg } from '../support/org.js';
import { type RunningServer, startServer } from '../support/server.js';
import { inBrowser, newTab, openAs, WAIT } from './tab.js';

inBrowser('the link of a first start', () => {
  it('signs in once, and leaves no key in the output or the history', async () => {
    const { url, cwd, output } = await startServer({ env: {} });
    await expect.poll(() => output.stdout, WAIT).toContain('Console: ');
    const link = /Console: (\S+)/.exec(output.stdout)![1];
    const { page, sees, link: anchor } = await newTab(url);
    await page.goto(link);
    await anchor('/translate').waitFor();
    await page.reload();
    await sees('0 of 3 custom skills');

    const { key } = JSON.parse(readFileSync(join(cwd, '.skillog/credentials.json'), 'utf8'));
    expect(output.stdout + output.stderr).not.toContain(key);
    const { entries } = await (await page.context().newCDPSession(page)).send('Page.getNavigationHistory');
    expect(entries.map((entry) => entry.url)).toEqual(['about:blank', `${url}/`]);

    const second = await newTab(url, { refusals: [401] });
    await second.page.goto(link);
    await second.sees('This link was used or has expired');
  });
});

inBrowser('signing in with a key', () => {
  let server: RunningServer;
  let org;
  beforeAll(async () => {
    server = await startServer();
    org = await createOrg(server.operator);
  });

  it('refuses a wrong key, then opens the view that was asked for', async () => {
    const { page, field, button, heading, expectAccessible } = await newTab(server.url, { refusals: [401] });
    await page.goto('/playground');
    await field('Key').fill('skl_wrong');
    await button('Sign in').click();
    await page.getByRole('alert').waitFor();
    await expectAccessible();
    await field('Key').fill(` ${org.admin.key} `);
    await page.keyboard.press('Enter');
    await heading('Playground').waitFor();
  });

  it('takes over a key that an earlier version remembered', async () => {
    const { page, button, heading } = await newTab(server.url);
    await page.goto('/');
    await page.evaluate(`localStorage.setItem('skillog.key', '${org.admin.key}')`);
    await page.reload();
    await button('Sign out').click();
    await page.reload();
    await heading('Sign in to Skillog').waitFor();
  });

  it('asks for a key again once its own is revoked', async () => {
    const { id, key } = await ok(org.admin.post('/api/keys', {}));
    const { page, heading } = await openAs(org.admin.as(key), '/', { refusals: [401] });
    await ok(org.admin.delete(`/api/keys/${id}`));
    await page.reload();
    await heading('Sign in to Skillog').waitFor();
    expect(await page.evaluate('sessionStorage.length')).toBe(0);
  });

  it('offers a way out when the org of a saved key does not answer', async () => {
    const { page, button, heading } = await openAs(org.admin, '/', { refusals: [500] });
    await page.route('**/api/me', (route) => route.fulfill({ status: 500 }));
    await page.reload();
    await button('Use another key').click();
    await heading('Sign in to Skillog').waitFor();
  });

  it('runs under a policy that allows no inline script and no other host', async () => {
    const { headers } = await fetch(`${server.url}/skills/new`);
    expect(headers.get('content-security-policy')).toMatch(/^default-src 'none'; script-src 'self'; style-src 'self';/);
    expect(headers.get('content-security-policy')).not.toMatch(/unsafe|\*|https?:|data:/);
    expect((await org.admin.get('/nothing')).body.code).toBe('not_found');
    expect((await org.admin.get('/assets/nothing.js')).status).toBe(404);
  });
});
