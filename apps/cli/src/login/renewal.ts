import { hasExpired, loadProtocol, needsRenewal } from '#login';
import { messageOf } from '#server/config';
import { Failure, shellWord } from '../terminal/output.js';
import type { SavedLogin, SavedLogins } from './saved-logins.js';

/** After a failure, a token that is still valid is used this long before the provider is asked again. */
const RETRY_MS = 30_000;

/**
 * Gives the token for each request of a command. It reads the file each time, because another process may
 * have renewed the login or ended it. Its errors hold their advice in the message, which is all that an MCP client sees.
 */
export function bearerFor({ url, user }: SavedLogin, logins: SavedLogins): () => Promise<string> {
  const signIn = `Sign in again: skillog login ${shellWord(url)}`;
  let renewal: Promise<void> | undefined;
  let retryAt = 0;

  function read() {
    const saved = logins.get(url);
    if (saved?.user !== user) throw new Failure(`You are no longer signed in as ${user}. ${signIn}`);
    return saved.login;
  }

  async function renew() {
    try {
      const protocol = await loadProtocol();
      await logins.update(url, async (login) => (needsRenewal(login) ? protocol.renew(login) : login));
    } catch (error) {
      retryAt = Date.now() + RETRY_MS;
      if (hasExpired(read())) throw new Failure(`Your login could not be renewed. ${messageOf(error)}`);
    } finally {
      renewal = undefined;
    }
  }

  return async () => {
    const before = read();
    if (needsRenewal(before) && (hasExpired(before) || Date.now() >= retryAt)) await (renewal ??= renew());
    const login = read();
    if (login.refreshToken === undefined && hasExpired(login)) throw new Failure(`Your login has ended. ${signIn}`);
    return login.bearer;
  };
}
