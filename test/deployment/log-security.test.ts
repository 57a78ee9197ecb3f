import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { MAX_VALUE_BYTES, openKafkaLog, type KafkaOptions } from '#log';
import { auditExport, recordsByOrg } from '../support/backups.js';
import { cliOf } from '../support/cli.js';
import { ok } from '../support/http.js';
import { collect, records, until } from '../support/log-contract.js';
import { createOrg, createSkill } from '../support/org.js';
import { refusalToStart, SECRETS } from '../support/server.js';
import { describeOwnBroker, freshPrefix } from '../kafka/broker.js';
import { ALL_ROLES, cluster } from '../kafka/cluster.js';
import { freePort, LocalBroker } from '../kafka/local-broker.js';
import { startTokenEndpoint, tokenFor } from './token-endpoint.js';

const MECHANISMS = ['plain', 'scram-sha-256', 'scram-sha-512'] as const;
const SECURITY = 'org.apache.kafka.common.security';

describeOwnBroker('a hosted Kafka, with TLS, SASL and a policy for topics', () => {
  let dir: string;
  let broker: LocalBroker;
  let address: string;
  let tls: { ca: string; cert: string; key: string };

  beforeAll(async () => {
    dir = mkdtempSync(join(tmpdir(), 'skillog-tls-'));
    const request = 'req -x509 -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem -days 2 -subj /CN=skillog';
    execFileSync('openssl', [...request.split(' '), '-addext', 'subjectAltName=IP:127.0.0.1'], {
      cwd: dir,
      stdio: 'pipe',
    });
    const [cert, key] = ['cert.pem', 'key.pem'].map((name) => readFileSync(join(dir, name), 'utf8'));
    tls = { ca: cert, cert, key };
    writeFileSync(join(dir, 'both.pem'), key + cert);

    const port = await freePort();
    const controller = `127.0.0.1:${await freePort()}`;
    address = `127.0.0.1:${await freePort()}`;
    const listeners = `PLAINTEXT://127.0.0.1:${port},SASL_SSL://${address}`;
    broker = new LocalBroker(port, {
      'controller.quorum.voters': `1@${controller}`,
      listeners: `${listeners},CONTROLLER://${controller}`,
      'advertised.listeners': listeners,
      'listener.security.protocol.map': 'PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL',
      'ssl.keystore.type': 'PEM',
      'ssl.keystore.location': join(dir, 'both.pem'),
      'ssl.truststore.type': 'PEM',
      'ssl.truststore.location': join(dir, 'cert.pem'),
      'listener.name.sasl_ssl.ssl.client.auth': 'required',
      'sasl.enabled.mechanisms': [...MECHANISMS, 'oauthbearer'].join().toUpperCase(),
      'listener.name.sasl_ssl.plain.sasl.jaas.config': `${SECURITY}.plain.PlainLoginModule required user_app="right";`,
      'listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config': `${SECURITY}.scram.ScramLoginModule required;`,
      'listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config': `${SECURITY}.scram.ScramLoginModule required;`,
      'listener.name.sasl_ssl.oauthbearer.sasl.jaas.config':
        `${SECURITY}.oauthbearer.OAuthBearerLoginModule required ` +
        'unsecuredLoginStringClaim_sub="broker" unsecuredValidatorRequiredScope="kafka";',
      'listener.name.sasl_ssl.oauthbearer.sasl.server.callback.handler.class': 'Hosted$TokenValidator',
      // With this, the broker also ends a session when its token expires.
      'listener.name.sasl_ssl.oauthbearer.connections.max.reauth.ms': 3_600_000,
      'create.topic.policy.class.name': 'Hosted$TopicPolicy',
    });
    broker.addPlugins(fileURLToPath(new URL('Hosted.java', import.meta.url)));
    await broker.start(
      ['SCRAM-SHA-256', 'SCRAM-SHA-512'].map((kind) => `--add-scram=${kind}=[name=app,password=right]`),
    );
  });
  afterAll(async () => {
    await broker.remove();
    rmSync(dir, { recursive: true });
  });

  const open = (options: Partial<KafkaOptions>) =>
    openKafkaLog({ brokers: [address], topicPrefix: freshPrefix(), partitions: 1, logger: { warn() {} }, ...options });

  it.each(MECHANISMS)('works with %s', async (mechanism) => {
    const log = await open({ tls, sasl: Object.freeze({ mechanism, username: 'app', password: 'right' }) });
    onTestFinished(() => log.close());
    await log.append('journal', 0, records('a'));
    expect(await collect(log, 'journal').first(1)).toEqual(['a']);
  });

  it.each(MECHANISMS)('reports a wrong password for %s without waiting or repeating it', async (mechanism) => {
    const error = await open({ tls, sasl: { mechanism, username: 'app', password: 'mistyped' } }).catch(
      (error) => error,
    );
    expect(error.message).toMatch(/Check the SASL mechanism, user name and password/);
    expect(error.message).not.toMatch(/mistyped|Gave up/);
  });

  it('is reached by the flags of `serve` and `backup`, which name a wrong password without repeating it', async () => {
    const skillog = cluster(address);
    const [cert, key] = ['cert.pem', 'key.pem'].map((name) => join(dir, name));
    const args = ['--kafka-ca', cert, '--kafka-cert', cert, '--kafka-key', key];
    args.push('--kafka-sasl', 'scram-sha-512', '--kafka-username', 'app');
    const knowing = (password: string) => ({ ...SECRETS, SKILLOG_KAFKA_PASSWORD: password });
    const backup = ['backup', 'b.jsonl', '--kafka', address, '--topic-prefix', skillog.topicPrefix, ...args];

    const { admin, id } = await createOrg((await skillog.start(ALL_ROLES, { args, env: knowing('right') })).operator);
    await createSkill(admin, 'echo');
    expect(await until(() => ok(admin.invoke('/echo hi')))).toMatchObject({ prompt: 'echo: hi' });
    await cliOf({ cwd: dir, env: knowing('right') }).ok(...backup);
    expect(recordsByOrg(join(dir, 'b.jsonl'))).toEqual({ [id]: await auditExport(admin) });

    for (const refusal of [
      await refusalToStart({ args: skillog.flags(...args), env: knowing('mistyped') }),
      await cliOf({ cwd: dir, env: knowing('mistyped') }).refusal(...backup),
    ]) {
      expect(refusal).toMatch(/Check the SASL mechanism, user name and password/);
      expect(refusal).not.toContain('mistyped');
    }
  });

  it('does not trust an unknown certificate, and points at TLS or SASL when one is left out', async () => {
    const sasl = { mechanism: 'plain', username: 'app', password: 'right' } as const;
    const openTimeoutMs = 3000;
    await Promise.all([
      expect(open({ tls: true, sasl, openTimeoutMs })).rejects.toThrow(/self.signed certificate/),
      expect(open({ sasl, openTimeoutMs })).rejects.toThrow(/TLS/),
      expect(open({ tls, openTimeoutMs })).rejects.toThrow(/SASL/),
    ]);
  });

  it('takes the largest records within a limit of 8 MiB', async () => {
    const log = await open({ brokers: [broker.address] });
    onTestFinished(() => log.close());
    for (const topic of ['model', 'events'] as const) {
      await log.append(topic, 0, [{ key: 'k'.repeat(1024), value: 'x'.repeat(MAX_VALUE_BYTES[topic]) }]);
      expect(await log.endOffset(topic, 0)).toBe(1);
    }
  });

  it.each([
    ['small', /small.journal: max.message.bytes may be at most 2097152\. .*max.message.bytes=4259840/],
    ['banned', /banned.journal: Ask the platform team\. .*3 partitions, replication factor 1, .*retention.ms=-1/],
  ])('says what the policy refuses of the topics "%s"', async (prefix, message) => {
    await expect(open({ brokers: [broker.address], topicPrefix: prefix, partitions: 3 })).rejects.toThrow(message);
  });

  describe('with oauthbearer', () => {
    const withTokens = (source, logicalCluster = 'main') =>
      ({ tls, sasl: { mechanism: 'oauthbearer', source, extensions: { logicalCluster } } }) as const;

    it('is reached by the flags of `serve`, with one token for all connections', async () => {
      const endpoint = await startTokenEndpoint();
      const [cert, key] = ['cert.pem', 'key.pem'].map((name) => join(dir, name));
      const args = ['--kafka-ca', cert, '--kafka-cert', cert, '--kafka-key', key];
      args.push('--kafka-sasl', 'oauthbearer', '--kafka-username', 'app', '--kafka-oauth-url', endpoint.client.url);
      args.push('--kafka-oauth-scope', 'other kafka', '--kafka-oauth-extension', 'logicalCluster=main');
      const env = { ...SECRETS, SKILLOG_KAFKA_PASSWORD: endpoint.client.secret };
      const { admin } = await createOrg((await cluster(address).start(ALL_ROLES, { args, env })).operator);
      await createSkill(admin, 'echo');
      expect(await until(() => ok(admin.invoke('/echo hi')))).toMatchObject({ prompt: 'echo: hi' });
      expect(endpoint.issued).toBe(1);
    });

    it('outlives its tokens, and recovers from an outage of their endpoint', async () => {
      const endpoint = await startTokenEndpoint(4);
      const warnings: string[] = [];
      const log = await open({ ...withTokens(endpoint.client), logger: { warn: (text) => warnings.push(text) } });
      onTestFinished(() => log.close());
      const seen = collect(log, 'journal');
      // The first token has expired by the time that the fourth is issued.
      while (endpoint.issued < 4) await log.append('journal', 0, records('a'));

      endpoint.isDown = true;
      await until(() => expect(log.endOffset('journal', 0)).rejects.toThrow());
      expect(warnings).toContainEqual(expect.stringMatching(/Cannot renew the token.*503/));
      endpoint.isDown = false;
      await until(() => log.append('journal', 0, records('b')));
      await until(() => expect(seen.values[0]).toContain('b'));
    });

    it('reads a token file anew for each login', async () => {
      const file = join(dir, 'token');
      const replace = (token: string) => writeFileSync(file, `\uFEFF${token}\r\n`);
      replace(tokenFor('kafka'));
      const log = await open(withTokens({ file }));
      onTestFinished(() => log.close());
      // The first append to each topic opens a connection of its own.
      replace(tokenFor('kafka', -60));
      await expect(log.append('model', 0, records('a'))).rejects.toThrow(/refuses the OAuth token/);
      replace(tokenFor('kafka'));
      await log.append('model', 0, records('b'));
      expect(await collect(log, 'model').first(1)).toEqual(['b']);
    });

    it.each([
      [{ secret: 'mistyped' }, 'main', /answered 401 \(invalid_client\).*SKILLOG_KAFKA_PASSWORD/],
      [{ scope: 'mail' }, 'main', /refuses the OAuth token.*insufficient_scope/],
      [{}, 'other', /refuses the OAuth token.*logicalCluster/],
    ])('names what is wrong with %j on the cluster %s, at once and with no secret', async (changes, name, message) => {
      const { client } = await startTokenEndpoint();
      const error = await open(withTokens({ ...client, ...changes }, name)).catch((error) => error);
      expect(error.message).toMatch(message);
      expect(error.message).not.toMatch(/mistyped|eyJ|Gave up/);
    });
  });
});
