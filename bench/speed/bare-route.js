// The peer of a call. It does only what no server could leave out: it parses the request, hashes
// the key, seals one value, and writes the answer, which it is given ready-made as its argument.
import { hash, randomBytes } from 'node:crypto';
import Fastify from 'fastify';
import { Sealer } from '#dlp';
import { ADDRESS } from './workload.js';

const { keyHash, answer } = JSON.parse(process.argv[2]);
const sealer = new Sealer([randomBytes(32)]);
const owner = { org: 'org-0', userId: 'admin', seq: 100 };

const fastify = Fastify().post('/api/workspaces/:ws/invoke', ({ headers, body }) => {
  const key = headers.authorization.slice('Bearer '.length);
  if (hash('sha256', key) !== keyHash) throw new Error('The key is wrong');
  const sealed = sealer.seal(owner, new Map([['[EMAIL_1]', ADDRESS]]));
  return { ...answer, message: body.message, sealed };
});
console.log(await fastify.listen({ host: '127.0.0.1', port: 0 }));
