import { beforeAll, expect, it } from 'vitest';
import { ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { type RunningServer, startServer } from '../support/server.js';
import { inBrowser, openAs } from './tab.js';
import { GENERAL, promptOf } from './teams.js';

inBrowser('a deleted skill', () => {
  let server: RunningServer;
  beforeAll(async () => void (server = await startServer()));

  async function deletedSkill() {
    const { admin, addMember } = await createOrg(server.operator);
    const [ana, bo] = [await addMember('ana'), await addMember('bo')];
    const { id } = await createSkill(ana, 'gone', { ...GENERAL, template: 'old {{input}}' });
    await ok(bo.delete(`/api/skills/${id}`));
    return { admin, ana, id };
  }

  it('shows who wrote and deleted it, when, and its text', async () => {
    const { admin } = await deletedSkill();
    const { page, sees, link, expectAccessible } = await openAs(admin, '/skills?deleted=true', { refusals: [404] });
    await sees(/^Deleted by bo on .*\d.* · Created by ana$/);
    await page.getByText('Show its text').click();
    await sees('old {{input}}');
    await expectAccessible();
    await link('Open its history').click();
    await sees(/^Deleted by bo on .*\d.*\.$/);
  });

  it('says that its text was erased, and offers no restore then', async () => {
    const { admin, id } = await deletedSkill();
    await ok(admin.post(`/api/skills/${id}/erase`, { versions: [1], reason: 'Asked to' }));
    const { sees, field, button } = await openAs(admin, `/skills/${id}`, { refusals: [404, 410] });
    await sees('The text of version 1 has been erased.');
    expect([await field('Template').count(), await button('Restore').count()]).toEqual([0, 0]);
  });

  it('offers the holder of its slug, and a copy under another', async () => {
    const { ana } = await deletedSkill();
    const holder = await createSkill(ana, 'gone', GENERAL);
    await createSkill(ana, 'gone-2', GENERAL);
    const { button, link, field, heading, sees, expectAccessible } = await openAs(ana, '/skills?deleted=true', {
      refusals: [409],
    });
    await button('Restore /gone').click();
    expect(await link('Open the skill that has it').getAttribute('href')).toBe(`/skills/${holder.id}`);
    await sees('its last version, 1, even if that was a draft');
    await expectAccessible();
    await field('Or make a copy with the slug').fill('gone-2');
    await button('Make a copy').click();
    await heading('The slug /gone-2 is taken').waitFor();
    await field('Or make a copy with the slug').fill('kept');
    await button('Make a copy').click();
    await heading('/kept').waitFor();
    expect(await promptOf(ana, '/kept x')).toBe('old x');
    expect((await ok(ana.get('/api/skills?slug=kept'))).items).toMatchObject([GENERAL]);
  });

  it('asks before its copy opens over an unsaved draft', async () => {
    const { admin } = await createOrg(server.operator);
    const { id } = await createSkill(admin, 'gone', GENERAL);
    const { page, button, field, returnToTab } = await openAs(admin, `/skills/${id}`, { refusals: [404, 409] });
    await field('Name').fill('Unsaved');
    await ok(admin.delete(`/api/skills/${id}`));
    await createSkill(admin, 'gone', GENERAL);
    await returnToTab();
    await button('Restore').click();
    await field('Or make a copy with the slug').fill('kept');
    const asked = page.waitForEvent('dialog').then((question) => question.dismiss());
    await button('Make a copy').click();
    await asked;
    expect(await field('Name').inputValue()).toBe('Unsaved');
  });
});
