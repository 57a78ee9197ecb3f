import { basename, dirname, relative, resolve } from 'node:path';
import { defaultOf } from './flags.js';
import type { Started } from './server.js';
import type { Settings } from './settings.js';

/** What a server prints when it is ready. It holds no key, since it often ends up in a log. */
export function greeting({ kafka, roles, dataDir }: Settings, { url, isKeySaved }: Started, script: string): string {
  const store = kafka ? `Kafka at ${kafka.brokers.join(',')}` : `data in ${dataDir}`;
  const lines = [`Skillog is ready at ${url} (${roles.join(', ')}; ${store})`, `API reference: ${url}/docs`];
  if (isKeySaved) {
    const data = resolve(dataDir) === resolve(defaultOf('data') ?? '') ? '' : `SKILLOG_DATA=${quoted(dataDir)} `;
    const command = `${data}${commandFor(script)} run "/translate Scrivi a ana@example.com"`;
    lines.push('', 'Try this in another terminal, in this folder:', '', `  ${command}`, '');
  }
  return `${lines.join('\n')}\n`;
}

/** How the user can start the program that is running as `script`. */
function commandFor(script: string): string {
  if (basename(script) !== 'skillog') return `node ${quoted(relative('.', script))}`;
  return basename(dirname(script)) === '.bin' ? 'npx skillog' : 'skillog';
}

const quoted = (word: string): string => (/^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);
