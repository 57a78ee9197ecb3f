import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import { join } from 'node:path';
import { parseEnv, promisify } from 'node:util';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import { afterAll, beforeAll, expect, it, onTestFinished, vi } from 'vitest';
import { readSettings } from '#server';
import { SERVE_FLAGS, variableOf } from '#server/config';
import { Http, ok } from '../support/http.js';
import { createOrg, createSkill } from '../support/org.js';
import { launch, refusalToStart, SECRETS, tempDir } from '../support/server.js';
import { compose, describeWith, inCheckout, readImage, readServices } from './compose-file.js';
import { freePort, LocalBroker, missingTool } from '../kafka/local-broker.js';
import { nginx, startProxy } from './proxy.js';

const ROLES = ['registry', 'projector', 'invocation'];
const image = readImage();
const placeOf = (role: string) => `${role}:${image.env.SKILLOG_PORT}`;

function envFile(text = '') {
  const file = join(tempDir(), '.env');
  writeFileSync(file, text, { mode: 0o600 });
  return file;
}

function makeKeys(file = join(tempDir(), '.env')) {
  execFileSync(inCheckout('scripts/make-env.sh'), [file]);
  return { file, keys: parseEnv(readFileSync(file, 'utf8')) };
}

/** A container's command and environment, with its addresses moved to loopback and its data to a new folder. */
function asProcess(service, brokerPort: number, port: number, host = '127.0.0.1') {
  const [program, command, ...args] = [...image.entrypoint, ...service.command];
  expect([program, command, image.env.SKILLOG_HOST]).toEqual(['skillog', 'serve', '0.0.0.0']);
  const moved = { SKILLOG_HOST: host, SKILLOG_PORT: String(port), SKILLOG_DATA: tempDir() };
  return {
    args: [...args.map((arg) => onLoopback(arg, brokerPort)), '--port', String(port)],
    env: { ...image.env, ...service.environment, ...moved },
  };
}

const onLoopback = (text: string, brokerPort: number) =>
  text.replace(/(?:kafka|localhost|0\.0\.0\.0)([:/])9092/, `127.0.0.1$1${brokerPort}`);

const passes = ([program, ...args]: string[], env = {}) =>
  promisify(execFile)(program, args, { env: { PATH: process.env.PATH, ...env } }).then(
    () => true,
    () => false,
  );

/** The variable of every flag, and every other that `serve` looks up. */
function allVariables() {
  const names = new Set(Object.keys(SERVE_FLAGS).map(variableOf));
  readSettings(
    { kafka: 'kafka:9092' },
    new Proxy(SECRETS, { get: (env, name: string) => (names.add(name), env[name]) }),
  );
  return [...names];
}

/** The roles that use a setting. One that is not listed here must reach all three. */
const USERS: [RegExp, string[]][] = [
  // The file itself decides these, and its broker has neither TLS nor SASL.
  [/^(HOST|PORT|DATA|ROLE|KAFKA.*)$/, []],
  [/^(OPERATOR_KEY|ADMIN_KEY|TIER|ORG_CAPACITY|WEBHOOK_HOSTS)$/, ['registry']],
  [/^(CONSISTENCY|CALL_LOG|LLM_.*|RECOGNIZER_.*)$/, ['invocation']],
  [/^(SEAL_KEY|RATE_LIMIT|RESERVED_COMMANDS|BUILTINS|OIDC_.*)$/, ['registry', 'invocation']],
];

/** An identity provider that serves its key, and signs tokens for the admin of the org "default". */
async function startProvider() {
  const { privateKey, publicKey } = await generateKeyPair('ES256');
  const keys = JSON.stringify({ keys: [await exportJWK(publicKey)] });
  const server = createServer((_, response) => response.end(keys)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  const sign = (claims: object) =>
    new SignJWT({ iss: url, aud: 'skillog', sub: 'admin', ...claims })
      .setProtectedHeader({ alg: 'ES256' })
      .setIssuedAt()
      .setExpirationTime('10m')
      .sign(privateKey);
  const settings = [`ISSUER=default=${url}`, 'AUDIENCE=skillog', `JWKS_URL=${url}`];
  return { server, sign, env: settings.map((setting) => `SKILLOG_OIDC_${setting}\n`).join('') };
}

describeWith({ 'Docker Compose': compose }, 'docker-compose.yml', () => {
  it('passes every setting on to the roles that use it, and to no other', () => {
    const names = allVariables();
    const services = readServices(envFile(names.map((name) => `${name}=my ${name}\n`).join('')));
    const receivers = (name: string) => ROLES.filter((role) => services[role].environment[name] === `my ${name}`);
    const users = (name: string) =>
      USERS.find(([pattern]) => pattern.test(name.slice('SKILLOG_'.length)))?.[1] ?? ROLES;
    expect(names).toContain('SKILLOG_LLM_KEY');
    expect(names.map((name) => `${name}: ${receivers(name)}`)).toEqual(names.map((name) => `${name}: ${users(name)}`));
  });

  it('publishes only the proxy, on loopback unless told otherwise', () => {
    const services = readServices(envFile());
    expect(Object.keys(services).filter((name) => services[name].ports)).toEqual(['proxy']);
    expect(services.proxy.ports).toMatchObject([{ host_ip: '127.0.0.1', published: '7400' }]);
    const moved = readServices(envFile('SKILLOG_PUBLISH=127.0.0.2:80'));
    expect(moved.proxy.ports).toMatchObject([{ host_ip: '127.0.0.2', published: '80' }]);
  });

  it('keeps the journal in a volume', () => {
    const { volumes, environment } = readServices(envFile()).kafka;
    expect(volumes).toMatchObject([{ type: 'volume', target: environment.KAFKA_LOG_DIRS }]);
  });

  it('gives each key only to the roles that need it', () => {
    const { file, keys } = makeKeys();
    const services = readServices(file);
    const holders = (key) => Object.keys(services).filter((name) => JSON.stringify(services[name]).includes(key));
    expect(holders(keys.SKILLOG_OPERATOR_KEY)).toEqual(['registry']);
    expect(holders(keys.SKILLOG_ADMIN_KEY)).toEqual(['registry']);
    expect(holders(keys.SKILLOG_SEAL_KEY)).toEqual(['invocation', 'registry']);
  });

  it.each([
    ['registry', /SKILLOG_OPERATOR_KEY and SKILLOG_SEAL_KEY must be set/],
    ['invocation', /SKILLOG_SEAL_KEY must be set/],
  ])('has no default keys, and %s says what it lacks', async (role, message) => {
    const service = readServices(envFile())[role];
    expect(await refusalToStart(asProcess(service, await freePort(), 0))).toMatch(message);
  });

  it('gets private keys from make-env.sh, which replaces none', () => {
    expect(statSync(makeKeys().file).mode & 0o777).toBe(0o600);
    const { file, keys } = makeKeys(envFile('SKILLOG_OPERATOR_KEY=\r\nexport SKILLOG_SEAL_KEY="mine"'));
    expect(readServices(file).registry.environment).toMatchObject({
      SKILLOG_OPERATOR_KEY: expect.stringMatching(/^.{44}$/),
      SKILLOG_SEAL_KEY: 'mine',
    });
    expect(makeKeys(file).keys).toEqual(keys);
  });
});

describeWith({ 'Docker Compose': compose, nginx, 'Java 17 with Maven': !missingTool() }, 'its containers', () => {
  const ports: Record<string, number> = {};
  const servers: Record<string, ReturnType<typeof launch>> = {};
  let services, broker: LocalBroker, proxy: Awaited<ReturnType<typeof startProxy>>, admin: Http, operator: Http;
  let provider: Awaited<ReturnType<typeof startProvider>>;

  const start = (role: string, host?: string) =>
    (servers[role] = launch(asProcess(services[role], broker.port, ports[role], host))).ready;
  const isHealthy = (role: string) => passes(image.healthCheck, { SKILLOG_PORT: String(ports[role]) });

  beforeAll(async () => {
    provider = await startProvider();
    const { file, keys } = makeKeys(envFile(provider.env));
    services = readServices(file);
    for (const name of [...ROLES, 'kafka', 'controller']) ports[name] = await freePort();

    const { KAFKA_LOG_DIRS, ...environment } = services.kafka.environment;
    const settings = Object.entries<string>(environment).map(([name, value]) => [
      name.slice('KAFKA_'.length).toLowerCase().replaceAll('_', '.'),
      onLoopback(value, ports.kafka).replace('localhost:9093', `127.0.0.1:${ports.controller}`),
    ]);
    broker = new LocalBroker(ports.kafka, Object.fromEntries(settings));
    const brokerCheck = services.kafka.healthcheck.test.slice(1).map((word) => onLoopback(word, ports.kafka));
    expect(await passes(brokerCheck)).toBe(false);
    // As under Compose, the services start together the moment that the broker's check passes.
    const healthy = vi.waitUntil(() => passes(brokerCheck), { timeout: 170_000, interval: 200 });
    await Promise.all([broker.start(), healthy.then(() => Promise.all(ROLES.map((role) => start(role))))]);

    const moves = { [placeOf('registry')]: ports.registry, [placeOf('invocation')]: ports.invocation };
    proxy = await startProxy(services.proxy.volumes[0].source, services.proxy.ports[0].target, moves);
    admin = new Http(proxy.url, keys.SKILLOG_ADMIN_KEY);
    operator = new Http(proxy.url, keys.SKILLOG_OPERATOR_KEY);
  });

  afterAll(async () => {
    provider?.server.close();
    await Promise.all([proxy?.stop(), broker?.remove()]);
  });

  it("pass the image's health check", async () => {
    expect(await Promise.all(ROLES.map(isHealthy))).toEqual([true, true, true]);
  });

  it("answer the example with the admin's key", async () => {
    expect((await ok(admin.invoke('/translate Scrivi a ana@example.com'))).prompt).toContain('Scrivi a [EMAIL_1]');
  });

  it('do the main job through the one URL', async () => {
    const author = await (await createOrg(operator)).addMember('sales/ana@example.com');
    await createSkill(author, 'greet');
    expect(await ok(author.invoke('/greet ana@example.com'))).toMatchObject({ prompt: 'greet: [EMAIL_1]' });
    expect((await ok(author.get('/api/workspaces/general/palette?q=gre'))).items).toMatchObject([{ slug: 'greet' }]);
    expect(await ok(author.get('/api/quota'))).toMatchObject({ current: 1 });
  });

  it('take a login token of 60 KiB, and state their limit to a larger one', async () => {
    const inGroups = async (length: number) =>
      admin.as(await provider.sign({ groups: Array.from({ length }, () => crypto.randomUUID()) }));
    const user = await inGroups(1200);
    expect(user.key.length).toBeGreaterThan(60 * 1024);
    expect(await ok(user.get('/api/me'))).toMatchObject({ userId: 'admin' });
    expect(await ok(user.invoke('/translate Ciao'))).toMatchObject({ skill: { slug: 'translate' } });
    expect((await (await inGroups(1300)).get('/api/me')).body.detail).toContain('over 64 KiB');
  });

  it('refuse a body that is too large in their own words', async () => {
    expect((await admin.invoke('x'.repeat(3 * 2 ** 20))).body).toMatchObject({ code: 'too_large' });
  });

  // Only Linux has all of 127.0.0.0/8 on loopback.
  it.runIf(process.platform === 'linux')('are found again after a restart at another address', async () => {
    await ok(admin.invoke('/translate Ciao'));
    expect(await servers.invocation.stop()).toBe(0);
    expect(await isHealthy('invocation')).toBe(false);
    proxy.addresses.set('invocation', '127.0.0.2');
    await start('invocation', '127.0.0.2');
    await vi.waitFor(() => ok(admin.invoke('/translate Ciao')), 30_000);
  });
});

describeWith({ nginx }, 'its proxy', () => {
  /** The shipped config in front of two bare servers, which show what reaches them. */
  async function proxyFor(listenerOf: (role: string) => RequestListener) {
    const moves = {};
    for (const role of ['registry', 'invocation']) {
      const server = createServer(listenerOf(role)).listen(0, '127.0.0.1');
      await once(server, 'listening');
      onTestFinished(() => server.close().closeAllConnections());
      moves[placeOf(role)] = server.address().port;
    }
    const { url, stop } = await startProxy(inCheckout('deploy/proxy.conf'), 8080, moves);
    onTestFinished(async () => void (await stop()));
    return new Http(url);
  }

  it('sends each path, unchanged, to the role that serves it', async () => {
    const http = await proxyFor((role) => (request, response) => response.end(`${role} ${request.url}`));
    const calls = ['palette?q=a%20b', 'invoke', 'stages', 'tools', 'mcp', 'v1/models', 'v1/chat/completions'];
    const routes = {
      invocation: ['/api/dlp/mask', ...calls.map((path) => `/api/workspaces/w/${path}`)],
      registry: ['/', '/api/dlp/unmask', '/api/workspaces/invoke', '/api/workspaces/w/members/a%2Finvoke'],
    };
    for (const [role, paths] of Object.entries(routes)) {
      for (const path of paths) expect((await http.get(path)).text).toBe(`${role} ${path}`);
    }
  });

  it("keeps a catalog's address out of its error log", async () => {
    const moves = { [placeOf('registry')]: await freePort(), [placeOf('invocation')]: await freePort() };
    const { url, stop, errorLog } = await startProxy(inCheckout('deploy/proxy.conf'), 8080, moves);
    const paths = ['/catalogs/hidden/.well-known/agent-skills/index.json', '/api/shown'];
    const answers = await Promise.all(paths.map(new Http(url).get)).finally(stop);
    expect(answers.map(({ status }) => status)).toEqual([502, 502]);
    expect(errorLog()).toContain('shown');
    expect(errorLog()).not.toContain('hidden');
  });

  it('passes on the host and scheme that the client used', async () => {
    const http = await proxyFor(
      () =>
        ({ headers }, response) =>
          response.end(`${headers['x-forwarded-proto']} ${headers.host}`),
    );
    const { text } = await http.with({ 'x-forwarded-proto': 'https' }).get('/api/catalogs');
    expect(text).toBe(`https ${new URL(http.url).host}`);
  });

  it('passes on a body of 32 MiB', async () => {
    const http = await proxyFor(() => async (request, response) => {
      response.end(String(Buffer.concat(await request.toArray()).length));
    });
    const body = Buffer.alloc(32 * 2 ** 20);
    expect((await http.post('/api/workspaces/w/v1/chat/completions', body)).text).toBe(String(body.length));
  });

  it('passes on the start of a stream that has not ended', async () => {
    // With a stated length, since nginx lets whole chunks through even when it buffers.
    const { url } = await proxyFor(
      () => (_, response) => response.setHeader('content-length', 1000).write('data: first\n\n'),
    );
    const reader = (await fetch(`${url}/api/events`, { signal: AbortSignal.timeout(20_000) })).body!.getReader();
    expect(Buffer.from((await reader.read()).value).toString()).toBe('data: first\n\n');
    await reader.cancel();
  });
});
