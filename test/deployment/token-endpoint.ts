import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { UnsecuredJWT } from 'jose';
import { onTestFinished } from 'vitest';

/** A token that Kafka's validator for unsigned tokens takes, until it expires. */
export const tokenFor = (scope: string, seconds = 600) =>
  new UnsecuredJWT({
    sub: 'app',
    scope: scope.split(' '),
    jti: crypto.randomUUID(),
    exp: Date.now() / 1000 + seconds,
  }).encode();

/** An OAuth 2.0 token endpoint with one client, until the test ends. Set `isDown` to make it answer 503. */
export async function startTokenEndpoint(seconds = 600) {
  const secret = `${randomBytes(12).toString('hex')}+:%`;
  const state = { issued: 0, isDown: false };
  const server = createServer(async (request, response) => {
    const form = new URLSearchParams(await text(request));
    const answer = (status: number, body: object) => response.writeHead(status).end(JSON.stringify(body));
    const basic = Buffer.from(request.headers.authorization!.replace('Basic ', ''), 'base64').toString();
    if (state.isDown) return answer(503, {});
    if (form.get('grant_type') !== 'client_credentials') return answer(400, { error: 'unsupported_grant_type' });
    if (basic.split(':').map(decodeURIComponent).join() !== `app,${secret}`) {
      return answer(401, { error: 'invalid_client', error_description: `Not ${basic}` });
    }
    state.issued++;
    answer(200, { access_token: tokenFor(form.get('scope')!, seconds), token_type: 'Bearer', expires_in: seconds });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const client = { url: `http://127.0.0.1:${server.address().port}/token`, id: 'app', secret, scope: 'kafka' };
  return Object.assign(state, { client });
}
