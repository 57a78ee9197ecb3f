import { beforeAll, describe, expect, it } from 'vitest';
import { createSkill } from '../support/org.js';
import { logIn, startWithLogins } from './logins.js';
import { inBrowser, type Tab, tabBeside } from './tab.js';

inBrowser('the tabs of one browser', () => {
  let world: Awaited<ReturnType<typeof startWithLogins>>;
  beforeAll(async () => void (world = await startWithLogins()));

  async function enterKey({ field, button }: Tab, user: string) {
    await field('Key').fill(world.members[user].key);
    await button('Sign in').click();
  }
  const isSignedOut = ({ heading }: Tab) => heading('Sign in to Skillog').waitFor();
  const stored = ({ page }: Tab, storage: string) => page.evaluate<string>(`JSON.stringify(${storage})`);
  const SECRET = /skl_|eyJ/;

  describe.each([
    ['a key', enterKey],
    ['a login', logIn],
  ])('with %s', (kind, signIn) => {
    async function open(isRemembered = false) {
      const tab = await world.openTab();
      await tab.field('Remember me on this device').setChecked(isRemembered);
      await signIn(tab, 'writer');
      await tab.sees('writer · acme');
      return tab;
    }

    it.each([false, true])('share a sign-in, and sign out together (remembered: %s)', async (isRemembered) => {
      const first = await open(isRemembered);
      const second = await tabBeside(first);
      await second.sees('writer · acme');
      await first.button('Sign out').click();
      for (const tab of [first, second]) {
        await isSignedOut(tab);
        expect(await stored(tab, '[localStorage, sessionStorage]')).not.toMatch(SECRET);
      }
      await isSignedOut(await tabBeside(first));
    });

    it.each([false, true])('keep it beyond the last tab only if asked to (%s)', async (isRemembered) => {
      const first = await open(isRemembered);
      const second = await tabBeside(first);
      await second.sees('writer · acme');
      await first.page.close();
      const third = await tabBeside(second);
      await third.sees('writer · acme');
      expect(SECRET.test(await stored(third, 'localStorage'))).toBe(isRemembered);
      await Promise.all([second.page.close(), third.page.close()]);
      const later = await tabBeside(third);
      await (isRemembered ? later.sees('writer · acme') : isSignedOut(later));
    });

    it('sign out a tab that was away meanwhile', async () => {
      const first = await open();
      const second = await tabBeside(first);
      await second.sees('writer · acme');
      await first.page.goto('about:blank');
      await second.button('Sign out').click();
      await first.page.goto('/');
      await isSignedOut(first);
    });

    it('hide a draft when another tab signs out, and give it back to its author alone', async () => {
      const { id } = await createSkill(world.members.writer, kind.replace(' ', '-'));
      const first = await open();
      const second = await tabBeside(first, `/skills/${id}`);
      await second.writeTemplate('new {{input}}');
      await second.sees('Unsaved changes');
      await first.button('Sign out').click();
      await isSignedOut(second);
      await second.expectAccessible();
      for (const key of ['Escape', 'Escape', 'ControlOrMeta+s']) await second.page.keyboard.press(key);
      await signIn(first, 'colleague');
      await first.sees('colleague · acme');
      await second.sees('Sign in as writer in acme');
      expect(await second.field('Template').isVisible()).toBe(false);
      expect(await world.templateOf(id)).not.toMatch(/^new/);

      await first.button('Sign out').click();
      await signIn(first, 'writer');
      await second.button('Save').click();
      await second.sees('Saved as version 2');
      expect(await world.templateOf(id)).toBe('new {{input}}');
    });
  });

  it('never become another user unasked', async () => {
    const first = await world.openTab('/skills/new');
    await enterKey(first, 'writer');
    await first.writeTemplate('a draft');
    const second = await tabBeside(first);
    await second.button('Sign out').click();
    await enterKey(second, 'colleague');
    await first.button('Discard the changes').click();
    await first.sees('Another tab is signed in as colleague in acme');
    await first.button('Continue').click();
    await first.sees('colleague · acme');
    expect(await first.field('Template').innerText()).not.toContain('a draft');
  });
});
