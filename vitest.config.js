import { readFileSync } from 'node:fs';
import { defineConfig } from 'vitest/config';

/** Vite would warn of each source that this package's source maps name and lack. */
const withoutSourceMaps = {
  name: 'without-source-maps',
  load: (id) => (id.includes('/@modelcontextprotocol/sdk/') ? readFileSync(id, 'utf8') : null),
};

export default defineConfig({
  plugins: [withoutSourceMaps],
  ssr: { resolve: { conditions: ['source', 'node'] } },
  test: {
    projects: [
      { extends: true, test: { name: 'unit', include: ['{apps,libs}/**/*.test.ts'], testTimeout: 30_000 } },
      {
        extends: true,
        test: {
          name: 'e2e',
          include: ['test/**/*.test.ts'],
          exclude: ['test/{console,kafka,faults,install}/**'],
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        extends: true,
        test: {
          name: 'console',
          include: ['test/console/**/*.test.ts'],
          globalSetup: 'test/console/setup.ts',
          testTimeout: 240_000,
          hookTimeout: 120_000,
        },
      },
      {
        extends: true,
        test: {
          name: 'kafka',
          include: ['test/kafka/**/*.test.ts'],
          globalSetup: 'test/kafka/setup.ts',
          testTimeout: 180_000,
          hookTimeout: 180_000,
        },
      },
      {
        extends: true,
        test: {
          name: 'faults',
          include: ['test/faults/*.test.ts'],
          // After the others and one file at a time, since nine processes would starve whatever ran beside them.
          sequence: { groupOrder: 1 },
          fileParallelism: false,
          testTimeout: 600_000,
          hookTimeout: 180_000,
        },
      },
    ],
    // eventsource-parser answers the condition `source` with TypeScript, which Node cannot load for the MCP clients.
    server: { deps: { inline: [/@modelcontextprotocol\/(client|sdk)/, /eventsource/] } },
    setupFiles: ['test/support/seed.ts'],
  },
});
