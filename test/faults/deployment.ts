import { mkdirSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { endOffsets, openKafkaLog, scan, type Topic } from '#log';
import { derivedFiles, HARMS, startOf } from '../support/checkpoints.js';
import { LOOPBACK_HOOKS } from '../support/receiver.js';
import { type RunningServer, startServer, tempDir } from '../support/server.js';
import { startBrokers } from './brokers.js';
import type { Topics } from './recording.js';
import { type Fault, randomOf, type Role, ROLES } from './schedule.js';

const TOPIC_PREFIX = 'faults';
export const PARTITIONS = 3;

/** A service that gets no write, as during a stall, has no checkpoint to write either. */
const CHECKPOINT_WAIT_MS = 5000;

/** One instance of a role, with one URL and one data folder through all its restarts. */
class Service {
  url: string;
  server: RunningServer;
  /** What each of its processes said that ended unasked, or did not end cleanly when asked. */
  readonly crashes: string[] = [];

  /** For each restart, whether it used all of its checkpoints. */
  readonly restarts: ('resumed' | 'replayed')[] = [];
  private readonly data = join(tempDir(), 'data');

  constructor(private readonly args: string[]) {
    mkdirSync(this.data);
  }

  async start() {
    const isRestart = this.server !== undefined;
    const server = (this.server = await startServer({ args: [...this.args, '--data', this.data], ownProcess: true }));
    if (isRestart) this.restarts.push((await startOf(server)).replayed.length > 0 ? 'replayed' : 'resumed');
    void server.exited.then((code) => {
      const isAsAsked = server.child.signalCode === 'SIGKILL' || (server.child.killed && code === 0);
      if (!isAsAsked) this.crashes.push(`${this.args.join(' ')} ended with ${code}: ${server.output.stderr}`);
    });
  }

  /** Resolves as soon as the service begins to write a checkpoint, or commits its index of history. */
  async untilSaving() {
    const watcher = watch(this.data);
    const saving = new Promise((resolve) =>
      watcher.on('change', (_, name) => /\.new$|\.db$/.test(String(name)) && resolve(name)),
    );
    await Promise.race([saving, sleep(CHECKPOINT_WAIT_MS)]);
    watcher.close();
  }

  /** Harms the first of the files, and each of the others with an even chance. */
  damage(random: () => number) {
    const [harms, files] = [Object.values(HARMS), derivedFiles(this.data).sort(() => random() - 0.5)];
    for (const name of files.filter((_, i) => i === 0 || random() < 0.5)) {
      harms[Math.floor(random() * harms.length)](join(this.data, name), random());
    }
  }

  stop = (signal: NodeJS.Signals) => this.server.stop(signal);
  pause = () => this.server.child.kill('SIGSTOP');
  resume = () => this.server.child.kill('SIGCONT');
}

/** Three brokers and two instances of each role. The brokers end with the test, and the services with its file. */
export async function deploy() {
  const { network, ...brokers } = await startBrokers();

  const flags = ['--kafka', brokers.addresses.join(), '--topic-prefix', TOPIC_PREFIX, '--rate-limit', '0'];
  const pairOf = (role: Role) => [0, 1].map(() => new Service([...flags, ...LOOPBACK_HOOKS, '--role', role]));
  const services = Object.fromEntries(ROLES.map((role) => [role, pairOf(role)])) as Record<Role, Service[]>;
  const everyService = Object.values(services).flat();
  await Promise.all(
    everyService.map(async (service) => {
      await service.start();
      service.url = `http://${await network.relay(() => Number(new URL(service.server.url).port))}`;
    }),
  );

  /** Resolves when the target has recovered. */
  async function inflict(fault: Fault) {
    if (fault.action === 'cut') return network.cut(fault.target);
    if (fault.action === 'stall') {
      const heal = network.refuse('model send');
      await sleep(fault.holdMs);
      return heal();
    }
    const victim = (fault.target === 'broker' ? brokers.nodes : services[fault.target])[fault.instance];
    if (fault.action === 'isolate') {
      const heal = network.isolate(fault.instance + 1);
      await sleep(fault.holdMs);
      heal();
    } else if (fault.action === 'pause') {
      victim.pause();
      await sleep(fault.holdMs);
      victim.resume();
    } else {
      if (fault.action === 'interrupt') await victim.untilSaving();
      await victim.stop(fault.action === 'restart' ? 'SIGTERM' : 'SIGKILL');
      if (fault.action === 'damage') victim.damage(randomOf(fault.atMs));
      await sleep(fault.holdMs);
      await victim.start();
    }
    if (fault.target === 'broker') await brokers.untilWhole();
  }

  async function readTopics(): Promise<Topics> {
    const options = { brokers: brokers.addresses, topicPrefix: TOPIC_PREFIX, partitions: PARTITIONS };
    const log = await openKafkaLog({ ...options, logger: { warn() {} } });
    async function read(topic: Topic) {
      const ends = await endOffsets(log, topic);
      const partitions = ends.map((): string[] => []);
      await scan(log, topic, ends, (partition, value) => partitions[partition].push(value));
      return partitions;
    }
    try {
      return { journal: await read('journal'), model: await read('model'), events: await read('events') };
    } finally {
      await log.close();
    }
  }

  const urlsOf = (role: Role) => services[role].map(({ url }) => url);
  const ofAll = (list: 'crashes' | 'restarts') => () => everyService.flatMap((service) => service[list]);
  return { inflict, readTopics, urlsOf, crashes: ofAll('crashes'), restarts: ofAll('restarts') };
}
