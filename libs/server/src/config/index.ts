// Commands that run no server import this folder as #server/config, so it must not load Nest.
import { createRequire } from 'node:module';
import { dirname } from 'node:path';

export * from './credentials.js';
export * from './flags.js';
export * from './setting-source.js';

// The package finds itself by name, from the source and from the build alike.
const require = createRequire(import.meta.url);
export const PACKAGE_ROOT = dirname(require.resolve('skillog/package.json'));
export const { version: VERSION } = require('skillog/package.json') as { version: string };
