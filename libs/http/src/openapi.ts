import type { Readable } from 'node:stream';
import {
  applyDecorators,
  HttpCode,
  type INestApplication,
  RequestMapping,
  RequestMethod,
  UseInterceptors,
  UsePipes,
} from '@nestjs/common';
import { RouteConfig } from '@nestjs/platform-fastify';
import {
  ApiBearerAuth,
  ApiBody,
  ApiHeader,
  ApiOperation,
  ApiParam,
  ApiQuery,
  ApiResponse,
  DocumentBuilder,
  type SchemaObject,
  SwaggerModule,
} from '@nestjs/swagger';
import { KindGuard, type TSchema, Type } from '@sinclair/typebox';
import { JsonObject, type PartOf, Problem, type RouteDefinition, type RouteName, ROUTES } from '#api';
import { FormReader } from './file-body.js';
import { OpenAiFailure } from './problems.js';
import { RequestPipe } from './validation.js';

const PROBLEM = { 'application/problem+json': { schema: { $ref: '#/components/schemas/Problem' } } };

/** TypeBox schemas are JSON Schema already, under another type. */
export const asSchema = (schema: TSchema): SchemaObject => schema;

/** A handler of the route `Name`. It may also return a stream or text, or send the answer itself. */
type Handler<Name extends RouteName, Answer = PartOf<Name, 'answer'>> = (
  ...args: never[]
) => [Answer] extends [undefined]
  ? unknown
  : Answer | Readable | Promise<Answer | Readable | string | undefined> | Promise<void>;

/**
 * Makes a method the handler of one of `ROUTES`, which says how its `@Body()`, `@Query()` and
 * `@Param(name)` are checked and how /docs describes it.
 */
export function Route<Name extends RouteName>(name: Name) {
  const route: RouteDefinition = ROUTES[name];
  const { params = {}, query, body, takesFiles } = route;
  const [method, path] = name.split(' ') as [keyof typeof RequestMethod, string];
  const inPath = (path.match(/(?<=[:*])\w+/g) ?? []).map((param) =>
    ApiParam({ name: param, schema: asSchema(params[param] ?? Type.String()) }),
  );
  const inQuery = Object.entries(query?.properties ?? {}).map(([field, schema]) => {
    const { description, ...rest } = asSchema(schema);
    return ApiQuery({ name: field, description, required: !KindGuard.IsOptional(schema), schema: rest });
  });
  const decorate = applyDecorators(
    // Fastify's wildcard has no name, so a handler finds a last `*path` under `*` in `@Param()`.
    RequestMapping({ method: RequestMethod[method], path: path.replace(/\*path$/, '*') }),
    UsePipes(new RequestPipe(route)),
    Documented(route),
    ...inPath,
    ...inQuery,
    ...(body ? [ApiBody({ schema: asSchema(body) })] : []),
    ...(takesFiles ? [RouteConfig({ takesFiles }), UseInterceptors(new FormReader())] : []),
  );
  return <H extends Handler<Name>>(target: object, key: string, handler: TypedPropertyDescriptor<H>): void => {
    decorate(target, key, handler);
  };
}

/** Sets a route's status on success, and describes its answer. `@Route` includes it. */
export function Documented({ summary, answer, produces, status }: RouteDefinition): MethodDecorator {
  const content = {
    ...(answer && { 'application/json': { schema: asSchema(answer) } }),
    ...(produces && { [produces]: { schema: { type: 'string' } } }),
  };
  const success = (answer ?? produces) ? { status: status ?? 200, content } : { status: 204 };
  return applyDecorators(
    HttpCode(success.status),
    ApiOperation({ summary }),
    ApiResponse({ description: 'Success', ...success }),
    ApiResponse({ status: 'default', description: 'A refusal', content: PROBLEM }),
  );
}

/** Describes MCP's further answers: none to a notification, and JSON-RPC's to a bad message. */
export function AnswersAsJsonRpc(): MethodDecorator {
  const content = { ...PROBLEM, 'application/json': { schema: asSchema(JsonObject) } };
  return applyDecorators(
    ApiResponse({ status: 202, description: 'A notification was taken' }),
    ApiResponse({ status: '4XX', description: 'A refusal, or a JSON-RPC error', content }),
  );
}

/** Describes a route whose answers, refusals included, have OpenAI's shapes. */
export function AnswersAsOpenAi(summary: string): MethodDecorator {
  return applyDecorators(
    HttpCode(200),
    ApiOperation({ summary }),
    ApiResponse({ status: 200, description: "As in OpenAI's API", schema: asSchema(JsonObject) }),
    ApiResponse({ status: 'default', description: 'A refusal or a failure', schema: asSchema(OpenAiFailure) }),
  );
}

const HEADERS = {
  'Idempotency-Key': 'Makes a retry safe: the same key and request give the first result',
  'If-Match': 'The ETag of the version that the change is meant for, or * to change only what exists',
  'If-None-Match': '* to create only, and never replace',
  'Last-Event-ID': 'For a stream: the id of the last message received',
  'On-Behalf-Of': 'With a service key: the user that it acts for',
  'Skillog-Min-Seq': 'The Skillog-Seq of a write that the answer must reflect',
};

/** Documents optional request headers. */
export function AcceptsHeader(...names: (keyof typeof HEADERS)[]): MethodDecorator & ClassDecorator {
  return applyDecorators(...names.map((name) => ApiHeader({ name, description: HEADERS[name], required: false })));
}

export const NeedsKey = (): MethodDecorator & ClassDecorator => ApiBearerAuth();

/** Serves /openapi.json and /docs. The document is built when it is first asked for. */
export function serveOpenApi(app: INestApplication, version: string): void {
  const build = () => {
    const head = new DocumentBuilder().setOpenAPIVersion('3.1.0').setTitle('Skillog').setVersion(version);
    const document = SwaggerModule.createDocument(app, head.addBearerAuth({ type: 'http', scheme: 'bearer' }).build());
    const schemas = { ...document.components?.schemas, Problem: asSchema(Problem) };
    return { ...document, components: { ...document.components, schemas } };
  };
  SwaggerModule.setup('docs', app, build, {
    jsonDocumentUrl: 'openapi.json',
    raw: ['json'],
    customSiteTitle: 'Skillog API',
    // By default the page sends the document's address to a public validator.
    swaggerOptions: { validatorUrl: null },
  });
}
