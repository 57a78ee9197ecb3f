import { gzipSync } from 'node:zlib';
import { beforeAll, expect, it } from 'vitest';
import { createOrg, createSkill } from '../support/org.js';
import { startServer } from '../support/server.js';
import { expectTexts, inBrowser, openAs } from './tab.js';

const SKILLS = 10_000;
const WRITERS = 100;
const slugOf = (n: number) => `s${String(n).padStart(5, '0')}`;

inBrowser('with 10,000 skills', () => {
  let admin;
  beforeAll(async () => {
    ({ admin } = await createOrg((await startServer({ args: ['--rate-limit', '0'] })).operator));
    let next = 0;
    const write = async () => {
      while (next < SKILLS) await createSkill(admin, slugOf(next++), { scope: 'global' });
    };
    await Promise.all(Array.from({ length: WRITERS }, write));
  }, 300_000);

  it('loads under 200 KB of gzipped script for the first view', async () => {
    const { page, link } = await openAs(admin);
    await link('/s00000').waitFor();
    const loaded = await page.evaluate<string[]>('performance.getEntriesByType("resource").map(({ name }) => name)');
    const scripts = await Promise.all(loaded.filter((url) => url.endsWith('.js')).map((url) => fetch(url)));
    const sizes = await Promise.all(scripts.map(async (script) => gzipSync(await script.arrayBuffer()).length));
    expect(sizes.length).toBeGreaterThan(0);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(200_000);
  });

  it('fetches and draws only a page of the list and the palette', async () => {
    const { page, field, button, link } = await openAs(admin, '/skills?origin=custom');
    const slugs = page.locator('main .slug');
    const run = (from: number, length: number) => Array.from({ length }, (_, n) => `/${slugOf(from + n)}`);
    await expectTexts(slugs, run(0, 50));
    await button('Next').click();
    await expectTexts(slugs, run(50, 50));
    await field('Search skills').fill('s0999');
    await expectTexts(slugs, run(9990, 10));
    await link('Playground').click();
    await field('Message').pressSequentially('/s07');
    await expectTexts(slugs, run(7000, 20));
    const largest =
      'Math.max(...performance.getEntries().filter(({ name }) => name.includes("/api/")).map((it) => it.decodedBodySize))';
    expect(await page.evaluate(largest)).toBeLessThan(100_000);
  });
});
