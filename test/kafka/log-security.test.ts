import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { openKafkaLog, type KafkaOptions } from '#log';
import { auditExport, recordsByOrg } from '../support/backups.js';
import { cliOf } from '../support/cli.js';
import { ok } from '../support/http.js';
import { collect, records, until } from '../support/log-contract.js';
import { createOrg, createSkill } from '../support/org.js';
import { refusalToStart, SECRETS } from '../support/server.js';
import { describeOwnBroker, freshPrefix } from './broker.js';
import { ALL_ROLES, cluster } from './cluster.js';
import { freePort, LocalBroker } from './local-broker.js';

const MECHANISMS = ['plain', 'scram-sha-256', 'scram-sha-512'] as const;
const SECURITY = 'org.apache.kafka.common.security';

describeOwnBroker('Kafka over TLS and SASL', () => {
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
      'sasl.enabled.mechanisms': MECHANISMS.join().toUpperCase(),
      'listener.name.sasl_ssl.plain.sasl.jaas.config': `${SECURITY}.plain.PlainLoginModule required user_app="right";`,
      'listener.name.sasl_ssl.scram-sha-256.sasl.jaas.config': `${SECURITY}.scram.ScramLoginModule required;`,
      'listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config': `${SECURITY}.scram.ScramLoginModule required;`,
    });
    await broker.start(
      ['SCRAM-SHA-256', 'SCRAM-SHA-512'].map((kind) => `--add-scram=${kind}=[name=app,password=right]`),
    );
  });
  afterAll(async () => {
    await broker.remove();
    rmSync(dir, { recursive: true });
  });

  const open = (security: Pick<KafkaOptions, 'tls' | 'sasl'>) =>
    openKafkaLog({ brokers: [address], topicPrefix: freshPrefix(), partitions: 1, logger: { warn() {} }, ...security });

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
    await Promise.all([
      expect(open({ tls: true, sasl })).rejects.toThrow(/self.signed certificate/),
      expect(open({ sasl })).rejects.toThrow(/TLS/),
      expect(open({ tls })).rejects.toThrow(/SASL/),
    ]);
  });
});
