import { beforeAll, expect, it } from 'vitest';
import { fileEntryOf, SkillogClient } from '#client';
import { ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { LOOPBACK_HOOKS, startReceiver } from '../support/receiver.js';
import { startServer } from '../support/server.js';
import { inBrowser, openAs, type Tab } from './tab.js';

const markup = (where: string) => `<img src=x onerror=alert(1)><u id="injected">${where}</u>`;
const LINKS_TO_REVIEWS = ['Open the review', 'Open the skill'];
const LONG = 'w'.repeat(70);

inBrowser('every view', () => {
  let org, id, reviewId;
  const viewsForAll = () => [
    ...['/skills', '/skills?deleted=true', '/playground', '/admin/workspaces', '/admin/keys'],
    ...['', '/versions/1', '/versions/2?file=page.html', '/use'].map((pane) => `/skills/${id}${pane}`),
  ];
  const viewsForAuditors = () => [...viewsForAll(), '/audit', '/audit/registry', '/reviews', `/reviews/${reviewId}`];
  const viewsForAdmins = () => [
    ...viewsForAuditors(),
    '/admin/review-rules',
    '/admin/webhooks',
    '/admin/members',
    '/admin/masking',
    '/admin/subscriptions',
    '/admin/catalogs',
  ];
  const allViews = () => [...viewsForAdmins(), '/skills/new', '/admin/unmask', '/admin/nothing'];

  beforeAll(async () => {
    org = await createOrg((await startServer({ args: LOOPBACK_HOOKS })).operator);
    const place = { scope: 'workspace', workspaceId: 'general' };
    const inputSchema = { type: 'object', properties: { input: { type: 'string', description: markup('hint') } } };
    const texts = { name: markup('name'), description: markup('description') + LONG, note: markup('note') };
    ({ id } = await createSkill(org.admin, 'marked-up', { ...place, ...texts, inputSchema }));
    const page = Buffer.from(markup('file') + LONG);
    const files = [await fileEntryOf('page.html', page), await fileEntryOf(`${LONG}/${LONG}.svg`, page, true)];
    const template = `${markup('template')} ${LONG} {{input}}`;
    const patch = { template, files, tags: [LONG.slice(0, 40)], frontMatter: { [LONG]: markup('front matter') } };
    const client = new SkillogClient({ url: org.admin.url, key: org.admin.key });
    await client.skills.update(id, patch, { contents: [page] });
    await client.catalogs.create({ workspaceId: 'general', name: markup('catalog') });
    await ok(org.admin.put(`/api/skills/${id}/labels/stable`, { version: 1 }));
    await ok(org.admin.put('/api/workspaces/general', { name: markup('workspace') }));
    await ok(org.admin.delete(`/api/skills/${(await createSkill(org.admin, 'deleted', place)).id}`));
    await createSkill(org.admin, LONG.slice(0, 64), { scope: 'global' });
    await ok(org.admin.put('/api/review-rules/workspaces/general', { approvals: 2 }));
    const frontMatter = { 'allowed-tools': markup('grant') + LONG };
    await client.skills.update(id, { frontMatter, deprecated: markup('deprecation') + LONG });
    ({ id: reviewId } = await client.reviews.request(id, { version: 3, note: markup('request') + LONG }));
  });

  async function addAuditor() {
    await ok(org.admin.put('/api/members/auditor', { role: 'auditor' }));
    return org.keyFor({ userId: 'auditor' });
  }

  async function visit({ page, untilLoaded }: Tab, path: string) {
    await page.goto(path);
    await page.getByRole('heading').first().waitFor();
    await untilLoaded();
  }

  it.each([
    ['light', 1280],
    ['dark', 360],
  ] as const)('is accessible, and fits, in %s at %i pixels', async (colorScheme, width) => {
    const tab = await openAs(org.admin, '/', { colorScheme, viewport: { width, height: 800 } });
    for (const path of allViews()) {
      await visit(tab, path);
      await tab.expectAccessible();
      expect(await tab.page.evaluate('document.documentElement.scrollWidth'), path).toBeLessThanOrEqual(width);
      expect(await tab.page.title(), path).toMatch(/. · Skillog$/);
    }
  });

  it('remembers a chosen theme', async () => {
    const { page, button } = await openAs(org.admin, '/', { colorScheme: 'light' });
    const canvas = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
    const light = await canvas();
    await button('Switch theme').click();
    await page.reload();
    await button('Sign out').waitFor();
    expect(await canvas()).not.toBe(light);
  });

  it('shows markup as text', async () => {
    const tab = await openAs(org.admin);
    const { page, field, sees } = tab;
    async function expectAsText(...places: string[]) {
      for (const where of places) await sees(markup(where));
      expect(await page.locator('#injected, img[src=x]').count()).toBe(0);
    }
    await expectAsText('name', 'description');
    await visit(tab, `/skills/${id}`);
    await expectAsText('name', 'template', 'note', 'hint', 'deprecation');
    await visit(tab, '/reviews');
    await expectAsText('request');
    await visit(tab, `/reviews/${reviewId}`);
    await expectAsText('request', 'grant', 'template');
    const webhook = await ok(
      org.admin.post('/api/webhooks', { url: (await startReceiver()).url, name: markup('webhook') }),
    );
    await visit(tab, '/admin/webhooks');
    await expectAsText('webhook');
    await ok(org.admin.delete(`/api/webhooks/${webhook.id}`));
    await visit(tab, `/skills/${id}/versions/2?file=page.html`);
    await sees(markup('file'), field('Text of the file'));
    await expectAsText('template', 'file', 'front matter');
    await visit(tab, '/admin/catalogs');
    await expectAsText('catalog');
    await visit(tab, '/audit');
    await page.getByText('created /marked-up').click();
    await expectAsText('workspace');
    await visit(tab, '/audit/registry?q=marked');
    await page.getByText('/marked-up').click();
    await expectAsText('description', 'template');
    await visit(tab, '/playground');
    await field('Message').fill('/marked');
    await expectAsText('description');
    await field('Message').fill(`/marked-up ${markup('message')}`);
    await page.keyboard.press('Enter');
    await expectAsText('template', 'message');
  });

  // A refused read fails the test through the console. The controls are listed, so that a new one is a decision.
  it.each([
    ['a viewer', () => org.addMember('viewer', { general: 'viewer' }), viewsForAll, ['New skill', 'New key', 'Revoke']],
    ['a read-only admin', () => org.keyFor({ readOnly: true }), viewsForAdmins, ['Export', ...LINKS_TO_REVIEWS]],
    ['an auditor', addAuditor, viewsForAuditors, ['Export', 'Revoke', ...LINKS_TO_REVIEWS]],
  ])('offers %s nothing that would be refused', async (_, signIn, views, ownControls) => {
    const tab = await openAs(await signIn());
    const controls = new Set<string>();
    for (const path of views()) {
      await visit(tab, path);
      const found = tab.page.locator('main :is(button, .button, [role=switch], fieldset :read-write):not(:disabled)');
      for (const name of await found.evaluateAll((all) => all.map((it) => it.textContent || it.ariaLabel))) {
        if (!/^Copy|^Download|^Clear the filters/.test(name!)) controls.add(name!);
      }
    }
    expect([...controls].sort()).toEqual(['JSON Schema', 'Try it', ...ownControls].sort());
    await visit(tab, `/skills/${id}`);
    expect(await tab.field('Template').getAttribute('aria-readonly')).toBe('true');
  });
});
