import { dirname, join, resolve } from 'node:path';
import { type Credentials, credentialsFile, readCredentials } from '#server/config';
import { Failure } from '../terminal/output.js';

const DEFAULT_URL = 'http://127.0.0.1:7400';
const THIS_MACHINE = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

export type Caller = 'member' | 'operator';

export interface Connection {
  url: string;
  key: string;
  /** Error messages name the variable or the file that the URL and the key came from. */
  urlSource: string;
  keySource: string;
}

const KEY_VARIABLES = { member: ['SKILLOG_KEY'], operator: ['SKILLOG_OPERATOR_KEY', 'SKILLOG_KEY'] };

/** Finds the server and the key in the environment, or else in the file that `serve` saved. */
export function findConnection(caller: Caller, env: NodeJS.ProcessEnv, folder: string): Connection {
  const setting = (name: string) => env[name]?.trim() ?? '';
  const url = setting('SKILLOG_URL');
  if (url && !/^https?:\/\//i.test(url)) {
    throw new Failure('SKILLOG_URL must start with http:// or https://.', `For example: ${DEFAULT_URL}`);
  }
  const variable = KEY_VARIABLES[caller].find(setting);
  const givenKey = variable && { key: setting(variable), keySource: variable };
  if (url && givenKey) return { url, urlSource: 'SKILLOG_URL', ...givenKey };

  const dataDir = setting('SKILLOG_DATA');
  const saved = dataDir ? savedIn(resolve(folder, dataDir)) : savedAtOrAbove(folder);
  if (givenKey) {
    if (!saved) return { url: DEFAULT_URL, urlSource: 'the default, as SKILLOG_URL is not set', ...givenKey };
    // The file may have come with someone else's folder, so it is not trusted to send the user's
    // own key to another machine.
    if (isLocal(saved.url)) return { url: saved.url, urlSource: saved.file, ...givenKey };
    throw new Failure(`${saved.file} names ${saved.url}. Set SKILLOG_URL to say where ${variable} may be sent.`);
  }

  const setKey = `Set ${caller === 'operator' ? 'SKILLOG_OPERATOR_KEY' : 'SKILLOG_KEY'}`;
  if (!saved) {
    throw new Failure(
      `No key is set, and no credentials are saved in ${dataDir || '.skillog, here or in a folder above'}.`,
      `Start a server here with \`skillog serve\`. For one that runs elsewhere: ${setKey} and SKILLOG_URL.`,
    );
  }
  if (url && normalUrl(url) !== normalUrl(saved.url)) {
    throw new Failure(
      `The key in ${saved.file} is for ${saved.url}, so it is not sent to the server that SKILLOG_URL names.`,
      `${setKey} too, or unset SKILLOG_URL.`,
    );
  }
  const key = caller === 'operator' ? saved.operatorKey : saved.key;
  if (!key) throw new Failure(`${saved.file} holds no ${caller}'s key.`, `${setKey}.`);
  return { url: saved.url, urlSource: saved.file, key, keySource: saved.file };
}

type Saved = Credentials & { file: string };

function savedIn(dataDir: string): Saved | undefined {
  const credentials = readCredentials(dataDir);
  return credentials && { ...credentials, file: credentialsFile(dataDir) };
}

function savedAtOrAbove(folder: string): Saved | undefined {
  const parent = dirname(folder);
  return savedIn(join(folder, '.skillog')) ?? (parent === folder ? undefined : savedAtOrAbove(parent));
}

const isLocal = (url: string) => URL.canParse(url) && THIS_MACHINE.test(new URL(url).hostname);

export const normalUrl = (url: string): string => (URL.canParse(url) ? new URL(url).href.replace(/\/$/, '') : url);
