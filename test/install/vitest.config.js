import { defineConfig } from 'vitest/config';

// Apart from `npm test`, because these install and build several times, and need the npm registry.
export default defineConfig({
  test: { name: 'install', include: ['test/install/**/*.test.ts'], testTimeout: 600_000, hookTimeout: 600_000 },
});
