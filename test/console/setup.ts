import { BROWSER, hasBrowser } from '../../scripts/browser.js';

export default function setup() {
  if (hasBrowser()) return;
  const remedy = 'Install chromium, or name another Chromium or Chrome in CHROME_BIN.';
  if (process.env.CI === 'true') throw new Error(`There is no browser at ${BROWSER}. ${remedy}`);
  console.warn(`Skipping the console's tests: there is no browser at ${BROWSER}. ${remedy}`);
}
