import { readFileSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { fileEntryOf, SkillogClient } from '#client';
import { ok } from '../support/http.js';
import { createOrg, createSkill, draft } from '../support/org.js';
import { type RunningServer, startServer } from '../support/server.js';
import { expectTexts, inBrowser, openAs } from './tab.js';

inBrowser('the audit view', () => {
  let server: RunningServer;
  beforeAll(async () => void (server = await startServer()));

  it('shows events as they happen, under its filters', async () => {
    const { admin, addMember } = await createOrg(server.operator);
    const author = await addMember('author');
    const { page, field, button, sees, expectAccessible } = await openAs(admin, '/audit');
    const sentences = field('Events').locator('summary .grow');
    await sees('gave author the role member');
    await field('Event type').selectOption('SkillCreated');
    await sees('No event matches');
    await createSkill(admin, 'first');
    const { id } = await createSkill(author, 'second');
    await expectTexts(sentences, ['author created /second', 'root created /first']);
    await field('Actor').fill('author');
    await expectTexts(sentences, ['author created /second']);

    await sentences.click();
    await expectAccessible();
    await button('Only this skill').click();
    await field('Event type').selectOption('');
    await ok(author.delete(`/api/skills/${id}`));
    await expectTexts(sentences, ['author deleted /second', 'author created /second']);
    expect(page.url()).toContain(`skill=${id}`);
  });

  it('shows the registry as it was at an event or a time', async () => {
    const { admin } = await createOrg(server.operator);
    const { id } = await createSkill(admin, 'was', { template: 'before {{input}}' });
    const { seq } = await ok(admin.get('/api/audit/head'));
    await ok(admin.patch(`/api/skills/${id}`, { template: 'after {{input}}' }));
    await ok(admin.delete(`/api/skills/${id}`));
    const { page, field, sees, expectAccessible } = await openAs(admin, '/audit/registry?q=was');
    const templates = field('Skills').locator('pre');
    await sees('No skill matches');
    await field('After event').press('ArrowLeft');
    await expectTexts(templates, ['after {{input}}']);
    await field('After event').press('ArrowLeft');
    await expectTexts(templates, ['before {{input}}']);
    expect(page.url()).toContain(`at=${seq}`);
    await expectAccessible();
    await field('Or at a time').fill('2001-01-01T10:00');
    await sees('No skill matches');
  });

  it('shows the text that callers got at that point, and marks a draft', async () => {
    const { admin } = await createOrg(server.operator);
    const { id } = await createSkill(admin, 'held', { template: 'one {{input}}' });
    const path = `/api/skills/${id}`;
    await ok(admin.patch(path, { template: 'two {{input}}' }));
    await ok(admin.put(`${path}/labels/live`, { version: 2 }));
    await ok(admin.patch(path, { template: 'three {{input}}', description: 'Unseen' }));
    const { seq } = await ok(admin.get('/api/audit/head'));
    await ok(admin.put(`${path}/labels/live`, { version: 3 }));
    const { field, sees, expectAccessible } = await openAs(admin, `/audit/registry?q=held&at=${seq}`);
    const row = field('Skills').locator('summary');
    await expectTexts(row, [expect.stringMatching(/^\/heldThe skill held@livev3 was a draft.*v2$/)]);
    await row.click();
    await expectTexts(field('Skills').locator('details > div > div'), [
      'Version 2, which callers got@livetwo {{input}}Open version 2',
      'Version 3, a draft, which a bare call did not getthree {{input}}Open version 3',
    ]);
    await expectAccessible();
    await field('After event').press('ArrowRight');
    await sees('Version 3, which callers got');
  });

  it('finds the events of a deleted skill by its slug, and says whose key was revoked', async () => {
    const { admin, addMember } = await createOrg(server.operator);
    const ana = await addMember('ana');
    const { id } = await createSkill(ana, 'tidy-up');
    await createSkill(ana, 'other');
    await ok(admin.delete(`/api/skills/${id}`));
    await ok(admin.delete('/api/members/ana'));
    const { field, sees } = await openAs(admin, '/audit');
    await sees(/revoked the key \S+ of ana/);
    await field('Skill slug or id').fill('/tidy');
    await expectTexts(field('Events').locator('summary .grow'), [
      'root deleted ana’s /tidy-up',
      'ana created /tidy-up',
    ]);
  });

  // Browsers ignore a page that changes its address some hundred times in ten seconds, but not under Playwright.
  it('changes the address once for a whole drag of the slider', async () => {
    const { admin } = await createOrg(server.operator);
    const { page, field } = await openAs(admin, '/audit/registry');
    await field('After event').waitFor();
    await page.evaluate(`{
      window.changes = 0;
      navigation.addEventListener('navigate', () => changes++);
      const slider = document.querySelector('[type=range]');
      for (let step = 0; step < 300; step++) {
        slider.valueAsNumber = 1 + (step % 2);
        slider.dispatchEvent(new Event('input', { bubbles: true }));
      }
    }`);
    await page.waitForURL(/at=2$/);
    expect(await page.evaluate('changes')).toBe(1);
  });

  it('starts at the first page again when a filter is taken back', async () => {
    const { admin } = await createOrg(server.operator);
    await Promise.all(Array.from({ length: 50 }, (_, n) => createSkill(admin, `s${n}`)));
    const { field, button, sees } = await openAs(admin, '/audit');
    await button('Next').click();
    await sees('Page 2');
    await field('Event type').selectOption('KeyRevoked');
    await sees('No event matches');
    await field('Event type').selectOption('');
    await sees('Page 1');
  });

  it('folds the parts of an upload into one row, and pages on past it', async () => {
    const { admin } = await createOrg(server.operator);
    const { skills } = new SkillogClient({ url: admin.url, key: admin.key! });
    await Promise.all(Array.from({ length: 50 }, (_, n) => createSkill(admin, `s${n}`)));
    const contents = Array.from({ length: 1200 }, (_, n) => Buffer.from(String(n).padEnd(64)));
    const files = await Promise.all(contents.map((bytes, n) => fileEntryOf(`${n}.txt`, bytes)));
    await skills.create({ ...draft('many'), files }, { contents });
    const { field, button, sees } = await openAs(admin, '/audit');
    const [sentences, numbers] = [field('Events').locator('summary .grow'), field('Events').locator('.seq')];
    const upload = ['root created /many', 'root uploaded 75 KiB of files, in 1,200 parts'];
    await expectTexts(sentences, [...upload, ...Array(48).fill(expect.stringMatching(/^root created \/s/))]);
    const last = Number((await numbers.last().innerText()).slice(1));
    await button('Next').click();
    await expectTexts(numbers.first(), [`#${last - 1}`]);
    await field('Event type').selectOption('FilePartStored');
    await sees('Page 1');
    await expectTexts(sentences, Array(50).fill('root uploaded 64 bytes of a file'));
  });

  it('downloads the export, byte for byte', async () => {
    const { id, admin } = await createOrg(server.operator);
    await createSkill(admin, 'kept', { template: 'Grüße {{input}}' });
    const { page, button } = await openAs(admin, '/audit');
    const [download] = await Promise.all([page.waitForEvent('download'), button('Export').click()]);
    expect(download.suggestedFilename()).toBe(`${id}-audit.jsonl`);
    expect(readFileSync(await download.path(), 'utf8')).toBe((await admin.get('/api/audit/export')).text);
  });
});
