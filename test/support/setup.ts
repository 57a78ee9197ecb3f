import fc from 'fast-check';
import { vi } from 'vitest';

// A fixed seed keeps property tests repeatable. Set TEST_SEED to explore other inputs.
fc.configureGlobal({ seed: Number(process.env.TEST_SEED ?? 7400) });

// Another file may have run in this process. This one gets real timers, the real environment, and
// new copies of all modules but packages and the build, so that their top-level hooks apply to it.
vi.useRealTimers();
vi.unstubAllEnvs();
vi.unstubAllGlobals();
vi.resetModules();
