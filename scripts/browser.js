import { existsSync } from 'node:fs';
import { chromium } from 'playwright-core';

/** Debian's Chromium, unless `CHROME_BIN` names another. */
export const BROWSER = process.env.CHROME_BIN ?? '/usr/bin/chromium';

export const hasBrowser = () => existsSync(BROWSER);

export const launchBrowser = () => chromium.launch({ executablePath: BROWSER });
