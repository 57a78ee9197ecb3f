export { Barrier } from './barrier.js';
export { commitsOf, JournalState, type StateEntry } from './journal-state.js';
export type { Projection } from './projection.js';
export { projectionControllers, ProjectionRunner } from './runner.js';
