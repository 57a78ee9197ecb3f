import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { cliOf } from '../support/cli.js';
import { CLIENT_ID, logInAtProvider } from '../support/identity-provider.js';
import { connect, REVISIONS } from '../support/mcp.js';
import { BIN, startServer, tempDir } from '../support/server.js';
import { startWithLogins } from './logins.js';
import { inBrowser, newTab, WAIT } from './tab.js';

/** A user at a terminal, with a home folder of their own and no variables of Skillog's. */
function newTerminal() {
  const home = tempDir();
  const cli = cliOf({ cwd: tempDir(), env: { HOME: home, XDG_CONFIG_HOME: '' } });
  const file = join(home, '.config/skillog/logins.json');

  /** Makes the saved token seem this much older. */
  function age(hours: number) {
    const logins = JSON.parse(readFileSync(file, 'utf8'));
    logins[0].login.obtainedAt -= hours * 3_600_000;
    writeFileSync(file, JSON.stringify(logins));
  }

  /** Starts `skillog login`, and waits for the address that it prints. */
  async function startLogin(args: string[], env = {}) {
    const child = cli.with({ env }).start('login', ...args);
    onTestFinished(() => void child.kill());
    let said = '';
    child.stderr.on('data', (chunk) => (said += chunk));
    const ended = once(child, 'close').then(([code]) => ({ code, said }));
    await expect.poll(() => said, WAIT).toMatch(/^http\S+\n/m);
    const address = /^http\S+/m.exec(said)![0];
    const callback = new URL(address).searchParams.get('redirect_uri');
    return { address, callback, ended };
  }
  return { home, cli, file, age, startLogin };
}

async function setUp() {
  const world = await startWithLogins();
  const terminal = newTerminal();
  async function logIn(user: string) {
    const { address, callback, ended } = await terminal.startLogin([world.url, '--no-browser']);
    const tab = await newTab(new URL(callback).origin, { origins: world.idp.origins });
    await tab.page.goto(address);
    await logInAtProvider(tab.page, user);
    await tab.sees('signed in to Skillog');
    return { ...(await ended), shown: await tab.page.locator('body').innerText() };
  }
  return { ...world, ...terminal, logIn };
}

inBrowser('skillog login', () => {
  it('lets commands work with no variables, until skillog logout', async () => {
    const { cli, logIn, url, file, age, idp, members } = await setUp();
    expect(await cli.refusal('list')).toContain('skillog login');
    expect(await logIn('writer')).toMatchObject({ code: 0, said: expect.stringContaining('as writer in acme') });
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect((await cli.ok('list')).stdout).toContain('mine');

    const folder = tempDir();
    age(2);
    await cli.with({ cwd: folder }).ok('install', 'mine', '--dir', 'skills');
    expect(existsSync(join(folder, 'skills/mine/SKILL.md'))).toBe(true);
    age(2);
    await cli.with({ cwd: folder }).ok('update');
    expect(idp.grants).toEqual(['authorization_code', 'refresh_token', 'refresh_token']);

    const withKey = cli.with({ env: { SKILLOG_URL: url, SKILLOG_KEY: members.colleague.key } });
    expect((await withKey.ok('list')).stdout).not.toContain('mine');
    const elsewhere = cli.with({ env: { SKILLOG_URL: (await startServer()).url } });
    expect(await elsewhere.refusal('list')).toContain('No key is set');

    expect(await cli.json('logout')).toEqual({ url, signedOut: true, revoked: true });
    expect(idp.revoked).toHaveLength(1);
    expect(readFileSync(file, 'utf8')).not.toContain('eyJ');
    expect(await cli.refusal('list')).toContain('skillog login');
    expect((await cli.ok('logout', url)).stderr).toContain('not signed in');
  });

  it.each(REVISIONS)('keeps skillog mcp going across renewals, with a client of %s', async (revision) => {
    const { cli, logIn, home, age, idp } = await setUp();
    await logIn('writer');
    const { names } = await connect(revision, { command: process.execPath, args: [BIN, 'mcp'], env: { HOME: home } });
    expect(await names()).toEqual(['mine']);
    age(2);
    expect(await names()).toEqual(['mine']);
    age(2);
    await cli.ok('list');
    expect(await names()).toEqual(['mine']);
    expect([idp.grants.length, idp.revoked]).toEqual([3, []]);
    await cli.ok('logout');
    await expect(names()).rejects.toThrow('skillog login');
  });

  it('renews once for several processes', async () => {
    const { cli, logIn, age, idp } = await setUp();
    await logIn('writer');
    age(2);
    await Promise.all([1, 2, 3, 4].map(() => cli.with({ ownProcess: true }).ok('list')));
    expect([idp.grants, idp.revoked]).toEqual([['authorization_code', 'refresh_token'], []]);
  });

  it('is not held up by a process that was killed while it renewed', async () => {
    const { cli, logIn, age, idp } = await setUp();
    await logIn('writer');
    age(2);
    const holder = cli.start('list');
    const killed = once(holder, 'close');
    // A command asks for the discovery document only once it holds the lock.
    idp.provider.use(async (_ctx, next) => {
      holder.kill('SIGKILL');
      await killed;
      await next();
    });
    expect(await killed).toEqual([null, 'SIGKILL']);
    await cli.with({ ownProcess: true }).ok('list');
    expect([idp.grants, idp.revoked]).toEqual([['authorization_code', 'refresh_token'], []]);
  });

  it('outlasts a provider that is down, and says when the provider has ended it', async () => {
    const { cli, logIn, file, age, idp, url } = await setUp();
    await logIn('writer');
    idp.settings.isDown = true;
    age(0.8);
    await cli.ok('list');
    age(1);
    expect(await cli.refusal('list')).toContain('answered HTTP 503');
    idp.settings.isDown = false;
    const spent = readFileSync(file);
    await cli.ok('list');
    writeFileSync(file, spent);
    expect(await cli.refusal('list')).toContain(`Your login has ended. Sign in again: skillog login ${url}`);
  });

  it('saves nothing for a user who is not let in', async () => {
    const { logIn, file } = await setUp();
    const { code, said, shown } = await logIn('stranger');
    expect([code, existsSync(file)]).toEqual([1, false]);
    for (const text of [said, shown]) expect(text).toContain('is not a member');
  });

  it('opens the browser that BROWSER names, and waits for its own answer alone', async () => {
    const { startLogin, url, home, idp } = await setUp();
    const BROWSER = join(home, 'a browser');
    writeFileSync(BROWSER, '#!/bin/sh\nprintf %s "$1" > "$HOME/opened"\n', { mode: 0o755 });
    const { address, callback, ended } = await startLogin([url], { BROWSER });
    await expect.poll(() => readFileSync(join(home, 'opened'), 'utf8'), WAIT).toBe(address);
    expect((await fetch(`${callback}?code=1&state=2`)).status).toBe(400);
    const tab = await newTab(new URL(callback).origin, { origins: idp.origins });
    await tab.page.goto(address);
    await tab.button('Deny').click();
    expect(await ended).toMatchObject({ code: 1, said: expect.stringContaining('the sign-in was denied') });
  });

  it('signs in with a code, for a remote shell', async () => {
    const { startLogin, url, idp, cli, age } = await setUp();
    const { address, ended } = await startLogin([url, '--device']);
    const tab = await newTab(idp.url);
    await tab.page.goto(address);
    await tab.button('Confirm').click();
    await logInAtProvider(tab.page, 'writer');
    expect((await ended).code).toBe(0);
    age(2);
    await cli.ok('list');
  });
});

it('skillog login refuses at once what cannot work', async () => {
  const { cli, file } = newTerminal();
  expect(await cli.refusal('login', 'skills.example.com')).toContain('https://');
  expect(await cli.refusal('login', '--port', '70000')).toContain('A port is');
  expect(await cli.refusal('login', (await startServer()).url)).toContain('--oidc-client-id');

  const { idp } = await startWithLogins();
  const issuers = ['--oidc-issuer', `one=${idp.url}`, '--oidc-issuer', `two=${idp.url}/two`];
  const { url } = await startServer({
    args: [...issuers, '--oidc-audience', 'skillog', '--oidc-client-id', CLIENT_ID],
  });
  expect(await cli.refusal('login', url)).toMatch(/several.*\n {2}--org one\n {2}--org two/);
  expect(await cli.refusal('login', url, '--org', 'three')).toContain('no identity provider for three');
  expect(await cli.refusal('login', url, '--org', 'one', '--port', new URL(url).port)).toContain('another port');

  mkdirSync(join(file, '..'), { recursive: true });
  writeFileSync(file, '[{');
  expect(await cli.refusal('list')).toContain('logins.json is damaged');
});
