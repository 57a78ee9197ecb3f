import 'reflect-metadata';
import { Controller, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { EventPattern, type MicroserviceOptions, Payload, Transport } from '@nestjs/microservices';

const brokers = (process.env.SKILLOG_KAFKA ?? 'localhost:9092').split(',');
const topic = `${process.env.SKILLOG_TOPIC_PREFIX ?? 'skillog'}.events`;

/** The fields of Skillog's CloudEvents that this consumer reads. */
interface SkillogEvent {
  source: string;
  org: string;
  seq: number;
  type: string;
  actor: string;
  data: { slug?: string; version?: number };
}

@Controller()
class EventsController {
  /** A consumer with lasting effects stores this with them, in one transaction. */
  private readonly lastSeq = new Map<string, number>();

  @EventPattern<string>(topic)
  onEvent(@Payload() { source, org, seq, type, actor, data }: SkillogEvent): void {
    // An org's events arrive in order, and at least once. `source` changes when a backup is loaded.
    const stream = `${source} ${org}`;
    if (seq <= (this.lastSeq.get(stream) ?? 0)) return;

    if (['SkillCreated', 'SkillPatched', 'SkillTombstoned'].includes(type)) {
      console.log(JSON.stringify({ org, seq, type, actor, slug: data.slug, version: data.version }));
    }
    // Last, so that an event whose handling throws is not taken for a duplicate when it comes again.
    this.lastSeq.set(stream, seq);
  }
}

@Module({ controllers: [EventsController] })
class ConsumerModule {}

const app = await NestFactory.createMicroservice<MicroserviceOptions>(ConsumerModule, {
  transport: Transport.KAFKA,
  logger: ['error'],
  options: {
    client: { brokers },
    // Skillog creates the topic, with the partitions and limits that it needs.
    consumer: { groupId: `${topic}.example`, allowAutoTopicCreation: false },
    subscribe: { fromBeginning: true },
  },
});
app.enableShutdownHooks();
await app.listen();
