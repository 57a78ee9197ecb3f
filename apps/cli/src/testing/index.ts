export { SkillogContainer, StartedSkillogContainer } from './container.js';
export { startSkillog, type TestSkillog, type TestSkillogOptions } from './in-process.js';
