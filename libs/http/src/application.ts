import 'reflect-metadata';
import { type DynamicModule, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyReply } from 'fastify';
import { Sealer } from '#dlp';
import { ReservedSlugs } from '#domain';
import { Journal } from '#log';
import { DtoPipe } from './dto-pipe.js';
import { Authenticator } from './authenticator.js';
import { HealthController, Readiness } from './health.controller.js';
import { MAX_BODY_BYTES, parseBodiesAsJson } from './json-body.js';
import { boundAnswers } from './large-answers.js';
import { boundBodies } from './large-bodies.js';
import { Logger } from './logger.js';
import { serveOpenApi } from './openapi.js';
import { ProblemFilter } from './problems.js';
import { Telemetry } from './telemetry.js';
import { MAX_HEADER_BYTES, refuseUnreadable } from './unreadable.js';

/** What the services of one server share. Each can inject any of these by its class. */
export interface Platform {
  journal: Journal;
  logger: Logger;
  telemetry: Telemetry;
  readiness: Readiness;
  authenticator: Authenticator;
  reserved: ReservedSlugs;
  /** A projector that runs alone has no seal key. */
  sealer: Sealer | undefined;
}

@Module({ controllers: [HealthController] })
class PlatformModule {
  static of(platform: Platform, services: DynamicModule[]): DynamicModule {
    const providers = [
      { provide: Journal, useValue: platform.journal },
      { provide: Logger, useValue: platform.logger },
      { provide: Telemetry, useValue: platform.telemetry },
      { provide: Readiness, useValue: platform.readiness },
      { provide: Authenticator, useValue: platform.authenticator },
      { provide: ReservedSlugs, useValue: platform.reserved },
      { provide: Sealer, useValue: platform.sealer },
    ];
    return { module: PlatformModule, global: true, imports: services, providers, exports: providers };
  }
}

/** A user id of 254 characters, each of three bytes and percent-encoded, must fit. */
const MAX_PATH_SEGMENT_LENGTH = 4096;

const REQUEST_TIMEOUT_MS = 60_000;

/** One Nest application for whichever services this server runs, so that they share a port and its common routes. */
export async function createApplication(
  platform: Platform,
  services: DynamicModule[],
  version: string,
): Promise<NestFastifyApplication> {
  const problems = new ProblemFilter(platform.logger);
  const adapter = new FastifyAdapter({
    http: { maxHeaderSize: MAX_HEADER_BYTES },
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: REQUEST_TIMEOUT_MS,
    routerOptions: { maxParamLength: MAX_PATH_SEGMENT_LENGTH },
    frameworkErrors: (error: Error, _request: unknown, reply: unknown) => problems.send(error, reply as FastifyReply),
    clientErrorHandler: refuseUnreadable,
    // The log outlives the listener, so a request on an open connection can still be served.
    return503OnClosing: false,
    skipMiddie: true,
  });
  const options = { bodyParser: false, logger: false, abortOnError: false } as const;
  // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- Nest declares its options as a class
  const app = await NestFactory.create<NestFastifyApplication>(PlatformModule.of(platform, services), adapter, options);
  app.useGlobalFilters(problems).useGlobalPipes(new DtoPipe());
  parseBodiesAsJson(adapter.getInstance());
  boundBodies(adapter.getInstance(), platform.authenticator);
  boundAnswers(adapter.getInstance(), platform.authenticator);
  serveOpenApi(app, version);

  const requests = platform.telemetry.counter('http_requests', 'Requests answered', ['method', 'route', 'status']);
  adapter.getInstance().addHook('onResponse', (request, reply, done) => {
    requests.inc({ method: request.method, route: request.routeOptions.url ?? 'unknown', status: reply.statusCode });
    done();
  });
  return app;
}
