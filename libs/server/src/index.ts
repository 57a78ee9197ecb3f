export { Flusher } from './flusher.js';
export { Lifecycle } from './lifecycle.js';
export { DataFolder, Output } from './platform.module.js';
export { runRole, runServer } from './run.js';
export { Secrets } from './secrets.js';
export { Server, type ServerOptions, type Service } from './server.js';
export { type LlmSettings, readSettings, type RecognizerSettings, Settings, urlUnder } from './settings.js';
