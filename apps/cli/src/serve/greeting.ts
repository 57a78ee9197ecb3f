import { basename, dirname, relative, resolve } from 'node:path';
import { defaultOf } from './flags.js';
import type { Started } from './server.js';
import type { Settings } from './settings.js';
import { LINK_MINUTES } from './sign-in-link.js';

/** What a server prints when it is ready. It holds no key, since it often ends up in a log. */
export function greeting(settings: Settings, { url, isKeySaved, signInLink }: Started, script: string): string {
  const { kafka, roles, dataDir, operatorKey } = settings;
  const store = kafka ? `Kafka at ${kafka.brokers.join(',')}` : `data in ${dataDir}`;
  const lines = [`Skillog is ready at ${url} (${roles.join(', ')}; ${store})`, `API reference: ${url}/docs`];
  if (signInLink !== undefined) lines.push(`Console: ${signInLink} (signs in once, within ${LINK_MINUTES} minutes)`);
  else if (roles.includes('registry')) lines.push(`Console: ${url}/`);
  const data = resolve(dataDir) === resolve(defaultOf('data') ?? '') ? '' : `SKILLOG_DATA=${quoted(dataDir)} `;
  const skillog = `  ${data}${commandFor(script)}`;
  if (isKeySaved) {
    const command = `${skillog} run "/translate Scrivi a ana@example.com"`;
    lines.push('', 'Try this in another terminal, in this folder:', '', command, '');
  } else if (!kafka && operatorKey === undefined) {
    lines.push(
      '',
      "No member's key is saved here, as after a load. Earlier keys still work: put one in SKILLOG_KEY.",
      'For a new one, run these in another terminal, in this folder. A first start has ORG default and USER admin.',
      '',
      `${skillog} org list`,
      `${skillog} org admin-key ORG USER`,
      '',
    );
  }
  return `${lines.join('\n')}\n`;
}

/** How the user can start the program that is running as `script`. */
function commandFor(script: string): string {
  if (basename(script) !== 'skillog') return `node ${quoted(relative('.', script))}`;
  return basename(dirname(script)) === '.bin' ? 'npx skillog' : 'skillog';
}

const quoted = (word: string): string => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);
