import type { Transport } from '../transport.js';

/** One group of routes. To add another, extend this and give it a field in `SkillogClient`. */
export abstract class Area {
  constructor(protected readonly transport: Transport) {}
}
