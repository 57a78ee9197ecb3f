import { spawn } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { vi } from 'vitest';
import { tempDir } from '../support/server.js';
import { findProgram } from './compose-file.js';
import { freePort } from '../kafka/local-broker.js';

export const nginx = findProgram([['nginx'], ['/usr/sbin/nginx']], '-v');

/**
 * Runs nginx on a config file that was written for containers. `moves` maps each `host:port` in it to a loopback port.
 * The hosts keep their names, and are all at 127.0.0.1 until the returned `addresses` says otherwise.
 */
export async function startProxy(file: string, listensOn: number, moves: Record<string, number>) {
  const addresses = new Map(Object.keys(moves).map((place) => [place.split(':')[0], '127.0.0.1']));
  const dns = await startDns(addresses);
  const port = await freePort();
  const replacements = [
    [`listen ${listensOn};`, `listen 127.0.0.1:${port};`],
    ['resolver 127.0.0.11 ', `resolver 127.0.0.1:${dns.address().port} `],
    ...Object.entries(moves).map(([place, port]) => [place, place.replace(/\d+$/, String(port))]),
  ];
  const config = replacements.reduce(
    (config, [from, to]) => {
      if (!config.includes(from)) throw new Error(`${file} does not have "${from}".`);
      return config.replaceAll(from, to);
    },
    readFileSync(file, 'utf8'),
  );

  const dir = tempDir();
  const folders = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path ${use};`);
  const main = `daemon off; master_process off; pid nginx.pid; events {} http { access_log off; ${folders.join(' ')}`;
  writeFileSync(join(dir, 'nginx.conf'), `${main}\n${config}\n}`);
  const child = spawn(nginx![0], ['-p', dir, '-c', 'nginx.conf', '-e', 'stderr']);
  const closed = once(child, 'close');
  let errors = '';
  child.stderr.on('data', (chunk) => (errors += chunk));
  const stop = () => (child.kill(), dns.close(), closed);
  try {
    await vi.waitFor(async () => {
      const socket = connect(port, '127.0.0.1');
      await once(socket, 'connect');
      socket.destroy();
    }, 20_000);
  } catch (cause) {
    await stop();
    throw new Error(`nginx did not start:\n${errors}`, { cause });
  }
  return { url: `http://127.0.0.1:${port}`, addresses, stop, errorLog: () => errors };
}

/** Answers as Docker's DNS does: one A record for a container's name, to be kept for ten minutes. */
async function startDns(addresses: Map<string, string>) {
  const HEADER_BYTES = 12;
  const socket = createSocket('udp4').on('message', (query, sender) => {
    const nameStart = HEADER_BYTES + 1;
    const address = addresses.get(query.toString('ascii', nameStart, nameStart + query[HEADER_BYTES]));
    if (!address) return;
    const oneAnswer = [0x81, 0x80, 0, 1, 0, 1, 0, 0, 0, 0];
    const record = [0xc0, HEADER_BYTES, 0, 1, 0, 1, 0, 0, 0x02, 0x58, 0, 4, ...address.split('.').map(Number)];
    const answer = [...query.subarray(0, 2), ...oneAnswer, ...query.subarray(HEADER_BYTES), ...record];
    socket.send(Buffer.from(answer), sender.port, sender.address);
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  return socket;
}
