import { once } from 'node:events';
import { createServer } from 'node:http';
import * as newest from '@modelcontextprotocol/client';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { beforeAll, expect, it, onTestFinished } from 'vitest';
import { launchBrowser } from '../../scripts/browser.js';
import { ok } from '../support/http.js';
import { CLIENT_ID, logInAtProvider, startIdentityProvider, startServerWith } from '../support/identity-provider.js';
import { MCP } from '../support/mcp.js';
import { createOrg, createSkill } from '../support/org.js';
import { inBrowser } from './tab.js';

/** What an MCP host does for its client: it keeps tokens, opens a browser, and waits on loopback for the code. */
async function startHost(user: string, client?: object) {
  const http = createServer((_request, response) => response.end('Done')).listen(0, '127.0.0.1');
  onTestFinished(() => void http.close());
  await once(http, 'listening');
  const redirectUrl = `http://127.0.0.1:${http.address().port}/callback`;
  const kept = { client, tokens: undefined, verifier: '', discovery: undefined, answer: undefined };
  const authProvider = {
    redirectUrl,
    clientMetadata: {
      application_type: 'native',
      redirect_uris: [redirectUrl],
      grant_types: ['authorization_code', 'refresh_token'],
      token_endpoint_auth_method: 'none',
    },
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (state) => void (kept.discovery = state),
    async redirectToAuthorization(url: URL) {
      const browser = await launchBrowser();
      onTestFinished(() => browser.close());
      const page = await browser.newPage();
      await page.goto(url.href);
      await logInAtProvider(page, user);
      await page.waitForURL(`${redirectUrl}*`);
      kept.answer = new URL(page.url()).searchParams;
    },
  };
  return { authProvider, kept };
}

const INFO = { name: 'test', version: '1' };
const CLIENTS = {
  newest: { Client: newest.Client, Transport: newest.StreamableHTTPClientTransport, codeOf: (answer) => answer },
  earlier: { Client, Transport: StreamableHTTPClientTransport, codeOf: (answer) => answer.get('code') },
};

inBrowser('an MCP client that is given only the address', () => {
  let provider, url;
  beforeAll(async () => {
    provider = await startIdentityProvider();
    provider.settings.claims.user = { groups: ['staff'] };
    // The address must be an audience, so the port is found by a first start.
    const first = await startServerWith(provider);
    await first.stop();
    ({ url } = first);
    const { operator } = await startServerWith(provider, {
      args: ['--port', new URL(url).port, '--oidc-audience', url],
    });
    const { admin } = await createOrg(operator, 'enterprise', 'acme');
    await ok(admin.put('/api/workspaces/general/groups/staff', { role: 'viewer' }));
    await createSkill(admin, 'echo', { scope: 'global' });
  });

  it.each([
    ['newest', 'registers itself', undefined],
    ['earlier', 'registers itself', undefined],
    ['newest', 'has a client id', { client_id: CLIENT_ID }],
  ])('signs in, calls and renews its token, if it is the %s package and %s', async (name, _, registered) => {
    const { Client, Transport, codeOf } = CLIENTS[name];
    const { authProvider, kept } = await startHost('user', registered);
    const transport = () => new Transport(new URL(url + MCP), { authProvider });
    const refused = transport();
    await expect(new Client(INFO).connect(refused)).rejects.toThrow(/unauthorized/i);
    await refused.finishAuth(codeOf(kept.answer));

    const client = new Client(INFO);
    await client.connect(transport());
    onTestFinished(() => client.close());
    const call = async () =>
      (await client.getPrompt({ name: 'echo', arguments: { input: 'Hi' } })).messages[0].content.text;
    expect(await call()).toContain('echo: Hi');

    provider.grants.length = 0;
    kept.tokens.access_token = 'no longer valid';
    expect(await call()).toContain('echo: Hi');
    expect(provider.grants).toContain('refresh_token');
  });
});
