import { beforeAll, expect, it } from 'vitest';
import { eventually } from '../support/following.js';
import { ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { type RunningServer, startServer } from '../support/server.js';
import { expectTexts, inBrowser, openAs, WAIT } from './tab.js';
import { promptOf } from './teams.js';

inBrowser('a version’s page', () => {
  let server: RunningServer;
  let admin;
  beforeAll(async () => void ({ admin } = await createOrg((server = await startServer()).operator)));

  async function withVersions(slug: string, [first, ...later]: string[]) {
    const { id } = await createSkill(admin, slug, { template: `${first} {{input}}` });
    for (const word of later) await ok(admin.patch(`/api/skills/${id}`, { template: `${word} {{input}}` }));
    return id;
  }

  it('says what a rollback did, and puts the focus there', async () => {
    const id = await withVersions('back', ['one', 'two', 'one']);
    const { page, button, link, confirm, sees, dialog, heading } = await openAs(admin, `/skills/${id}/versions/1`);
    const focused = page.locator(':focus');
    await button('Roll back to this').click();
    await sees('This makes no version', dialog);
    await confirm('Roll back');
    await expectTexts(focused, ['Nothing changed: the latest version, 3, already has the content of version 1.']);

    await ok(admin.put(`/api/skills/${id}/labels/live`, { version: 2 }));
    await page.reload();
    await button('Roll back to this').click();
    await confirm('Roll back');
    await expectTexts(focused, [expect.stringMatching(/^No version was made: .* live moved to version 3\.$/)]);

    await link(/^v2/).click();
    await heading('Version 2').waitFor();
    await button('Roll back to this').click();
    await confirm('Roll back');
    await heading('Version 4').waitFor();
    await expectTexts(focused, [expect.stringMatching(/^Rolled back: version 4 has the content of version 2/)]);
  });

  it('says that a label exists, before it moves it and after', async () => {
    const id = await withVersions('named', ['one', 'two']);
    await ok(admin.put(`/api/skills/${id}/labels/beta`, { version: 2 }));
    const { button, field, confirm, sees, dialog, expectAccessible } = await openAs(admin, `/skills/${id}/versions/1`);
    await button('Add label').click();
    await field('Label').fill('Beta ');
    await sees('The label beta already exists. This moves it from version 2 to version 1.', dialog);
    await confirm('Set label');
    await sees('The label beta moved from version 2 to version 1.');
    await button('Add label').click();
    await field('Label').fill('beta');
    await confirm('Set label');
    await sees('Nothing changed: the label beta already names version 1.');
    await expectAccessible();
  });

  it('is not found at a mistyped address, and nor are other views', async () => {
    const skill = `/skills/${await withVersions('typo', ['one', 'two'])}`;
    const { page, sees } = await openAs(admin, '/', { refusals: [400, 404] });
    const mistyped = {
      'Nothing here': [
        ...['versions/x', 'versions/0', 'versions/1.0', 'use/1', 'version'].map((end) => `${skill}/${end}`),
        ...['/audit/registy', '/reviews?show=aproved'],
      ],
      'Version not found': [`${skill}/versions/3`],
      'The version to compare with was not found': [`${skill}/versions/2?from=x`],
      'Point in time not found': ['x', '99999', '2026-02-30'].map((at) => `/audit/registry?at=${at}`),
      'No such review': ['/reviews/x'],
    };
    for (const [text, addresses] of Object.entries(mistyped)) {
      for (const address of addresses) {
        await page.goto(address);
        await sees(text);
        expect(await page.locator('.diff, .cm-editor:not(:has([aria-readonly])), .entries').count(), address).toBe(0);
      }
    }
  });

  it('says which way a diff runs', async () => {
    const id = await withVersions('way', ['one', 'two']);
    const { page, sees, field } = await openAs(admin, `/skills/${id}/versions/2`);
    await sees('From version 1 to version 2. Lines with − are only in version 1, and lines with + only in version 2.');
    await page.goto(`/skills/${id}/versions/1?from=2`);
    await sees('From version 2 to the older version 1.');
    await sees('v2 → v1', field('Changes to template'));
  });

  it('has an old version in its rail, in sight', async () => {
    const id = await withVersions(
      'long',
      Array.from({ length: 105 }, (_, n) => `w${n}`),
    );
    const { field, button, link } = await openAs(admin, `/skills/${id}/versions/20`);
    const rail = field('History');
    const current = rail.locator('[aria-current=page]');
    await expectTexts(current.locator('strong'), ['v20']);
    const [item, list] = [(await current.boundingBox())!, (await rail.locator('ol').boundingBox())!];
    expect(item.y + item.height).toBeLessThanOrEqual(list.y + list.height);
    await button('Next', rail).click();
    await expectTexts(rail.locator('strong'), ['v5', 'v4', 'v3', 'v2', 'v1']);
    await link(/^v2 /).click();
    await expectTexts(current.locator('strong'), ['v2']);
    await button('Previous', rail).click();
    await link(/^v55 /).waitFor();
    await button('Previous', rail).click();
    await link(/^v105 latest/).waitFor();
  });

  it('moves a followed skill’s live back', async () => {
    const [publisher, follower] = [await createOrg(server.operator), await createOrg(server.operator)];
    const shared = await createSkill(publisher.admin, 'far', { scope: 'global', template: 'one {{input}}' });
    const { key } = await publisher.keyFor({ readOnly: true });
    await ok(follower.admin.put('/api/review-rules/global', { approvals: 1 }));
    await ok(server.operator.post(`/api/orgs/${follower.id}/subscriptions`, { url: server.url, key }));
    const approveNext = () =>
      eventually(async () => {
        const [review] = (await ok(follower.admin.get('/api/reviews?state=open'))).items;
        return ok(follower.admin.post(`/api/reviews/${review.id}/approve`));
      });
    await approveNext();
    await ok(publisher.admin.patch(`/api/skills/${shared.id}`, { template: 'two {{input}}' }));
    const { skillId } = await approveNext();

    const { button, confirm, sees } = await openAs(follower.admin, `/skills/${skillId}/versions/1`);
    await button('Make live').click();
    await confirm('Make live');
    await sees('The label live moved from version 2 to version 1.');
    await expect.poll(() => promptOf(follower.admin, '/far x'), WAIT).toBe('one x');
  });

  it.each(['Add label', 'Roll back to this'])('does not take a second Enter on “%s” for the answer', async (name) => {
    const id = await withVersions(`twice-${name.length}`, ['one', 'two']);
    const { page, button, confirm } = await openAs(admin, `/skills/${id}/versions/1`);
    await button(name).press('Enter');
    expect(await page.locator('dialog:focus').count()).toBe(1);
    await page.keyboard.press('Enter');
    await confirm('Cancel');
    const { version, labels } = await ok(admin.get(`/api/skills/${id}`));
    expect([version, labels]).toEqual([2, {}]);
  });
});
