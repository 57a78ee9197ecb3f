// The least that a server does for a call: parse its JSON, and send it back.
import Fastify from 'fastify';

const fastify = Fastify().post('/api/workspaces/:ws/invoke', (request) => request.body);
console.log(await fastify.listen({ host: '127.0.0.1', port: 0 }));
