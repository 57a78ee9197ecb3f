export { answerClientError, MAX_HEADER_BYTES } from './client-errors.js';
export { bearerOf, idempotencyKeyOf, ifExistsOf, ifMatchOf, minSeqOf, onBehalfOf } from './headers.js';
export { MAX_BODY_BYTES, parseBodiesAsJson, rawBodyOf } from './json-body.js';
export {
  AnswersAsJsonRpc,
  AnswersAsOpenAi,
  asSchema,
  AcceptsHeader,
  Documented,
  NeedsKey,
  Route,
  serveOpenApi,
} from './openapi.js';
export { originOf } from './origin.js';
export {
  type Bounds,
  decodeCursor,
  encodeCursor,
  limitOf,
  matching,
  PAGE_BYTES,
  pageOf,
  searchedPageOf,
  takePage,
} from './paging.js';
export { type OpenAiError, ProblemFilter, problemOf } from './problems.js';
export { asksForEvents, closeSignalOf, lastEventIdOf, onResponseClosed, prepareStream } from './streams.js';
export { checked } from './validation.js';
export { isForm, MAX_FORM_BYTES, sentFilesOf } from './file-body.js';
export { sendDownload } from './download.js';
