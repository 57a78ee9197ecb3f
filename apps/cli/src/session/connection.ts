import { dirname, join, resolve } from 'node:path';
import { type Credentials, credentialsFile, readCredentials } from '#server/config';
import { bearerFor } from '../login/renewal.js';
import { SavedLogins } from '../login/saved-logins.js';
import { Failure } from '../terminal/output.js';

const DEFAULT_URL = 'http://127.0.0.1:7400';
const DEFAULT_SERVER = { url: DEFAULT_URL, urlSource: 'the default, as SKILLOG_URL is not set' };
const THIS_MACHINE = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

export type Caller = 'member' | 'operator';

export interface Connection {
  url: string;
  /** A login's token comes from a function, which renews it. */
  key: string | (() => Promise<string>);
  /** Error messages name the variable or the file that the URL and the key came from. */
  urlSource: string;
  keySource: string;
}

const KEY_VARIABLES = { member: ['SKILLOG_KEY'], operator: ['SKILLOG_OPERATOR_KEY', 'SKILLOG_KEY'] };

/** Finds the server and the key in the environment, or else among the logins and in the file that `serve` saved. */
export function findConnection(caller: Caller, env: NodeJS.ProcessEnv, folder: string): Connection {
  const url = givenUrl(env);
  const variable = KEY_VARIABLES[caller].find((name) => setting(env, name));
  const givenKey = variable && { key: setting(env, variable), keySource: variable };
  if (url && givenKey) return { url, urlSource: 'SKILLOG_URL', ...givenKey };

  const login = caller === 'member' && !givenKey && loginConnection(env, folder);
  if (login) return login;

  const saved = savedFor(env, folder);
  if (givenKey) {
    if (!saved) return { ...DEFAULT_SERVER, ...givenKey };
    // The file may have come with someone else's folder, so it is not trusted to send the user's
    // own key to another machine.
    if (isLocal(saved.url)) return { url: saved.url, urlSource: saved.file, ...givenKey };
    throw new Failure(`${saved.file} names ${saved.url}. Set SKILLOG_URL to say where ${variable} may be sent.`);
  }

  const setKey = `Set ${caller === 'operator' ? 'SKILLOG_OPERATOR_KEY' : 'SKILLOG_KEY'}`;
  const orLogIn =
    caller === 'member' ? [`Or sign in with your company login: skillog login ${url || (saved?.url ?? 'URL')}`] : [];
  if (!saved) {
    throw new Failure(
      `No key is set, and no credentials are saved in ${setting(env, 'SKILLOG_DATA') || '.skillog, here or in a folder above'}.`,
      `Start a server here with \`skillog serve\`. For one that runs elsewhere: ${setKey} and SKILLOG_URL.`,
      ...orLogIn,
    );
  }
  if (url && normalUrl(url) !== normalUrl(saved.url)) {
    throw new Failure(
      `The key in ${saved.file} is for ${saved.url}, so it is not sent to the server that SKILLOG_URL names.`,
      `${setKey} too, or unset SKILLOG_URL.`,
      ...orLogIn,
    );
  }
  const key = caller === 'operator' ? saved.operatorKey : saved.key;
  if (!key) throw new Failure(`${saved.file} holds no ${caller}'s key.`, `${setKey}.`, ...orLogIn);
  return { url: saved.url, urlSource: saved.file, key, keySource: saved.file };
}

/** The server that commands in this folder use, unless a key is set. */
export function findServer(env: NodeJS.ProcessEnv, folder: string): Pick<Connection, 'url' | 'urlSource'> {
  const url = givenUrl(env);
  if (url) return { url: normalUrl(url), urlSource: 'SKILLOG_URL' };
  const saved = savedFor(env, folder);
  if (saved) return { url: normalUrl(saved.url), urlSource: saved.file };
  const [latest] = setting(env, 'SKILLOG_DATA') ? [] : new SavedLogins(env).list();
  return latest ? { url: latest.url, urlSource: 'your last `skillog login`' } : DEFAULT_SERVER;
}

function loginConnection(env: NodeJS.ProcessEnv, folder: string): Connection | undefined {
  const server = findServer(env, folder);
  const logins = new SavedLogins(env);
  const saved = logins.get(server.url);
  return saved && { ...server, key: bearerFor(saved, logins), keySource: `your login as ${saved.user}` };
}

const setting = (env: NodeJS.ProcessEnv, name: string) => env[name]?.trim() ?? '';

function givenUrl(env: NodeJS.ProcessEnv): string {
  const url = setting(env, 'SKILLOG_URL');
  if (url === '' || /^https?:\/\//i.test(url)) return url;
  throw new Failure('SKILLOG_URL must start with http:// or https://.', `For example: ${DEFAULT_URL}`);
}

type Saved = Credentials & { file: string };

function savedFor(env: NodeJS.ProcessEnv, folder: string): Saved | undefined {
  const dataDir = setting(env, 'SKILLOG_DATA');
  return dataDir ? savedIn(resolve(folder, dataDir)) : savedAtOrAbove(folder);
}

function savedIn(dataDir: string): Saved | undefined {
  const credentials = readCredentials(dataDir);
  return credentials && { ...credentials, file: credentialsFile(dataDir) };
}

function savedAtOrAbove(folder: string): Saved | undefined {
  const parent = dirname(folder);
  return savedIn(join(folder, '.skillog')) ?? (parent === folder ? undefined : savedAtOrAbove(parent));
}

export const isLocal = (url: string): boolean => URL.canParse(url) && THIS_MACHINE.test(new URL(url).hostname);

export const normalUrl = (url: string): string => (URL.canParse(url) ? new URL(url).href.replace(/\/$/, '') : url);
