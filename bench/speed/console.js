// How long the console takes from a keystroke to the row that it finds, among many skills and among
// few.
import { hasBrowser, launchBrowser } from '../../scripts/browser.js';
import { deploy, fill, storeOf } from './skillog.js';

const [MANY, FEW] = [10_000, 100];
const SEARCHES = 21;

const BOXES = [
  { name: 'A search of the list', path: '/skills', label: 'Search skills', prefix: '' },
  { name: 'A search of the palette', path: '/playground', label: 'Message', prefix: '/' },
];

export async function measureConsole({ kafka }) {
  // With split roles, the console needs a proxy in front.
  if (kafka || !hasBrowser()) return [];
  const browser = await launchBrowser();
  try {
    const pages = [await signedIn(browser, MANY), await signedIn(browser, FEW)];
    const rows = [];
    for (const box of BOXES) {
      const [ours, peer] = await medianSearches(pages, box);
      const work = `${box.name}: 10,000 skills, beside 100`;
      rows.push({ work, store: storeOf(kafka), ours, peer, unit: 'ms', ratio: ours / peer, atMost: 2 });
    }
    return rows;
  } finally {
    await browser.close();
  }
}

async function signedIn(browser, skillCount) {
  const skillog = await deploy();
  const [{ key }] = await fill(skillog, 1, skillCount);
  const page = await browser.newPage({ baseURL: skillog.registry });
  await page.goto('/');
  await page.getByLabel('Key', { exact: true }).fill(key);
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Sign out' }).waitFor();
  return page;
}

/** The pages take turns. No search finds a row that the one before had left on the page. */
async function medianSearches(pages, { path, label, prefix }) {
  const times = pages.map(() => []);
  for (const page of pages) await page.goto(path);
  for (let n = FEW - SEARCHES; n < FEW; n++) {
    for (const [index, page] of pages.entries()) {
      const startedAt = performance.now();
      await page.getByLabel(label, { exact: true }).fill(`${prefix}skill-${n}`);
      await page.waitForFunction(
        (slug) => globalThis.document.querySelector('main .slug')?.textContent === slug,
        `/skill-${n}`,
      );
      times[index].push(performance.now() - startedAt);
    }
  }
  return times.map((all) => all.sort((a, b) => a - b)[SEARCHES >> 1]);
}
