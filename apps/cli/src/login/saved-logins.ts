import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join } from 'node:path';
import type { Login } from '#login';
import { jsonOrNothing, saveSecrets } from '#server/config';
import { Failure } from '../terminal/output.js';
import { withLock } from './lock.js';

export interface SavedLogin {
  /** The only server to which the login's token is sent. */
  url: string;
  /** Who signed in, as in `root in acme`. */
  user: string;
  login: Login;
}

/** The user's logins, one for each server, in a file of their config folder. */
export class SavedLogins {
  readonly file: string;

  constructor(env: NodeJS.ProcessEnv) {
    const named = [env.XDG_CONFIG_HOME, process.platform === 'win32' ? env.APPDATA : undefined];
    const folder = named.find((path) => path && isAbsolute(path)) ?? join(env.HOME || homedir(), '.config');
    this.file = join(folder, 'skillog', 'logins.json');
  }

  /** The latest sign-in comes first. */
  list(): SavedLogin[] {
    if (!existsSync(this.file)) return [];
    const logins = jsonOrNothing(readFileSync(this.file, 'utf8'));
    if (Array.isArray(logins) && logins.every(isSavedLogin)) return logins;
    throw new Failure(`${this.file} is damaged. Delete it, and run \`skillog login\` again.`);
  }

  get(url: string): SavedLogin | undefined {
    return this.list().find((saved) => saved.url === url);
  }

  /** Sets or removes a server's login, and returns the one that it had. */
  replace(url: string, saved?: Omit<SavedLogin, 'url'>): Promise<SavedLogin | undefined> {
    return withLock(this.file, () => {
      const old = this.get(url);
      const others = this.list().filter((other) => other.url !== url);
      saveSecrets(this.file, saved ? [{ url, ...saved }, ...others] : others);
      return old;
    });
  }

  /** Changes a server's login, if it has one. No other process changes a login meanwhile. */
  update(url: string, change: (login: Login) => Promise<Login>): Promise<void> {
    return withLock(this.file, async () => {
      const logins = this.list();
      const saved = logins.find((each) => each.url === url);
      if (!saved) return;
      saved.login = await change(saved.login);
      saveSecrets(this.file, logins);
    });
  }
}

function isSavedLogin(value: unknown): value is SavedLogin {
  const { url, user, login } = (value ?? {}) as Partial<Omit<SavedLogin, 'login'>> & { login?: Partial<Login> };
  return [url, user, login?.bearer, login?.provider?.issuer].every((text) => typeof text === 'string');
}
