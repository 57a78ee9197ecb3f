export { ByteSemaphore } from './byte-semaphore.js';
export { limitLargeBodies } from './large-bodies.js';
export { RateLimit } from './rate-limit.js';
export { cutOffIfStalled, limitSlowReaders } from './slow-readers.js';
export { StreamLimit } from './stream-limit.js';
export { Timeouts } from './timeouts.js';
