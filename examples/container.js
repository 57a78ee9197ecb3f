// @ts-check
import { randomBytes } from 'node:crypto';
import { GenericContainer, Wait } from 'testcontainers';

export const PORT = 7400;
export const READY_PATH = '/readyz';

/** @param {string} key becomes the key of the admin of the org `default` */
export const environmentFor = (key) => ({
  SKILLOG_ADMIN_KEY: key,
  SKILLOG_TIER: 'enterprise',
  SKILLOG_RATE_LIMIT: '0',
});

/** @param {string} image as built by `docker build -t skillog .` */
export async function startSkillogContainer(image = 'skillog') {
  const key = randomBytes(24).toString('hex');
  const container = await new GenericContainer(image)
    .withEnvironment(environmentFor(key))
    .withExposedPorts(PORT)
    .withWaitStrategy(Wait.forHttp(READY_PATH, PORT))
    .start();
  return { url: `http://${container.getHost()}:${container.getMappedPort(PORT)}`, key, stop: () => container.stop() };
}
