import 'reflect-metadata';
import { type DynamicModule, Inject, Module, type OnModuleInit, Optional } from '@nestjs/common';
import { HttpAdapterHost, NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { Authenticator, OrgLookup } from '#auth';
import {
  answerClientError,
  MAX_BODY_BYTES,
  MAX_HEADER_BYTES,
  parseBodiesAsJson,
  ProblemFilter,
  serveOpenApi,
} from '#http';
import { limitLargeBodies, limitSlowReaders, Timeouts } from '#limits';
import { Logger, Telemetry } from '#telemetry';
import { VERSION } from './config/index.js';
import { HealthController } from './health.controller.js';
import { LoginController } from './login.controller.js';
import { challengeFor, serveResourceMetadata } from './resource-metadata.js';
import { Settings } from './settings.js';

/** A user id of 254 characters, each of three bytes and percent-encoded, must fit. */
const MAX_PATH_SEGMENT_LENGTH = 4096;

/** The root module. It adds the health and login routes, and the limits and metrics of every route. */
@Module({ controllers: [HealthController, LoginController] })
class ServerModule implements OnModuleInit {
  /** `orgs` comes from the first service that exports one. A projector alone has none. */
  constructor(
    private readonly host: HttpAdapterHost,
    private readonly authenticator: Authenticator,
    private readonly telemetry: Telemetry,
    private readonly timeouts: Timeouts,
    @Optional() @Inject(OrgLookup) private readonly orgs?: OrgLookup,
  ) {}

  onModuleInit(): void {
    const fastify = this.host.httpAdapter.getInstance<FastifyInstance>();
    const ownerOf = (request: FastifyRequest) => this.authenticator.ownerOf(request, this.orgs);
    limitLargeBodies(fastify, ownerOf, this.timeouts.largeBodyTurnMs);
    limitSlowReaders(fastify, ownerOf, this.timeouts.stallMs);

    const labels = ['method', 'route', 'status'];
    const requests = this.telemetry.counter('http_requests', 'Requests answered', labels);
    fastify.addHook('onResponse', ({ method, routeOptions }, reply, done) => {
      requests.inc({ method, route: routeOptions.url ?? 'unknown', status: reply.statusCode });
      done();
    });
  }
}

/** Makes one Nest application of all the modules, so that they share a port and common routes. */
export async function createApplication(imports: DynamicModule[], timeouts: Timeouts): Promise<NestFastifyApplication> {
  const adapter = new FastifyAdapter({
    http: { maxHeaderSize: MAX_HEADER_BYTES },
    bodyLimit: MAX_BODY_BYTES,
    requestTimeout: timeouts.requestMs,
    routerOptions: { maxParamLength: MAX_PATH_SEGMENT_LENGTH },
    frameworkErrors: (error: Error, _request: unknown, reply: unknown) => problems.send(error, reply as FastifyReply),
    clientErrorHandler: answerClientError,
    // The log outlives the listener, so a request on an open connection can still be served.
    return503OnClosing: false,
    skipMiddie: true,
  });
  const root = { module: ServerModule, imports };
  const options = { bodyParser: false, logger: false, abortOnError: false } as const;
  // eslint-disable-next-line @typescript-eslint/no-unsafe-class-instance-assignment -- Nest declares its options as a class
  const app = await NestFactory.create<NestFastifyApplication>(root, adapter, options);
  const { oidc } = app.get(Settings);
  const challenge = (request: FastifyRequest) => challengeFor(oidc, request);
  const problems: ProblemFilter = new ProblemFilter(app.get(Logger), timeouts.discardBodyMs, challenge);
  app.useGlobalFilters(problems);
  parseBodiesAsJson(adapter.getInstance());
  if (oidc) serveResourceMetadata(adapter.getInstance(), oidc);
  serveOpenApi(app, VERSION);
  return app;
}
