import { applyDecorators, HttpCode, type INestApplication } from '@nestjs/common';
import {
  ApiBearerAuth,
  ApiHeader,
  ApiOperation,
  ApiResponse,
  type ApiResponseOptions,
  DocumentBuilder,
  type SchemaObject,
  SwaggerModule,
} from '@nestjs/swagger';
import { type TSchema, Type } from '@sinclair/typebox';
import { JsonObject, Problem } from '#api';
import { OpenAiFailure } from './problems.js';

const PROBLEM = { 'application/problem+json': { schema: { $ref: '#/components/schemas/Problem' } } };
const TEXT = { schema: { type: 'string' } };

/** TypeBox schemas are JSON Schema already, under another type. */
export const asSchema = (schema: TSchema): SchemaObject => schema;

/** Sets a route's status on success, and documents its answer. */
export function Answers(status: number, schema: TSchema | null, summary: string): MethodDecorator {
  return documented(summary, { status, description: 'Success', ...(schema && { schema: asSchema(schema) }) });
}

/** The same for a route that can also answer with server-sent events. */
export function AnswersOrStreams(schema: TSchema, summary: string): MethodDecorator {
  const content = { 'application/json': { schema: asSchema(schema) }, 'text/event-stream': TEXT };
  return documented(summary, { status: 200, description: 'Success', content });
}

/** The same for MCP, where a malformed message is refused in JSON-RPC's shape and a notification gets no answer. */
export function AnswersAsJsonRpc(summary: string): MethodDecorator {
  const content = { ...PROBLEM, 'application/json': { schema: asSchema(JsonObject) } };
  return applyDecorators(
    AnswersOrStreams(Type.Union([JsonObject, Type.Array(JsonObject)]), summary),
    ApiResponse({ status: 202, description: 'A notification was taken' }),
    ApiResponse({ status: '4XX', description: 'A refusal, or a JSON-RPC error', content }),
  );
}

/** The same for an answer that is not JSON. */
export function AnswersText(type: string, summary: string): MethodDecorator {
  return documented(summary, { status: 200, description: 'Success', content: { [type]: TEXT } });
}

function documented(summary: string, success: ApiResponseOptions & { status: number }): MethodDecorator {
  return applyDecorators(
    HttpCode(success.status),
    ApiOperation({ summary }),
    ApiResponse(success),
    ApiResponse({ status: 'default', description: 'A refusal', content: PROBLEM }),
  );
}

/** The same for a route whose answers, refusals included, have OpenAI's shapes. */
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
