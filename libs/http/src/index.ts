export { createApplication, type Platform } from './application.js';
export { checked } from './dto-pipe.js';
export * as kinds from './fields.js';
export { Optional, Required } from './fields.js';
export { Authenticator, readmit, seqNotReached } from './authenticator.js';
export { idempotencyKeyOf, ifExistsOf, ifMatchOf, minSeqOf } from './headers.js';
export { Readiness } from './health.controller.js';
export { rawBodyOf } from './json-body.js';
export { createLogger, LOG_LEVELS, Logger, type LogLevel } from './logger.js';
export { asksForEvents, HEARTBEAT_MS, lastEventIdOf, OpenStreams, prepareStream } from './open-streams.js';
export type { OpenAiError } from './openai-errors.js';
export {
  Answers,
  AnswersText,
  AnswersAsJsonRpc,
  AnswersAsOpenAi,
  AnswersOrStreams,
  asSchema,
  AcceptsHeader,
  NeedsKey,
} from './openapi.js';
export { decodeCursor, encodeCursor, LimitQuery, limitOf, PAGE_BYTES, pageOf, PageQuery } from './paging.js';
export { problemOf } from './problems.js';
export { cutOffIfStalled } from './stall.js';
export { type Role, ROLES, Telemetry } from './telemetry.js';
export { type Issuer, type OidcSettings, Tokens } from './tokens.js';
export { endOf } from './when-over.js';
