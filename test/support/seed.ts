import fc from 'fast-check';

// A fixed seed keeps property tests repeatable. Set TEST_SEED to explore other inputs.
fc.configureGlobal({ seed: Number(process.env.TEST_SEED ?? 7400) });
