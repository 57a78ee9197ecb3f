export type * from '#api';
export { SkillogClient, type UserClient } from './client.js';
export { type ConnectionFault, SkillogConnectionError, SkillogError } from './errors.js';
export { describeEvent, EVENT_TYPES } from './event-sentences.js';
export { fileEntryOf } from './file-entry.js';
export type { Listing } from './listing.js';
export type * from './options.js';
export { parseCall, type ParsedCall } from './parse-call.js';
export { parseSlash, type SlashCommand } from '#template/slash';
