import { lookup } from 'node:dns/promises';
import type { AddressInfo } from 'node:net';
import type { DynamicModule, INestApplicationContext } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { Timeouts } from '#limits';
import { DiskFull, isLackOfSpace } from '#log';
import { ProjectionRunner } from '#projection';
import { type Role, ROLES } from '#telemetry';
import { createApplication } from './application.js';
import { describe, messageOf } from './config/index.js';
import { Drain } from './drain.js';
import { Lifecycle } from './lifecycle.js';
import { Output, PlatformModule } from './platform.module.js';
import { Secrets } from './secrets.js';
import { type Settings, urlOf } from './settings.js';

/** What an app exports so that a server can run it. */
export interface Service {
  role: Role;
  module(settings: Settings): DynamicModule;
  /**
   * Start-up work that needs the whole journal. It runs after the server has caught up and before
   * it is ready. Nest has no hook for that moment.
   */
  prepare?(app: INestApplicationContext): Promise<void>;
  /** The lines that the service adds to the server's greeting. */
  greet?(app: INestApplicationContext, url: string): string[];
}

/** For tests. A server otherwise has the default time-outs, and writes to the process's streams. */
export interface ServerOptions {
  timeouts?: Partial<Timeouts>;
  output?: Pick<Output, 'stdout' | 'stderr'>;
}

interface Started {
  url: string;
  /** What to print for the operator. It holds no key, since it often ends up in a log. */
  greeting: string;
}

/** Runs the services that the settings name, on one port. A process can hold several servers. */
export class Server {
  private readonly lifecycle = new Lifecycle();
  /** Rejects when the server cannot go on, during its start or after. It should then be closed. */
  readonly failure = this.lifecycle.failure;
  private readonly services: Service[];
  private readonly timeouts: Timeouts;
  private readonly output: Output;
  private app: INestApplicationContext | undefined;
  private drain: Drain | undefined;
  private closed: Promise<void> | undefined;

  constructor(
    private readonly settings: Settings,
    services: readonly Service[],
    { timeouts, output = process }: ServerOptions = {},
  ) {
    this.services = ROLES.filter((role) => settings.roles.includes(role)).map((role) => {
      const service = services.find((each) => each.role === role);
      if (service) return service;
      throw new Error(`${describe('role')}: this program cannot run the role ${role}. Use \`skillog serve\`.`);
    });
    this.timeouts = new Timeouts(timeouts);
    this.output = new Output(output.stdout, output.stderr);
  }

  /** Resolves once the server has caught up and is listening. Close it even if this rejects. */
  async start(): Promise<Started> {
    try {
      return await Promise.race([this.boot(), this.failure]);
    } catch (error) {
      if (!isLackOfSpace(error)) throw error;
      const reason = error instanceof DiskFull ? '' : ` (${error.message})`;
      const detail = `The disk of ${this.settings.dataDir} is full or takes no writes${reason}.`;
      throw new Error(`${describe('data')}: ${detail} Free some space.`, { cause: error });
    }
  }

  /** Finishes the requests under way, stops the services, and releases the log and the folder. */
  close(): Promise<void> {
    return (this.closed ??= this.shutDown());
  }

  private async shutDown(): Promise<void> {
    this.lifecycle.stop();
    // The listener closes before the log's readers, because a write under way must be read back.
    await this.drain?.close();
    try {
      await this.app?.get(ProjectionRunner).close();
    } finally {
      await this.app?.close();
      await this.lifecycle.releaseAll();
    }
  }

  private async boot(): Promise<Started> {
    const { settings, services, lifecycle, timeouts } = this;
    const platform = PlatformModule.of(settings, lifecycle, timeouts, this.output);
    const modules = services.map((service) => service.module(settings));
    const app = await createApplication([platform, ...modules], timeouts);
    await this.unlessClosed(() => app.close());
    this.app = app;
    const fastify = app.get(HttpAdapterHost).httpAdapter.getInstance<FastifyInstance>();
    const drain = new Drain(fastify, timeouts);
    const runner = app.get(ProjectionRunner);
    app.connectMicroservice({ strategy: runner });
    await app.init();
    await app.startAllMicroservices();
    await this.unlessClosed();

    // In a cluster, probes need an answer during a long replay. On a laptop, an open port should
    // mean that the server is ready.
    const earlyUrl = settings.kafka && (await this.listen(fastify, drain));
    await runner.whenReady();
    for (const service of services) await service.prepare?.(app);
    lifecycle.isStarted = true;
    const url = earlyUrl ?? (await this.listen(fastify, drain));
    app.get(Secrets).save(url);
    return { url, greeting: this.greeting(app, url) };
  }

  private async listen(fastify: FastifyInstance, drain: Drain): Promise<string> {
    const { host, port } = this.settings;
    try {
      // Given a name with two addresses, Fastify would open a second server that is never drained.
      await fastify.listen({ host: (await lookup(host)).address, port });
    } catch (error) {
      const advice = `Choose another ${describe('port')} or ${describe('host')}.`;
      throw new Error(`Cannot listen on ${host}, port ${port}: ${messageOf(error)}. ${advice}`, { cause: error });
    }
    await this.unlessClosed(() => drain.close());
    this.drain = drain;
    return urlOf(host, (fastify.server.address() as AddressInfo).port);
  }

  /** Ends a start that `close` has overtaken. `undo` closes what `close` could not know about. */
  private async unlessClosed(undo?: () => Promise<void>): Promise<void> {
    if (this.closed) await undo?.();
    this.lifecycle.stopping.throwIfAborted();
  }

  private greeting(app: INestApplicationContext, url: string): string {
    const { kafka, roles, dataDir } = this.settings;
    const store = kafka ? `Kafka at ${kafka.brokers.join(',')}` : `data in ${dataDir}`;
    const lines = [
      `Skillog is ready at ${url} (${roles.join(', ')}; ${store})`,
      `API reference: ${url}/docs`,
      ...this.services.flatMap((service) => service.greet?.(app, url) ?? []),
    ];
    return `${lines.join('\n')}\n`;
  }
}
