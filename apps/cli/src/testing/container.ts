import { createRequire } from 'node:module';
import { SkillogClient, type Tier } from '#client';
import { type GivenFlags, variableOf } from '#server/config';
import { createTestOrg, ORG, testEnvironment, WORKSPACE } from './defaults.js';

// The next comment is copied to the declarations, which must compile without the optional package.
// eslint-disable-next-line @typescript-eslint/ban-ts-comment
/** @ts-ignore */
type Testcontainers = typeof import('testcontainers');

const PORT = 7400;

/**
 * Loads the optional package. Without it, the classes below extend one that says what to install,
 * so that importing `skillog/testing` for `startSkillog` still works.
 */
function loadTestcontainers(): Testcontainers {
  try {
    return createRequire(import.meta.url)('testcontainers') as Testcontainers;
  } catch (cause) {
    function Missing() {
      throw new Error('SkillogContainer needs a package: npm install --save-dev testcontainers@11', { cause });
    }
    return { GenericContainer: Missing, AbstractStartedContainer: Missing } as unknown as Testcontainers;
  }
}

const testcontainers = loadTestcontainers();
const Container: Testcontainers['GenericContainer'] = testcontainers.GenericContainer;
const StartedContainer: Testcontainers['AbstractStartedContainer'] = testcontainers.AbstractStartedContainer;

/** Skillog's image as a Testcontainers module. It starts with an empty org and no rate limit. */
export class SkillogContainer extends Container {
  private tier: Tier = 'enterprise';

  /** `image` names a build of Skillog's Dockerfile, as after `docker build -t skillog .`. */
  constructor(image: string) {
    super(image);
    const isReady = testcontainers.Wait.forHttp('/readyz', PORT, { abortOnContainerExit: true });
    this.withExposedPorts(PORT).withWaitStrategy(isReady).withStartupTimeout(120_000);
  }

  /** Default: enterprise, so that no test meets the quota by accident. */
  withTier(tier: Tier): this {
    this.tier = tier;
    return this;
  }

  /** Takes flags of `skillog serve`, as in `{'llm-url': '…'}`. */
  withFlags(flags: GivenFlags): this {
    for (const [name, value] of Object.entries<string | undefined>(flags)) {
      if (value !== undefined) this.withEnvironment({ [variableOf(name)]: value });
    }
    return this;
  }

  /** Uses Kafka in place of the embedded log. `brokers` is the address inside the network. */
  withKafka(brokers: string): this {
    return this.withFlags({ kafka: brokers });
  }

  override async start(): Promise<StartedSkillogContainer> {
    const env = { ...testEnvironment(), ...this.environment };
    this.withEnvironment(env);
    const container = await super.start();
    try {
      const key = await createTestOrg(urlOf(container), env.SKILLOG_OPERATOR_KEY, this.tier);
      return new StartedSkillogContainer(container, key, env.SKILLOG_OPERATOR_KEY);
    } catch (error) {
      await container.stop();
      throw error;
    }
  }
}

type RunningContainer = ConstructorParameters<Testcontainers['AbstractStartedContainer']>[0];

const urlOf = (container: RunningContainer) => `http://${container.getHost()}:${container.getMappedPort(PORT)}`;

export class StartedSkillogContainer extends StartedContainer {
  constructor(
    container: RunningContainer,
    private readonly key: string,
    private readonly operatorKey: string,
  ) {
    super(container);
  }

  /** The address from outside the container. A restart may change its port. */
  getUrl(): string {
    return urlOf(this);
  }

  getOrg(): string {
    return ORG;
  }

  getWorkspace(): string {
    return WORKSPACE;
  }

  /** The key of the org's admin. */
  getKey(): string {
    return this.key;
  }

  getOperatorKey(): string {
    return this.operatorKey;
  }

  /** A client that acts as the org's admin. */
  getClient(): SkillogClient {
    return new SkillogClient({ url: this.getUrl(), key: this.key });
  }
}
