// Photographs the console of a throwaway Skillog: the README's picture or, given a folder, every view for review.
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

async function openConsole(browser, { url, key }, screen) {
  const page = await browser.newPage({ baseURL: url, ...screen });
  await page.goto('/');
  await page.getByLabel('Key', { exact: true }).fill(key);
  return page;
}

async function signIn(page) {
  await page.getByRole('button', { name: 'Sign in' }).click();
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

async function everyView(page, id, shoot) {
  await shoot('sign-in');
  await signIn(page);
  const panes = ['members', 'workspaces', 'keys', 'catalogs', 'masking', 'unmask', 'subscriptions'].map(
    (pane) => `admin/${pane}`,
  );
  const skill = ['', '/versions/2', '/use'].map((pane) => `skills/${id}${pane}`);
  for (const path of ['skills', 'skills/new', ...skill, 'playground', 'audit', 'audit/registry', ...panes]) {
    await page.goto(path);
    await page.getByRole('heading').first().waitFor();
    await page.getByRole('status', { name: 'Loading' }).last().waitFor({ state: 'detached' });
    await shoot(path.replace(id, 'one').replaceAll('/', '-'));
  }
  await callASkill(page);
  await shoot('call');
}

await bringUpToDate();
const { startSkillog } = await import('skillog/testing');
const [folder] = process.argv.slice(2);
const [skillog, browser] = await Promise.all([startSkillog(), launchBrowser()]);
try {
  const id = await fill(skillog.client);
  if (folder === undefined) {
    const page = await openConsole(browser, skillog, { ...SCREENS.light, deviceScaleFactor: 1.5 });
    await signIn(page);
    await callASkill(page);
    await page.screenshot({ path: README_PICTURE });
  } else {
    for (const [name, screen] of Object.entries(SCREENS)) {
      const page = await openConsole(browser, skillog, screen);
      await everyView(page, id, (view) =>
        page.screenshot({ path: join(folder, `${view}.${name}.png`), fullPage: true }),
      );
    }
  }
} finally {
  await Promise.all([browser.close(), skillog.stop()]);
}
