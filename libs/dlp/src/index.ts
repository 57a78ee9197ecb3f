export type { Finding } from './finding.js';
export { type Originals, unmask } from './mask.js';
export { Masker } from './masker.js';
export { scan } from './scan.js';
export { parseSealKeys, Sealer } from './sealer.js';
