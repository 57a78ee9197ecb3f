import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { finished } from 'node:stream/promises';
import { loadProtocol, type Login, type Provider } from '#login';
import { messageOf } from '#server/config';
import { io } from '../terminal/io.js';
import { Failure, say } from '../terminal/output.js';

const WAIT_MINUTES = 5;

export interface BrowserOptions {
  port?: number;
  browser: boolean;
  switchUser?: boolean;
}

/**
 * Signs in through the user's browser, which the provider sends back to a port of this machine (RFC 8252).
 * The browser gets its page once `accept` has run, so that it tells of success only if there was any.
 */
export async function signInWithBrowser<T>(
  provider: Provider,
  options: BrowserOptions,
  accept: (login: Login) => Promise<T>,
): Promise<T> {
  const { start, finish } = await loadProtocol();
  const server = createServer().listen(options.port ?? 0, '127.0.0.1');
  await once(server, 'listening').catch((error: unknown) => {
    throw new Failure(`Cannot wait for the browser: ${messageOf(error)}`, 'Choose another port with --port.');
  });
  try {
    const redirectUri = `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`;
    const { url, pending } = await start(provider, { redirectUri, asksWho: options.switchUser ?? false });
    say(`To sign in, open this address in a browser on this machine. It works for ${WAIT_MINUTES} minutes.`, url);
    if (options.browser) openBrowser(url);
    const { query, response } = await answerTo(pending.state, server);
    let outcome = 'You are signed in to Skillog. You can close this tab.';
    try {
      return await accept(await finish(pending, query));
    } catch (error) {
      outcome = `You are not signed in to Skillog. ${messageOf(error)}`;
      throw error;
    } finally {
      await finished(sendPage(response, 200, outcome)).catch(() => undefined);
    }
  } finally {
    server.close().closeAllConnections();
  }
}

/** Waits for the request that has this `state`. Any page can send others, so they do not end the wait. */
function answerTo(state: string, server: Server): Promise<{ query: string; response: ServerResponse }> {
  return new Promise((resolve, reject) => {
    const late = new Failure(`Nobody signed in within ${WAIT_MINUTES} minutes.`, 'In a remote shell, try --device.');
    setTimeout(() => reject(late), WAIT_MINUTES * 60_000).unref();
    server.on('request', ({ url = '' }, response) => {
      const [, query = ''] = /^\/callback\?(.*)/.exec(url) ?? [];
      if (new URLSearchParams(query).get('state') === state) resolve({ query, response });
      else sendPage(response, 400, 'This is not the sign-in that `skillog login` is waiting for.');
    });
  });
}

const PAGE_START =
  '<!doctype html><html lang="en"><title>Skillog</title><meta name="color-scheme" content="light dark">' +
  '<link rel="icon" href="data:,"><p style="max-width: 32rem; margin: 20vh auto; font: 1.1rem/1.5 system-ui">';

function sendPage(response: ServerResponse, status: number, text: string): ServerResponse {
  const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  return response.writeHead(status, { 'content-type': 'text/html; charset=utf-8' }).end(PAGE_START + escaped);
}

const OPENERS: Partial<Record<NodeJS.Platform, [string, ...string[]]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

/** No shell is used, because the address comes from the provider. */
function openBrowser(url: string): void {
  const [program, ...args] = io.env.BROWSER ? [io.env.BROWSER] : (OPENERS[process.platform] ?? ['xdg-open']);
  spawn(program, [...args, url], { env: io.env, stdio: 'ignore', detached: true })
    .on('error', () => say(`No browser could be started with ${program}, so open the address yourself.`))
    .unref();
}
