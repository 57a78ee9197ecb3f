import fc from 'fast-check';
import { afterAll, vi } from 'vitest';

// A fixed seed keeps property tests repeatable. Set TEST_SEED to explore other inputs.
fc.configureGlobal({ seed: Number(process.env.TEST_SEED ?? 7400) });

// The next file runs in the same process. It gets real timers, the real environment, and new copies
// of all modules but packages and the build, so that a module's top-level hooks apply to it too.
afterAll(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
  vi.unstubAllGlobals();
  vi.resetModules();
});
