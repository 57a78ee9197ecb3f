// Photographs the console of a throwaway Skillog: the README's picture or, given a folder, every view for review.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { launchBrowser } from './browser.js';
import { bringUpToDate } from './up-to-date.js';

const README_PICTURE = fileURLToPath(new URL('../docs/console.png', import.meta.url));
const MESSAGE = '/reply Card 4111 1111 1111 1111 was charged twice. Write to ana@example.com tone=brief';
const SCREENS = {
  light: { colorScheme: 'light', viewport: { width: 1280, height: 720 } },
  dark: { colorScheme: 'dark', viewport: { width: 1280, height: 720 } },
  phone: { colorScheme: 'light', viewport: { width: 390, height: 800 } },
};

const inputSchema = (properties) => ({ type: 'object', properties, required: ['input'] });

/** Returns the id of a skill with some history. */
async function fill({ skills, versions, members }) {
  const input = { type: 'string', description: 'The text to work on' };
  const add = (slug, description, template, fields) =>
    skills.create({ slug, description, template, inputSchema: inputSchema({ input }), scope: 'global', ...fields });
  await members.set('support-lead', { role: 'member' });
  await add('summarize', 'Shortens a text to its main points', 'Summarize in five points: {{input}}');
  await add('summarize', 'My own, shorter summary', 'Summarize in one line: {{input}}', { scope: 'personal' });
  await add('review', 'Reviews a change for faults', 'Review this change, worst fault first:\n{{input}}');
  const { id } = await add('reply', 'Drafts an answer to a customer', 'Write a {{tone}} reply to: {{input}}', {
    inputSchema: inputSchema({
      input,
      tone: { enum: ['polite', 'brief'], type: 'string', description: 'How it sounds' },
    }),
    defaultParams: { tone: 'polite' },
    scope: 'workspace',
    workspaceId: 'general',
  });
  const template = 'Draft a {{tone}} reply to the message below.\nPromise no refund or date.\n\n{{input}}';
  await skills.update(id, { template, note: 'No promises' });
  await versions.setLabel(id, 'live', 2);
  return id;
}

/** Adds what the other views need to show something, and returns the addresses of those that have an id. */
async function fillTheRest({ url, org, operatorKey, client }, peer) {
  const { fileEntryOf, SkillogClient } = await import('skillog/client');
  const { key } = await new SkillogClient({ url, key: operatorKey }).orgs.createAdminKey(org, { userId: 'writer' });
  const { skills, reviews, calls } = new SkillogClient({ url, key });
  await client.workspaces.set('support', { name: 'Support', publishes: true });
  await client.groups.set('compliance', { role: 'auditor' });
  await client.workspaces.setGroup('general', 'all-staff', { role: 'viewer' });
  await client.keys.create({ name: 'Laptop', expiresAt: new Date(Date.now() + 30 * 86_400_000).toISOString() });
  await client.catalogs.create({ workspaceId: 'general', name: 'Laptops' });
  await client.webhooks.create({ url: peer, name: 'Audit', types: ['OrgCreated'] });
  await skills.delete((await skills.create({ slug: 'old', description: 'Retired', template: 'Hi' })).id);

  const script = Buffer.from('#!/bin/sh\ngit log --oneline "$1"\n');
  const files = [await fileEntryOf('scripts/changes.sh', script, true)];
  const notes = { slug: 'release-notes', description: 'Writes release notes', template: 'List the changes.' };
  const { id } = await skills.create({ ...notes, scope: 'global', maintainer: 'support', tags: ['git'] });
  await client.reviewRules.setWorkspace('support', { approvals: 1 });
  await calls.invoke('general', { message: '/release-notes' });
  await skills.update(id, { template: 'Run scripts/changes.sh, and list the changes.', files }, { contents: [script] });
  const review = await reviews.request(id, { version: 2, note: 'Reads git itself' });
  return { draft: `skills/${id}`, files: `skills/${id}/versions/2`, review: `reviews/${review.id}` };
}

async function openConsole(browser, { url, key }, screen) {
  const page = await browser.newPage({ baseURL: url, ...screen });
  await page.goto('/');
  await page.getByLabel('Key', { exact: true }).fill(key);
  return page;
}

async function signIn(page) {
  await page.getByRole('button', { name: 'Sign in', exact: true }).click();
  await page.getByRole('button', { name: 'Sign out' }).waitFor();
}

async function callASkill(page) {
  await page.goto('/playground');
  await page.getByLabel('Message').fill(MESSAGE);
  await page.keyboard.press('Enter');
  await page.getByLabel('Context entry').waitFor();
  await page.keyboard.type('/re');
  await page.getByRole('status').filter({ hasText: 'to move' }).waitFor();
}

const ADMIN_PANES = 'members workspaces review-rules keys catalogs webhooks masking unmask subscriptions'.split(' ');
const PLAIN_VIEWS = ['skills', 'skills/new', 'reviews', 'playground', 'audit', 'audit/registry'];

async function everyView(page, viewsWithIds, shoot) {
  await shoot('sign-in');
  await signIn(page);
  const paths = [...PLAIN_VIEWS, ...ADMIN_PANES.map((pane) => `admin/${pane}`)];
  const views = { ...Object.fromEntries(paths.map((path) => [path.replace('/', '-'), path])), ...viewsWithIds };
  for (const [name, path] of Object.entries(views)) {
    await page.goto(path);
    await page.getByRole('heading').first().waitFor();
    await page.getByRole('status', { name: 'Loading' }).last().waitFor({ state: 'detached' });
    await shoot(name);
  }
  await callASkill(page);
  await shoot('call');
}

await bringUpToDate();
const { startSkillog } = await import('skillog/testing');
const [folder] = process.argv.slice(2);
// The server must have an identity provider and a webhook's receiver to show their controls, but neither is used.
const peer = createServer((_request, response) => response.writeHead(404).end()).listen(0, '127.0.0.1');
await once(peer, 'listening');
const host = `127.0.0.1:${peer.address().port}`;
const flags = { 'webhook-hosts': host, 'oidc-issuer': `http://${host}`, 'oidc-audience': 'a', 'oidc-client-id': 'a' };
const [skillog, browser] = await Promise.all([startSkillog({ flags }), launchBrowser()]);
try {
  const id = await fill(skillog.client);
  if (folder === undefined) {
    const page = await openConsole(browser, skillog, { ...SCREENS.light, deviceScaleFactor: 1.5 });
    await signIn(page);
    await callASkill(page);
    await page.screenshot({ path: README_PICTURE });
  } else {
    const views = {
      ...{ skill: `skills/${id}`, version: `skills/${id}/versions/2`, use: `skills/${id}/use` },
      deleted: 'skills?deleted=true',
      ...(await fillTheRest(skillog, `http://${host}`)),
    };
    for (const [name, screen] of Object.entries(SCREENS)) {
      const page = await openConsole(browser, skillog, screen);
      await everyView(page, views, (view) =>
        page.screenshot({ path: join(folder, `${view}.${name}.png`), fullPage: true }),
      );
    }
  }
} finally {
  peer.close();
  await Promise.all([browser.close(), skillog.stop()]);
}
