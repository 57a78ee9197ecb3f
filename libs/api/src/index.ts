export * from './call.js';
export * from './catalog.js';
export * from './dlp.js';
export {
  DEFAULT_PAGE_SIZE,
  JsonObject,
  OrderedQuery,
  Page,
  PageQuery,
  RULE,
  type Rule,
  SearchQuery,
} from './fields.js';
export * from './file.js';
export * from './history.js';
export * from './login.js';
export * from './names.js';
export * from './org.js';
export * from './refusal.js';
export * from './review.js';
export * from './routes.js';
export * from './skill.js';
export * from './subscription.js';
export * from './tool.js';
export * from './usage.js';
export * from './webhook.js';
