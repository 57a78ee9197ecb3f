export { Counter } from './counter.js';
export { type Tally } from './tally.js';
export { Totals } from './totals.js';
