export { answerClientError, MAX_HEADER_BYTES } from './client-errors.js';
export { checked, DtoPipe } from './dto-pipe.js';
export * as kinds from './fields.js';
export { Optional, Required } from './fields.js';
export { bearerOf, idempotencyKeyOf, ifExistsOf, ifMatchOf, minSeqOf, onBehalfOf } from './headers.js';
export { MAX_BODY_BYTES, parseBodiesAsJson, rawBodyOf } from './json-body.js';
export {
  Answers,
  AnswersText,
  AnswersAsJsonRpc,
  AnswersAsOpenAi,
  AnswersOrStreams,
  asSchema,
  AcceptsHeader,
  NeedsKey,
  serveOpenApi,
} from './openapi.js';
export { decodeCursor, encodeCursor, LimitQuery, limitOf, PAGE_BYTES, pageOf, PageQuery } from './paging.js';
export { type OpenAiError, ProblemFilter, problemOf } from './problems.js';
export { asksForEvents, closeSignalOf, lastEventIdOf, onResponseClosed, prepareStream } from './streams.js';
