import { createRequire } from 'node:module';

// The package finds itself by name, from the source and from the build alike.
export const { version: VERSION } = createRequire(import.meta.url)('skillog/package.json') as { version: string };
