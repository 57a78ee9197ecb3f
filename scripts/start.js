// `npm start` runs this with `exec`: npm signals only its own child, and a shell in between would not pass that on.
import { fileURLToPath } from 'node:url';
import { bringUpToDate } from './up-to-date.js';

await bringUpToDate();

// Ctrl-C arrives twice, from the terminal and again from npm, and the server would take the echo for "stop at once".
for (const signal of ['SIGINT', 'SIGTERM']) {
  process.once(signal, () => {
    const isServerListening = process.listenerCount(signal) > 0;
    if (isServerListening) process.once(signal, () => {});
    else process.kill(process.pid, signal);
  });
}

const bin = new URL('../bin/skillog.js', import.meta.url);
process.argv.splice(1, 1, fileURLToPath(bin), 'serve');
await import(bin.href);
