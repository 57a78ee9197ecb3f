import { type Command, InvalidArgumentError } from 'commander';
import { fetchLoginProviders, type LoginProvider, type Me, SkillogClient, SkillogError } from '#client';
import { hasClient, loadProtocol, type Login, type Provider } from '#login';
import { messageOf } from '#server/config';
import { clientCommand } from '../arguments/declare.js';
import { findServer, isLocal, normalUrl } from '../session/connection.js';
import { io } from '../terminal/io.js';
import { Failure, report, say, shellWord } from '../terminal/output.js';
import { type BrowserOptions, signInWithBrowser } from './browser.js';
import { SavedLogins } from './saved-logins.js';

const URL_HELP = "the server's address; otherwise the one that other commands use";

interface LoginOptions extends BrowserOptions {
  org?: string;
  device?: boolean;
  json?: boolean;
}

export function loginCommand(): Command {
  return clientCommand('login', 'Sign in with your company login, so that commands need no key')
    .example('skillog login https://skills.example.com')
    .argument('[url]', URL_HELP, serverUrl)
    .option('--org <id>', "your org, or your provider's URL, if the server has several providers")
    .option('--port <port>', 'the port of 127.0.0.1 that the browser returns to; otherwise a free one', portNumber)
    .option('--no-browser', 'only print the address to open')
    .option('--switch-user', 'have the provider ask who you are, even if the browser is signed in there')
    .option('--device', 'sign in with a code, in a browser on any machine')
    .action(logIn);
}

export function logoutCommand(): Command {
  return clientCommand('logout', 'Forget your login, and revoke it at the provider')
    .example('skillog logout')
    .argument('[url]', URL_HELP, serverUrl)
    .action(logOut);
}

async function logIn(given: string | undefined, options: LoginOptions): Promise<void> {
  const url = given ?? findServer(io.env, process.cwd()).url;
  // A damaged file is reported before the user has gone through the provider's pages.
  new SavedLogins(io.env).list();
  const provider = await chooseProvider(url, options.org);
  if (isUnprotected(url)) say(`warning: ${url} is plain http, so others on the network can read your token.`);
  const { signInWithCode } = await loadProtocol();
  const showCode = (address: string, code: string) =>
    say(`To sign in, enter the code ${code} at this address:`, address);
  const { userId, org } = options.device
    ? await save(url, await signInWithCode(provider, showCode))
    : await signInWithBrowser(provider, options, (login) => save(url, login));
  report(options, { url, userId, org }, `Signed in to ${url} as ${userId} in ${org}.`);

  const used = findServer(io.env, process.cwd());
  if (used.url !== url) {
    say(
      `warning: Commands here use ${used.url}, from ${used.urlSource}. To use your login, set SKILLOG_URL to ${url}.`,
    );
  }
  if (io.env.SKILLOG_KEY?.trim()) say('warning: Commands use SKILLOG_KEY in place of your login, until you unset it.');
}

async function chooseProvider(url: string, org: string | undefined): Promise<Provider> {
  const offered = await fetchLoginProviders(url).catch((error: unknown): LoginProvider[] => {
    // A server from before logins does not know the route.
    if (error instanceof SkillogError && error.status === 404) return [];
    throw new Failure(
      messageOf(error),
      "Give the server's own address, as in: skillog login https://skills.example.com",
    );
  });
  const all = offered.filter(hasClient);
  if (all.length === 0) {
    throw new Failure(`${url} offers no login.`, 'Set SKILLOG_KEY, or ask its operator to set --oidc-client-id.');
  }
  const named = all.filter((each) => org === undefined || each.org === org || each.issuer === org);
  const [provider, another] = named.length > 0 ? named : all.filter((each) => each.org === null);
  if (provider === undefined || another !== undefined) {
    const fault = provider ? 'has several identity providers' : `has no identity provider for ${org}`;
    const nameOf = (one: Provider) =>
      (all.filter((each) => each.org === one.org).length === 1 && one.org) || one.issuer;
    throw new Failure(`${url} ${fault}. Choose one:`, ...all.map((each) => `  --org ${shellWord(nameOf(each))}`));
  }
  if (isUnprotected(provider.issuer)) {
    throw new Failure(`The identity provider ${provider.issuer} is plain http, which is allowed only on this machine.`);
  }
  return provider;
}

/** Saves a login once the server has accepted it. */
async function save(url: string, login: Login): Promise<Me> {
  const me = await new SkillogClient({ url, key: login.bearer }).me().catch(async (error: unknown) => {
    await revoke(login);
    const isRefused = error instanceof SkillogError && error.status === 403;
    throw isRefused ? new Failure(error.message, 'To sign in as someone else, add --switch-user.') : error;
  });
  const user = `${me.userId} in ${me.org}`;
  const old = await new SavedLogins(io.env).replace(url, { user, login });
  // Some providers end all of a user's logins with one, so a user's own earlier login is only forgotten.
  if (old && old.user !== user) await revoke(old.login);
  if (login.refreshToken === undefined) {
    say(
      `warning: The provider gave no refresh token, so this login ends in ${Math.ceil(login.lifetimeMs / 60_000)} min.`,
    );
  }
  return me;
}

async function logOut(given: string | undefined, options: { json?: boolean }): Promise<void> {
  const logins = new SavedLogins(io.env);
  const url = given ?? findServer(io.env, process.cwd()).url;
  const old = logins.get(url) && (await logins.replace(url));
  const isRevoked = old !== undefined && (await revoke(old.login));
  report(
    options,
    { url, signedOut: old !== undefined, revoked: isRevoked },
    old ? `Signed out of ${url}.` : `You are not signed in to ${url}.`,
    ...logins.list().map((other) => `You are still signed in to ${other.url}.`),
  );
}

async function revoke(login: Login): Promise<boolean> {
  const protocol = await loadProtocol();
  try {
    if (await protocol.revoke(login)) return true;
    say('warning: The login is not revoked, because the identity provider offers no way to.');
  } catch (error) {
    say(`warning: The login is not revoked. ${messageOf(error)}`);
  }
  return false;
}

const isUnprotected = (url: string) => /^http:/i.test(url) && !isLocal(url);

function serverUrl(text: string): string {
  if (/^https?:\/\/[^@?#]+$/i.test(text) && URL.canParse(text)) return normalUrl(text);
  throw new InvalidArgumentError('Write it as https://skills.example.com, with no user name or query.');
}

function portNumber(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65_535)
    throw new InvalidArgumentError('A port is a number up to 65535.');
  return Number(text);
}
