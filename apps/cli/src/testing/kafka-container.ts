const IMAGE = 'confluentinc/cp-kafka:8.1.0';

/** The port of the image's listener for clients outside the container. */
const CLIENT_PORT = 9093;

export interface KafkaContainer {
  address: string;
  stop: () => Promise<unknown>;
}

export async function startKafkaContainer(settings: Record<string, string> = {}): Promise<KafkaContainer> {
  const { KafkaContainer } = await import('@testcontainers/kafka').catch((cause: unknown) => {
    throw new Error('A Kafka container needs a package: npm install --save-dev @testcontainers/kafka@11', { cause });
  });
  const container = await new KafkaContainer(IMAGE).withEnvironment(settings).start();
  return { address: `${container.getHost()}:${container.getMappedPort(CLIENT_PORT)}`, stop: () => container.stop() };
}
