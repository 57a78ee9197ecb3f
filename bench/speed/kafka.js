import { EventEmitter, once } from 'node:events';
import { connect } from 'node:net';
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import kafkajs from 'kafkajs';
import { freePort, newFolder, pathOf, start } from '../processes.js';
import { check } from './load.js';
import { templateOf } from './workload.js';

/** One broker with the settings of `scripts/kafka.sh`: `{address, pid}`. */
export async function startKafka() {
  const port = await freePort();
  // Until the script has said so, the listener may be its own test of the port.
  const isUp = (output) => output.includes('Starting Kafka') && isListening(port);
  const { pid } = await start(pathOf('scripts/kafka.sh'), [String(port)], isUp, { SKILLOG_KAFKA_DATA: newFolder() });
  return { address: `127.0.0.1:${port}`, pid };
}

function isListening(port) {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}

/**
 * Gives `work` a function that sends one record, and resolves to the milliseconds until a consumer
 * had it.
 */
export async function withBareTrip({ address }, work) {
  const kafka = new kafkajs.Kafka({ brokers: [address], logLevel: kafkajs.logLevel.NOTHING, retry: { retries: 10 } });
  const topic = `trip-${randomUUID()}`;
  const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  const consumer = kafka.consumer({ groupId: topic, maxWaitTimeInMs: 500 });
  const admin = kafka.admin();
  const arrivals = new EventEmitter();
  try {
    await Promise.all([producer.connect(), consumer.connect(), admin.connect()]);
    await admin.createTopics({ topics: [{ topic }], waitForLeaders: false });
    // For a moment the broker denies a topic that it has just made.
    while (!(await admin.listTopics()).includes(topic)) await sleep(50);
    await consumer.subscribe({ topic, fromBeginning: true });
    const eachMessage = async ({ message }) => void arrivals.emit('record', message.value, performance.now());
    await consumer.run({ autoCommit: false, eachMessage });
    return await work(async () => {
      const value = templateOf(randomUUID());
      const sentAt = performance.now();
      const sending = producer.send({ topic, acks: -1, messages: [{ value }] });
      const [[arrived, arrivedAt]] = await Promise.all([once(arrivals, 'record'), sending]);
      check(String(arrived) === value, String(arrived));
      return arrivedAt - sentAt;
    });
  } finally {
    await Promise.all([producer.disconnect(), consumer.disconnect(), admin.disconnect()]);
  }
}
