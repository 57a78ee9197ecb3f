import { ok } from '../support/http.js';
import { logInAtProvider, startIdentityProvider, startServerWith } from '../support/identity-provider.js';
import { createOrg, createSkill } from '../support/org.js';
import type { ServerOptions } from '../support/server.js';
import { newTab, type Tab, type TabOptions } from './tab.js';

/** An identity provider, and a server whose org has the members `writer`, who has the skill `/mine`, and `colleague`. */
export async function startWithLogins(options?: ServerOptions) {
  const idp = await startIdentityProvider();
  const { url, operator } = await startServerWith(idp, options);
  const org = await createOrg(operator, 'enterprise', 'acme');
  const members = { writer: await org.addMember('writer'), colleague: await org.addMember('colleague') };
  await createSkill(members.writer, 'mine');

  async function openTab(path = '/', more?: TabOptions) {
    const tab = await newTab(url, { origins: idp.origins, ...more });
    await tab.page.goto(path);
    return tab;
  }
  const templateOf = async (id: string) => (await ok(members.writer.get(`/api/skills/${id}`))).template;
  return { idp, url, org, members, openTab, templateOf };
}

export async function logIn({ page, button }: Tab, user: string) {
  await button('Sign in with SSO').click();
  await logInAtProvider(page, user);
}

/** Moves the clock of every tab, so that tokens seem that much older. */
export async function letHoursPass({ page }: Tab, hours: number) {
  await page.context().clock.setSystemTime((await page.evaluate<number>('Date.now()')) + hours * 3_600_000);
}
