import { availableParallelism } from 'node:os';
import { join, relative } from 'node:path';
import { defineConfig } from 'vitest/config';

const ROOT = import.meta.dirname;

/**
 * Leads a test's import of a file in apps/ or libs/ to that file's build. Node then loads the
 * server once for each worker, and a server in a test's process finds its worker threads and console.
 */
const fromBuild = {
  name: 'from-build',
  enforce: 'pre',
  async resolveId(id, importer) {
    const found = await this.resolve(id, importer);
    const path = found && relative(ROOT, found.id);
    return /^(apps|libs)\/.*\.ts$/.test(path) ? join(ROOT, 'dist', path.replace(/ts$/, 'js')) : found;
  },
};

const unit = {
  extends: true,
  ssr: { resolve: { conditions: ['source', 'node'] } },
  test: { name: 'unit', include: ['{apps,libs}/**/*.test.ts'], testTimeout: 30_000 },
};

/** A project that tests the build. Its files are in the folder of its name, unless `test` says otherwise. */
const project = (name, test) => ({
  extends: true,
  plugins: [fromBuild],
  test: { name, include: [`test/${name}/**/*.test.ts`], testTimeout: 180_000, hookTimeout: 180_000, ...test },
});

const SLOW = [
  project('console', { globalSetup: 'test/console/setup.ts' }),
  project('outages', { globalSetup: 'test/kafka/setup.ts' }),
  project('limits'),
  project('deployment', { globalSetup: 'test/kafka/setup.ts' }),
  project('docker', { globalSetup: 'test/docker/setup.ts', testTimeout: 900_000 }),
  project('install', { globalSetup: 'test/console/setup.ts', testTimeout: 600_000, hookTimeout: 600_000 }),
  // These run last and one file at a time, because nine processes would starve any test beside them.
  project('faults', { sequence: { groupOrder: 1 }, fileParallelism: false, testTimeout: 600_000 }),
];

const QUICK = [
  unit,
  project('e2e', {
    include: ['test/**/*.test.ts'],
    exclude: ['test/kafka/**', ...SLOW.flatMap(({ test }) => test.include)],
  }),
  project('kafka', { globalSetup: 'test/kafka/setup.ts' }),
];

export default defineConfig(({ mode }) => ({
  test: {
    projects: { quick: QUICK, slow: SLOW }[mode] ?? [...QUICK, ...SLOW],
    // Vitest would leave a core to its main process, which is idle most of the time.
    maxWorkers: availableParallelism(),
    // Files share a worker, and so the packages that it has loaded. The set-up file resets the rest.
    isolate: false,
    setupFiles: ['test/support/setup.ts'],
    server: { deps: { external: [/\/dist\/(apps|libs)\//] } },
    reporters: ['default', './test/support/skip-reporter.ts'],
  },
}));
