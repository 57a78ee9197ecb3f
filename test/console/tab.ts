import axe from 'axe-core';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';
import { afterAll, describe, expect, onTestFinished } from 'vitest';
import { hasBrowser, launchBrowser } from '../../scripts/browser.js';
import type { Http } from '../support/http.js';

const PATIENCE_MS = 30_000;

export const inBrowser = describe.skipIf(!hasBrowser());

let browser: Promise<Browser> | undefined;
afterAll(async () => (await browser)?.close());

export interface TabOptions extends BrowserContextOptions {
  /** Chromium logs every refused request as an error. These are the statuses that the test brings about. */
  refusals?: number[];
  /** Other origins that the test sends the browser to, such as an identity provider's. */
  origins?: string[];
}

/** A tab in a profile of its own. The test fails on any error in its console, and any request to another host. */
export async function newTab(url: string, { refusals = [], origins = [], ...options }: TabOptions = {}) {
  const profile = await (await (browser ??= launchBrowser())).newContext({ baseURL: url, ...options });
  profile.setDefaultTimeout(PATIENCE_MS);
  const faults: string[] = [];
  profile.on('weberror', (fault) => faults.push(String(fault.error())));
  profile.on('console', (message) => {
    const status = Number(/^Failed to load resource: .* status of (\d+)/.exec(message.text())?.[1]);
    if (message.type() === 'error' && !refusals.includes(status))
      faults.push(`${message.text()} ${message.location().url}`);
  });
  profile.on('request', (request) => {
    if (![url, ...origins].some((origin) => request.url().startsWith(`${origin}/`)))
      faults.push(`A request to ${request.url()}`);
  });
  onTestFinished(async () => {
    const found = [...faults];
    await profile.close();
    expect(found).toEqual([]);
  });
  return tabOf(await profile.newPage());
}

/** Another tab of the same browser, as when the user types the address. */
export async function tabBeside({ page }: Tab, path = '/') {
  const tab = tabOf(await page.context().newPage());
  await tab.page.goto(path);
  return tab;
}

function tabOf(page: Page) {
  const byRole = (role: Parameters<typeof page.getByRole>[0]) => (name: string | RegExp, within?: Locator) =>
    (within ?? page).getByRole(role, { name, exact: true });
  const dialog = page.getByRole('dialog');
  const button = byRole('button');
  const field = (label: string, within?: Locator) => (within ?? page).getByLabel(label, { exact: true });
  return {
    page,
    dialog,
    button,
    link: byRole('link'),
    heading: byRole('heading'),
    field,
    sees: (text: string | RegExp, within?: Locator) => (within ?? page).getByText(text).first().waitFor(),

    /** `fill` selects behind CodeMirror's back, which may put its caret back first and so keep the old text. */
    async writeTemplate(text: string) {
      await field('Template').press('ControlOrMeta+a');
      await page.keyboard.insertText(text);
    },

    /** Presses a dialog's button, and waits for the dialog to close. */
    async confirm(name: string) {
      const title = await dialog.getByRole('heading').first().innerText();
      await button(name, dialog).click();
      await page.getByRole('dialog', { name: title, exact: true }).waitFor({ state: 'detached' });
    },

    /** As when the user comes back from another tab, which has the view read again. */
    returnToTab: () => page.evaluate(`document.dispatchEvent(new Event('visibilitychange', { bubbles: true }))`),

    async untilLoaded() {
      await page.locator('main').waitFor();
      await expect.poll(() => page.getByRole('status', { name: 'Loading' }).count(), WAIT).toBe(0);
    },

    async expectAccessible() {
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate<axe.AxeResults>(
        `axe.run({ preload: false, resultTypes: ['violations'] })`,
      );
      const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
      expect(
        serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
        page.url(),
      ).toEqual([]);
    },
  };
}

export type Tab = ReturnType<typeof tabOf>;

export const WAIT = { timeout: PATIENCE_MS };

/** Signs in through the form, at the address of a view. */
export async function openAs({ url, key }: Http, path = '/', options?: TabOptions) {
  const tab = await newTab(url, options);
  await tab.page.goto(path);
  await tab.field('Key').fill(key!);
  await tab.button('Sign in').click();
  await tab.button('Sign out').waitFor();
  return tab;
}

export const expectTexts = (locator: Locator, texts: unknown[]) =>
  expect.poll(() => locator.allTextContents(), WAIT).toEqual(texts);
