import { expect, it } from 'vitest';
import { CLIENT_ID, logInAtProvider, startIdentityProvider } from '../support/identity-provider.js';
import { createOrg, createSkill } from '../support/org.js';
import { startServer } from '../support/server.js';
import { letHoursPass, logIn, startWithLogins } from './logins.js';
import { expectTexts, inBrowser, newTab, openAs, tabBeside, WAIT } from './tab.js';

inBrowser('single sign-on', () => {
  it('opens the view that was asked for, and leaves no code in the history', async () => {
    const { openTab, idp } = await startWithLogins();
    const tab = await openTab('/skills?origin=custom');
    await tab.button('Sign in with SSO').waitFor();
    await tab.expectAccessible();
    await logIn(tab, 'writer');
    await tab.sees('writer · acme');
    expect(tab.page.url()).toMatch(/\/skills\?origin=custom$/);
    const { entries } = await (await tab.page.context().newCDPSession(tab.page)).send('Page.getNavigationHistory');
    expect(entries.filter(({ url }) => url.includes('code='))).toEqual([]);
    await tab.page.reload();
    await tab.link('/mine').waitFor();
    expect(idp.grants).toEqual(['authorization_code']);
  });

  it('says why a sign-in failed, and lets the user try again', async () => {
    const { openTab, idp } = await startWithLogins();
    const tab = await openTab('/callback?code=1&state=2', { refusals: [403, 503] });
    await tab.sees('This sign-in was not started in this tab');
    idp.settings.isDown = true;
    await tab.button('Sign in with SSO').click();
    await tab.sees('answered HTTP 503');
    idp.settings.isDown = false;
    await tab.button('Sign in with SSO').click();
    await tab.button('Deny').click();
    await tab.sees('the sign-in was denied');
    await tab.button('Sign in with SSO').click();
    await tab.field('User').waitFor();
    await tab.page.goto('/callback?code=1&state=2');
    await tab.sees('This sign-in was not started in this tab');
    await logIn(tab, 'stranger');
    await tab.sees('stranger, is not a member');
    idp.settings.hasJwtAccessTokens = false;
    await logIn(tab, 'writer');
    await tab.sees(`--oidc-audience ${CLIENT_ID}`);
    idp.settings.hasJwtAccessTokens = true;
    await logIn(tab, 'writer');
    await tab.sees('writer · acme');
  });

  it('uses and renews the ID token if access tokens are opaque, whatever the clock says', async () => {
    const { openTab, idp } = await startWithLogins({ args: ['--oidc-audience', CLIENT_ID] });
    idp.settings.hasJwtAccessTokens = false;
    const tab = await openTab();
    await letHoursPass(tab, 3);
    await logIn(tab, 'writer');
    await tab.link('/mine').waitFor();
    await letHoursPass(tab, 2);
    await tab.link('/mine').click();
    await tab.field('Template').waitFor();
    expect(idp.grants).toEqual(['authorization_code', 'refresh_token']);
  });

  it('asks for the resource, if the audience is a web address', async () => {
    const { openTab } = await startWithLogins({ args: ['--oidc-audience', 'acme=https://skills.example.com'] });
    const tab = await openTab();
    await logIn(tab, 'writer');
    await tab.link('/mine').waitFor();
  });

  it('renews a token that really expires while a draft is open', async () => {
    const { openTab, idp, members, url, templateOf } = await startWithLogins();
    const { id } = await createSkill(members.writer, 'renewed');
    idp.settings.tokenSeconds = 8;
    const tab = await openTab(`/skills/${id}`);
    const first = tab.page.waitForRequest('**/api/me');
    await logIn(tab, 'writer');
    const headers = { authorization: (await first).headers().authorization };
    await tab.writeTemplate('new {{input}}');
    await expect
      .poll(async () => (await fetch(`${url}/api/me`, { headers })).status, { ...WAIT, interval: 500 })
      .toBe(401);
    await tab.button('Save').click();
    await tab.sees('Saved as version 2');
    expect(await templateOf(id)).toBe('new {{input}}');
    expect(idp.grants).toContain('refresh_token');
  });

  it.each([false, true])('spends each refresh token once, across tabs (remembered: %s)', async (isRemembered) => {
    const { openTab, idp } = await startWithLogins();
    const first = await openTab();
    await first.field('Remember me on this device').setChecked(isRemembered);
    await logIn(first, 'writer');
    await first.button('Sign out').waitFor();
    const tabs = [first, await tabBeside(first), await tabBeside(first)];
    for (const tab of tabs) await tab.link('/mine').waitFor();
    for (let round = 1; round <= 3; round++) {
      await letHoursPass(first, 2);
      await Promise.all(tabs.flatMap((tab) => [tab.page.waitForResponse('**/api/me'), tab.returnToTab()]));
      expect(idp.grants).toHaveLength(1 + round);
    }
    expect(idp.revoked).toEqual([]);
  });

  it('gives a tab that was away the renewed login', async () => {
    const { openTab, idp } = await startWithLogins();
    const first = await openTab();
    await logIn(first, 'writer');
    await first.button('Sign out').waitFor();
    const second = await tabBeside(first);
    await second.link('/mine').waitFor();
    await first.page.goto('about:blank');
    await letHoursPass(second, 2);
    await Promise.all([second.page.waitForResponse('**/api/me'), second.returnToTab()]);
    await first.page.goto('/');
    await first.link('/mine').waitFor();
    expect([idp.grants, idp.revoked]).toEqual([['authorization_code', 'refresh_token'], []]);
  });

  it('outlasts a provider that is down', async () => {
    const { openTab, idp, members } = await startWithLogins();
    const { id } = await createSkill(members.writer, 'patient');
    const tab = await openTab(`/skills/${id}`, { refusals: [503] });
    await logIn(tab, 'writer');
    await tab.writeTemplate('second {{input}}');
    idp.settings.isDown = true;
    await letHoursPass(tab, 0.8);
    await tab.button('Save').click();
    await tab.sees('Saved as version 2');
    await tab.writeTemplate('third {{input}}');
    await letHoursPass(tab, 1);
    await tab.button('Save').click();
    await tab.sees('answered HTTP 503');
    idp.settings.isDown = false;
    await tab.button('Save').click();
    await tab.sees('Saved as version 3');
  });

  it('signs the same user in again in a popup when a login has ended, and keeps the draft', async () => {
    const { openTab, idp, members, templateOf } = await startWithLogins();
    const { id } = await createSkill(members.writer, 'ended');
    Object.assign(idp.settings, { tokenSeconds: 8, hasRefreshTokens: false });
    const tab = await openTab(`/skills/${id}`, { refusals: [401] });
    const { page, button, dialog } = tab;
    await logIn(tab, 'writer');
    await tab.writeTemplate('new {{input}}');
    idp.settings.tokenSeconds = 3600;
    const again = button('Sign in again').first();
    await expect.poll(() => tab.returnToTab().then(() => again.isVisible()), { ...WAIT, interval: 1000 }).toBe(true);
    await again.click();
    await page.context().clearCookies();
    async function logInThroughPopup(user: string) {
      const [popup] = await Promise.all([page.context().waitForEvent('page'), button('Sign in with SSO').click()]);
      await Promise.all([popup.waitForEvent('close'), logInAtProvider(popup, user)]);
    }
    await logInThroughPopup('colleague');
    await tab.sees('This login is for colleague in acme', dialog);
    await tab.expectAccessible();
    await logInThroughPopup('writer');
    await dialog.waitFor({ state: 'detached' });
    await button('Save').click();
    await tab.sees('Saved as version 2');
    expect(await templateOf(id)).toBe('new {{input}}');
  });

  it('revokes the login on signing out, and has the provider ask who is next', async () => {
    const { openTab, idp } = await startWithLogins();
    const tab = await openTab();
    await logIn(tab, 'writer');
    await tab.button('Sign out').click();
    await expect.poll(() => idp.revoked, WAIT).toHaveLength(1);
    await logIn(tab, 'colleague');
    await tab.sees('colleague · acme');
  });

  it('offers each provider that has a client, and lets the page call only those', async () => {
    const [one, down, bare] = await Promise.all([1, 2, 3].map(startIdentityProvider));
    down.settings.isDown = true;
    const entries = Object.entries({ one, down, bare }).flatMap(([org, { url }]) => ['--oidc-issuer', `${org}=${url}`]);
    const clients = ['--oidc-client-id', `one=${CLIENT_ID}`, '--oidc-client-id', `down=${CLIENT_ID}`];
    const { url, operator } = await startServer({ args: [...entries, ...clients, '--oidc-audience', 'skillog'] });
    const policy = (await fetch(`${url}/callback`)).headers.get('content-security-policy');
    expect(policy).toContain(`; connect-src 'self' ${one.origins.join(' ')} ${down.url};`);
    const { page, button } = await openAs((await createOrg(operator)).admin);
    await button('Sign out').click();
    const titles = [one, down].map((each) => expect.stringContaining(new URL(each.url).host));
    await expectTexts(page.getByRole('button'), [...titles, 'Sign in']);
  });

  it('takes keys on plain http, and says that a login needs https', async () => {
    const { url, members } = await startWithLogins();
    // The browser trusts a loopback address, so the test's server is shown under a name.
    const named = 'http://skillog.test';
    const tab = await newTab(named);
    await tab.page.context().route('**', async (route) => {
      const answer = route.fetch({ url: route.request().url().replace(named, url) });
      // A request may still be under way when the test closes the browser.
      await answer.then((response) => route.fulfill({ response })).catch(() => undefined);
    });
    await tab.page.goto('/');
    await tab.sees('Single sign-on needs https');
    await tab.field('Key').fill(members.writer.key);
    await tab.button('Sign in').click();
    await tab.link('/mine').waitFor();
    await (await tabBeside(tab)).link('/mine').waitFor();
  });
});
